import { testCases } from "../support/cases.js";

testCases("bc", [
  {
    script:
      "echo 'scale=2; 10/3; -1/3; 2.50*2.5; 5%3; 1.5^2; 2^-2; sqrt(2); -2^2; 0.0; 1.10+1; length(123.45); scale(1.234); length(.005); 3>2; 3==2; !0; 2&&3; 0||5; 5||0; 0&&1' | bc",
    stdout: "3.33\n-.33\n6.25\n.02\n2.25\n.25\n1.41\n4\n0\n2.10\n5\n3\n3\n1\n0\n1\n1\n1\n1\n0\n",
  },
  {
    script:
      "echo '2^300; obase=16; 255; 10.5; obase=2; 10; .3; obase=100; 12345.678; obase=10; ibase=16; FF; A.8; ibase=A; 11' | bc; echo '2^300' | BC_LINE_LENGTH=0 bc",
    stdout:
      "20370359763344860862684456884093781610514683936659362506361404493543\\\n81299763336706183397376\nFF\nA.8\n1010\n.0100\n 01 23 45.67 80\n255\n10.5\n11\n2037035976334486086268445688409378161051468393665936250636140449354381299763336706183397376\n",
  },
  {
    script:
      "echo '4*a(1); e(1); l(2); s(1); c(1); l(10)/l(2); e(0); l(1); c(0); s(0); e(-1); e(10); a(-5); s(100); l(0.001); j(1,2); 1/3; e(0.5*l(2)); scale=5; e(2); l(0); scale=50; 4*a(1)' | bc -l",
    stdout:
      "3.14159265358979323844\n2.71828182845904523536\n.69314718055994530941\n.84147098480789650665\n.54030230586813971740\n3.32192809488736234789\n1.00000000000000000000\n0\n1.00000000000000000000\n0\n.36787944117144232159\n22026.46579480671651695790\n-1.37340076694501586086\n-.50636564110975879365\n-6.90775527898213705205\n.57672480775687338720\n.33333333333333333333\n1.41421356237309504878\n7.38905\n-99999.00000\n3.14159265358979323846264338327950288419716939937508\n",
  },
  {
    script: String.raw`printf 'define f(n){\nif(n<2)return 1\nreturn n*f(n-1)\n}\nf(20)\nfor(i=0;i<3;i++){a[i]=i*i}\na[2]\nwhile(i>0){i-=1;if(i==1)continue;print i," "}\nprint "\\n"\nx=5;x++;x;++x\n(y=2)\nlast+1\nif(x>9)1 else 2\n"hi"\n/* c */ 1 # d\nquit\n5\n' | bc`,
    stdout: "2432902008176640000\n4\n2 0 \n5\n6\n7\n2\n3\n2\nhi1\n",
  },
  {
    script: String.raw`x=$(echo "scale=4; 22/7" | bc); printf '%.2f\n' $x; (( $(echo "$x > 3.1" | bc -l) )) && echo big; echo "$x*100/1" | bc; echo "scale=0; 7.9/1" | bc -l; bc <<< '0.1+0.2'; bc -l <<< '100*(1+0.05)^10'; echo 'scale=2; (5-8)/8*100' | bc; echo '1,000+1' | bc; echo '10%3' | bc -l`,
    stdout: "3.14\nbig\n314\n7\n.3\n162.88946267774414062500\n-37.00\n.00000000000000000001\n",
  },
  { script: String.raw`printf '1/0\n2\n1 +* 2\n3\n' | bc`, stdout: "2\n3\n" },
  {
    script: String.raw`printf 'define s(a[], n) {\nauto i, t\nfor (i = 0; i < n; i++) t += a[i]\nreturn t\n}\nb[0] = 1; b[1] = 2; s(b[], 2); t\n' | bc`,
    stdout: "3\n0\n",
  },
  { script: "echo '9^9^9' | bc", status: 1, stderr: /more than 100000 digits/, differs: "a limit of this shell" },
  { script: "echo 'while (1) {}' | timeout 0.2 bc", status: 124 },
  {
    script:
      "printf 'define g(x) {\\nreturn\\n}\\ng(3)\\nfor (i = 0; i != 5; i++) { if (i >= 2) break; i }\\nhalt\\n9\\n' | bc",
    stdout: "0\n0\n1\n",
  },
]);

import { testCases } from "../support/cases.js";

testCases("arithmetic", [
  {
    script:
      "echo $((1+2*3)) $((2**3**2)) $((-2**2)) $((7/2)) $((-7/2)) $((-7%3)) $((1<<62)) $((1<<63)) $((1<<64)) $((~5)) $((!0)) $((5>3?1:2)) $((1,2))",
    stdout: "7 512 4 3 -3 -1 4611686018427387904 -9223372036854775808 1 -6 1 1 2\n",
  },
  {
    script:
      "echo $((9223372036854775807+1)) $((-9223372036854775808/-1)) $((3**40)) $((4611686018427387904*4)) $((99999999999999999999))",
    stdout: "-9223372036854775808 -9223372036854775808 -6289078614652622815 0 7766279631452241919\n",
  },
  {
    script:
      "echo $((0x1F)) $((017)) $((2#101)) $((36#z)) $((64#@_)) $((10#08)); x=09; echo $((10#$x)); echo $((x))\necho $?",
    stdout: "31 15 5 35 4031 8\n9\n1\n",
  },
  {
    script: "x=5; echo $((x++)) $((++x)) $((x--)) $((x+=2)) $((x<<=1)) $((x%=5)) $((x|=8)) $((x^=1)) $((x&=7)) $x",
    stdout: "5 7 7 8 16 1 9 8 0 0\n",
  },
  { script: "a=b; b=c; c=3; echo $((a+1)); e='1+2'; echo $((e*3)) $(($e*3))", stdout: "4\n9 7\n" },
  { script: "echo $((1/0)); echo same\necho next $?", stdout: "next 1\n" },
  { script: "echo $((1 + )); echo same\necho next $?", stdout: "next 1\n" },
  { script: "echo $((1.5+1))\necho $?", stdout: "1\n" },
  {
    script: "(( 1/0 )); echo $?; (( )); echo $?; echo $(( )); let 'x=1' 'y=x+1'; echo $y $?; let 0; echo $?",
    stdout: "1\n1\n0\n2 0\n1\n",
  },
  {
    script: "x=' 3 '; echo $((x+1)); y=; echo $((y+1)); z=foo; echo $((z+1)); echo $(( \"1\" + 2 ))",
    stdout: "4\n1\n1\n3\n",
  },
  {
    script:
      "echo $((0 && 1/0)) $((1 || 1/0)) $((1 ? 2 : 1/0)) $((0 ? x=1 : 3)) $((1 ? a=4 : 5)) $a $((--5)) $((1++2)) $((1 - -1))",
    stdout: "0 1 2 3 4 4 5 3 2\n",
  },
  { script: "echo $((2**-1))\necho $?", stdout: "1\n" },
  { script: "echo $(( 1 # c\n+ 2 ))\necho $?", stdout: "1\n" },
  { script: "echo $((1\n+\n2))", stdout: "3\n" },
  {
    script:
      "declare -i n=2+3; n+=4; echo $n; n=abc; echo $n; declare -l l=ABC; declare -u u=abc; l+=D; echo $l $u; declare +i n; n=1+1; echo $n",
    stdout: "9\n0\nabcd ABC\n1+1\n",
  },
  {
    script:
      "for ((i=0, j=5; i<j; i++, j--)); do echo $i $j; done; for ((;;)); do break; done; for ((i=0;i<3;i++)) { echo $i; }",
    stdout: "0 5\n1 4\n2 3\n0\n1\n2\n",
  },
  { script: "for (( i=(1+1); (i)<(4); (i++) )); do echo $i; done", stdout: "2\n3\n" },
  { script: "n=3; for ((i=$n; i>${#n}; i-=$((1)))); do echo $i; continue; done", stdout: "3\n2\n" },
  {
    script:
      "foo=5; x=oo; echo $((f$x + 1)) $(( f${x} * 2 )); echo $(( ${u:-3} + ${#foo} )); op=+; echo $((1 $op 2)); v=n; (( $v = 4 )); (( ${v}++ )); echo $n",
    stdout: "6 10\n4\n3\n5\n",
  },
  {
    script:
      "echo $(( (1+2)*3 )) $(((1+2))) $(( 1<2<3 )) $(( 1==1&&2 )) $(( 5&3|8^1 )) $(( !1+1 )) $(( a=b=3 )) $(( 1?2:3?4:5 )) $(( 0?1:0?2:3 )) $(( -1>>1 )) $(( 5%-3 ))",
    stdout: "9 3 1 1 9 1 3 2 3 -1 2\n",
  },
  {
    script:
      "echo $(( 1 = 2 ))\necho $?; echo $(( (a)=2 ))\necho $?; echo $(( a + b = 2 ))\necho $?; echo $((1 2))\necho $?; echo $((2#2))\necho $?; echo $((0xg))\necho $?; echo $(( '1' ))\necho $?; echo $((1a))\necho $?",
    stdout: "1\n1\n1\n1\n1\n1\n1\n1\n",
  },
  {
    script:
      "s='12 34'; echo $((s))\necho $?; s=a; a=s; echo $((s))\necho $?; s=$'3\\n'; echo $((s+1)); echo $((0x)) $((0X1f)) $((00))",
    stdout: "1\n1\n4\n0 31 0\n",
  },
  {
    script:
      "x=3; (( x > 2 )) && echo y; (( x = 0 )) || echo z; ((x++)); echo $?; (( a[0]=1, a[1]=2 )); echo ${a[@]}; ((echo a); echo b); echo $((echo c) )",
    stdout: "y\nz\n1\n1 2\na\nb\nc\n",
  },
]);

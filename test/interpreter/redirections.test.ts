import { testCases } from "../support/cases.js";

testCases("redirections", [
  {
    script: 'echo $(echo 1 # c\n); x=$(cat <<E\n)a\nE\n); echo $x; echo "$(< /dev/null)"; x=$(<nope); echo $?',
    stdout: "1\n)a\n\n1\n",
  },
  {
    script:
      'x=1; cat <<E\n$x \\$x `echo c` "q" \'s\' \\\\ \\a $((1+1)) ${x:+"y"} a\\\nb\nE\ncat <<\'E\'\n$x \\\nE\ncat <<-E\n\t\ta\n\t b $x\n\tE\ncat <<\\E\n$x\nE\ncat <<E"O"F\n$x\nEOF',
    stdout: "1 $x c \"q\" 's' \\ \\a 2 y ab\n$x \\\na\n b 1\n$x\n$x\n",
  },
  {
    script:
      "cat <<A; cat <<B | tac\n1\nA\n2\n3\nB\nf() { cat; } <<E\nin $1\nE\nf x; cat <<E\nE\ncat 3<<E <&3\nt\nE\ncat <<E\nunterminated",
    stdout: "1\n3\n2\nin x\nt\nunterminated\n",
  },
  { script: "cat <<E\n$(cat <<F\nin\nF\n)\n${u:-'a'} ${u:-\"b\"} $'c' $\nE", stdout: "in\n'a' b $'c' $\n" },
  {
    script:
      "echo a > f; echo b >> f; cat < f; { echo o; echo e >&2; } > o 2>&1; cat o; { echo e >&2; } 2>&1 > /dev/null | cat; echo x &> g; echo y &>> g; cat g; > h; wc -c < h; echo z >& k; cat k; echo a 1>f b; cat f; cat < nope; echo $?; echo > ''; echo $?; v='a b'; echo > $v; echo $?",
    stdout: "a\nb\no\ne\ne\nx\ny\n0\nz\na b\n1\n1\n1\n",
  },
  {
    script:
      "exec 3> f; echo a >&3; exec 3>&-; echo b >&3; echo $?; cat f; exec {fd}> g; echo $fd; echo c >&$fd; exec {fd}>&-; cat g; exec 4>&1 > o; echo hid; exec >&4; cat o; exec 5< o; read x <&5; echo $x; echo a >&-; echo $?",
    stdout: "1\na\n10\nc\nhid\nhid\n1\n",
  },
  {
    script:
      "set -C; echo a > f; echo b > f; echo $?; echo c >| f; echo d > /dev/null; cat f; echo 1 2>f2 3>&2; echo a2>f3; cat f3",
    stdout: "1\nc\n1\na2\n",
  },
  { script: "echo abc > f; exec 3<> f; read -n 1 x <&3; echo $x; echo Z >&3; cat f", stdout: "a\naZ\n\n" },
  {
    script:
      "{ exec 3> f; } 2>/dev/null; echo a >&3; cat f; f() { echo in; } > o; f; cat o; for i in 1 2; do echo $i; done > l; cat l; (( 1 )) > n; [[ a ]] > m; ls n m",
    stdout: "a\nin\n1\n2\nm\nn\n",
  },
  { script: "echo a >", status: 2 },
  { script: "echo hi > 'x1'; echo a > x*; cat x1; echo b > y*; ls; cat < x?", stdout: "a\nx1\ny*\na\n" },
  {
    script:
      'cat <<E | tr a b; echo c\na\nE\ncat <<E && echo d\nx\nE\nwhile read l; do echo "<$l>"; done <<E\n1\n2\nE\nif cat <<E; then\ni\nE\necho t; fi\ncat <<"a b"\n$x\na b\ncat << E1 << E2\n1\nE1\n2\nE2\n<<E cat\npre\nE\ncat <<E\n E\nE \nE\ncat <<\'\'\nz\n\ncat <<$x\ny\n$x',
    stdout: "b\nc\nx\nd\n<1>\n<2>\ni\nt\n$x\n2\npre\n E\nE \nz\ny\n",
  },
  {
    script:
      'echo a >&1 1>&2 2>/dev/null; echo b 3>&1 1>&3; { echo c 1>&2; } 2>&1 | cat; echo d 1>&9; echo $?; : 3>f; echo e >&3; echo $?; fd=1; echo f >&$fd; echo g >&"1"; exec 6>&1; exec 7>&6-; echo h >&7; echo i >&6; echo $?; echo j 10>f >&10; cat f; 2>&1 echo k; echo l > f > g; cat f g; echo 1 2 3>f; echo x\\>y',
    stdout: "b\nc\n1\n1\nf\ng\nh\n1\nj\nk\nl\n1 2\nx>y\n",
  },
  {
    script:
      "mkdir d; echo > d; echo $?; cat < d; echo $?; echo > d/e/f; echo $?; x=1 > d; echo $? $x; f() { echo no; }; f > d; echo $?; { echo no; } < none; echo $?",
    stdout: "1\n1\n1\n1 1\n1\n1\n",
  },
  {
    script: "exec 2>&1; echo e >&2; exec < <(printf '1\\n2\\n'); read a; cat; exec > >(tr a-z A-Z); echo up",
    stdout: "e\n2\nUP\n",
  },
  { script: "cat <<-E\n\ta \\\n\tb\\\\\n\tc\n\tE\ncat <<-'E'\n\ta \\\n\tb\n\tE", stdout: "a \tb\\\nc\na \\\nb\n" },
  { script: "cat <<-E\n\t\\\n\ta\\\n\\\n\tb\n\tE", stdout: "a\tb\n" },
]);

import { testCases } from "../support/cases.js";

testCases("variables", [
  {
    script: "a=1 b=$a; echo $b; a=2 b=$a printenv b; a=3 echo $a; x=1 eval 'echo $x'; echo \"[$x]\"",
    stdout: "1\n2\n1\n1\n[]\n",
  },
  { script: "f() { local x=1; g; echo $x; }; g() { x=2; local x=3; }; x=0; f; echo $x", stdout: "2\n0\n" },
  { script: 'f() { local x=1; unset x; echo "[${x-unset}]"; x=5; }; x=0; f; echo $x', stdout: "[unset]\n0\n" },
  { script: 'g() { unset x; }; f() { local x=1; g; echo "[${x-unset}]"; }; x=0; f', stdout: "[0]\n" },
  { script: "f() { local x=1; declare -g x=2; echo $x; }; f; echo $x", stdout: "1\n2\n" },
  { script: 'f() { local x; echo "[${x-u}]"; local x=1; local x; echo $x; }; x=9; f', stdout: "[u]\n1\n" },
  {
    script:
      "f() { local -n r=$1; r=new; r+=x; }; v=old; f v; echo $v; declare -n p=arr; p=(1 2); p+=(3); echo ${arr[@]} ${#p[@]} ${!p} ${!p[@]}",
    stdout: "newx\n1 2 3 3 arr 0 1 2\n",
  },
  { script: "declare -n r; for r in a b; do r=1; done; echo $a $b", stdout: "1 1\n" },
  {
    script:
      "export x=1; export -n x; printenv x; echo $? $x; export u; printenv u; echo $?; declare -x w=2; export -p | grep ' w='",
    stdout: '1 1\n1\ndeclare -x w="2"\n',
  },
  {
    script:
      'f() { echo "$# $*"; shift; echo $1; set -- z; }; set -- q; f a b; echo $1; function g { echo g $FUNCNAME; }; g; function h() ( exit 3 ); h; echo $?; a-b.c() { echo ok; }; a-b.c; unset -f g; g; echo $?; k() if true; then echo k; fi; k',
    stdout: "2 a b\nb\nq\ng g\n3\nok\n127\nk\n",
  },
  {
    script:
      'f() { local OPTIND o; while getopts ab:c o; do echo "$o ${OPTARG-} $OPTIND"; done; shift $((OPTIND-1)); echo "$@"; }; f -a -b x -cbz -q -- -r s; f -b; f x -a; while getopts :a: o -z -a; do echo $o $OPTARG; done',
    stdout: "a  2\nb x 4\nc  4\nb z 5\n?  6\n-r s\n?  2\n\nx -a\n? z\n: a\n",
  },
  {
    script:
      "type -t cd if ls nope; echo $?; f() { :; }; type -t f; command -v f cd nope; echo $?; command -v nope; echo $?; echo() { printf no; }; command echo a; builtin echo b; unset -f echo; type cd; type nope; echo $?; declare -F; declare -F f; which jq >/dev/null; echo $?",
    stdout: "builtin\nkeyword\nfile\n1\nfunction\nf\ncd\n0\n1\na\nb\ncd is a shell builtin\n1\ndeclare -f f\nf\n0\n",
  },
  {
    script:
      "x=1; export y=2; f() { echo f; }; g() { echo g; }; export -f g; bash -c 'echo \"$x|$y|$0|$1|$#\"; g; f' n a b; echo $?; sh -c 'exit 3'; echo $?; echo 'echo in $1' | bash -s q; bash -ec 'false; echo no'; bash -o pipefail -c 'false | true'; echo $?; bash -c 'if'; echo $?; bash nope; echo $?",
    stdout: "|2|n|a|2\ng\n127\n3\nin q\n1\n2\n127\n",
  },
  {
    script:
      "FOO=a FOO2=$FOO bash -c 'echo $FOO $FOO2'; x=1; x=2 x=3 printenv x; x+=4 printenv x; x=5 :; echo $x; x=6 $e; echo $x; y=1 > f; echo $y; ls f",
    stdout: "a a\n3\n14\n1\n6\n1\nf\n",
  },
  {
    script: 'f() { local a=1 b=$a; echo "[$b]"; local -i n=1+1; local -r r=1; echo $n; local; }; f',
    stdout: '[]\n2\ndeclare -- a="1"\ndeclare -- b=""\ndeclare -i n="2"\ndeclare -r r="1"\n',
  },
  {
    script:
      'f() { local IFS=,; echo "$*"; }; f a b; echo "$IFS" | od -An -c; g() { local -x e=1; printenv e; }; g; printenv e; echo $?',
    stdout: "a,b\n      \\t  \\n  \\n\n1\n1\n",
  },
  {
    script: 'f() { declare x=1; typeset y=2; readonly z=3; export w=4; }; f; echo "$x|$y|$z|$w"; local q=1; echo $?',
    stdout: "||3|4\n1\n",
  },
  {
    script:
      "declare -p nope; echo $?; declare 1a=2 ok=1; echo $? $ok; export 'a b'; echo $?; unset 1a; echo $?; unset -v 1a; echo $?; declare -Z x; echo $?",
    stdout: "1\n1 1\n1\n0\n1\n2\n",
  },
  {
    script: "x=1; unset x y; echo $? ${x-u}; f() { echo f; }; f=1; unset f; f; unset f; f; echo $?",
    stdout: "0 u\nf\n127\n",
  },
  {
    script:
      'f() { echo a; return 1; }; x=$(f) || echo "failed $? $x"; if y=$(f); then :; else echo $?; fi; export z=$(f); echo $?; $(f >/dev/null) $(exit 3); echo $?; `false`; echo $?',
    stdout: "failed 1 a\n1\n0\n3\n1\n",
  },
  {
    script:
      "set -o | grep -E '^(errexit|pipefail) '; set +o | grep nounset; shopt nullglob; echo $?; shopt -p extglob; shopt -q dotglob; echo $?; shopt -s nope; echo $?; x='a b'; set | grep '^x='; set -o errexit -o nounset a b; echo $#",
    stdout:
      "errexit        \toff\npipefail       \toff\nset +o nounset\nnullglob       \toff\n1\nshopt -u extglob\n1\n1\nx='a b'\n2\n",
  },
  {
    script:
      'f() {\n  echo a\n}\neval "$(declare -f f | sed s/a/b/)"; f; bash -c "$(declare -f f); f"; export -f f; echo 1 | xargs -I{} bash -c \'f {}\'; g() { :; }; echo 1 | xargs g; echo $?',
    stdout: "b\nb\nb\n127\n",
  },
]);

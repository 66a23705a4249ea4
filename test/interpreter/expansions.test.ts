import { testCases } from "../support/cases.js";
import { withShow } from "./show.js";

testCases("expansions", [
  {
    script: "echo $[1+2] $(( $(echo 1)$(echo 2) )) $((`echo 2`*3)); n=-3; echo $((1-$n)) $((2*$n)) $(($n**2))",
    stdout: "3 12 6\n4 -6 9\n",
  },
  {
    script:
      "x=$(exit 3); echo $?; x=$(exit 3) y=$(exit 4); echo $?; x=1; echo $?; f() { local x=$(exit 3); echo $?; }; f; $(exit 5); echo $?",
    stdout: "3\n4\n0\n0\n5\n",
  },
  {
    script:
      'v=\'a b\'; export e=$v; declare d=$v; f() { local l=$v; echo "$l"; }; f; echo "$e|$d"; c=export; $c z=$v; echo "$z"',
    stdout: "a b\na b|a b\na\n",
  },
  {
    script: withShow(
      "x=y; y=z; echo ${!x} ${!x:-d} ${!x^^}; a=(p q); r='a[1]'; echo ${!r}; r='a[@]'; show \"${!r}\"; set -- u v; n=2; echo ${!n} ${!#}",
    ),
    stdout: "z z Z\nq\n<p><q>\nv v\n",
  },
  { script: withShow('ab=1 ac=2; show ${!a*} "${!a@}" "${!a*}"'), stdout: "<ab><ac><ab><ac><ab ac>\n" },
  {
    script:
      'echo {a,b}{1,2} {a,b{1,2}}x {,a} {a,}b {a} {} {a,b "{a,b}" \\{a,b} {1..5..2} {5..1} {a..e..2} {01..10..3} {-2..2} {1..a} {a,b}} {{a,b} -{"a b",c}-',
    stdout:
      "a1 a2 b1 b2 ax b1x b2x a ab b {a} {} {a,b {a,b} {a,b} 1 3 5 5 4 3 2 1 a c e 01 04 07 10 -2 -1 0 1 2 {1..a} a} b} {a {b -a b- -c-\n",
  },
  { script: withShow("show {X,,Y,} {X,,Y,}'' {,}; x={a,b}; echo $x"), stdout: "<X><Y><X><><Y><>\n{a,b}\n" },
  {
    script: "echo {1..3}{a..b} {-03..3..3} {1..10..-3} {z..x} {1..1} {A..C}_{1,2}; echo {0..-2} {1...3} {1..2..0}",
    stdout: "1a 1b 2a 2b 3a 3b -03 000 003 1 4 7 10 z y x 1 A_1 A_2 B_1 B_2 C_1 C_2\n0 -1 -2 {1...3} 1 2\n",
  },
  {
    script: 'HOME=/h; echo ~ ~/a "~" \\~ a~ {~,a}/b ~"/a" x=~ a:~; v=~/a:~/b; echo $v ${u:-~} "${u:-~}" ${u:-~/x}',
    stdout: "/h /h/a ~ ~ a~ /h/b a/b ~/a x=/h a:~\n/h/a:/h/b /h ~ /h/x\n",
  },
  {
    script:
      "echo 'echo $# $1; return 3; echo no' > s; set -- p; . ./s a b; echo $? $1; source ./s; source ./nope; echo $?; : > e; false; . ./e; echo $?",
    stdout: "2 a\n3 p\n1 p\n1\n0\n",
  },
  { script: "echo 'echo (' > s; . ./s; echo $?", stdout: "2\n" },
  {
    script:
      'echo $(echo a; echo b) "$(printf \'a\\n\\n\')" `echo \\`echo n\\`` "`echo \\"q\\"`" $(case a in a) echo c;; esac) $() $( (echo s) ) "$(echo "a  b")"; echo `echo \'\\$x\' \\\\\\\\`',
    stdout: "a b a n q c s a  b\n$x \\\n",
  },
  {
    script: withShow(
      "touch a.txt b.txt .h 'c d'; mkdir -p d/e; touch d/x.txt d/e/y.txt; echo * *.txt .* ?.t[x]t [!a]* */ */*.txt no* \"*\" \\* d/*/ ./*.txt; p='*.txt'; show $p \"$p\"; set -f; echo *; set +f; shopt -s globstar; echo **/*.txt; echo **; echo d/**/; shopt -s dotglob nullglob; echo * no*",
    ),
    stdout:
      "a.txt b.txt c d d a.txt b.txt .h a.txt b.txt b.txt c d d d/ d/x.txt no* * * d/e/ ./a.txt ./b.txt\n<a.txt><b.txt><*.txt>\n*\na.txt b.txt d/e/y.txt d/x.txt\na.txt b.txt c d d d/e d/e/y.txt d/x.txt\nd/ d/e/\n.h a.txt b.txt c d d\n",
  },
  {
    script:
      "touch a '[' 'a*' b-; echo [ [a a\\** [[]; echo [a-b]- []] [[:alpha:]]; x='a\\*'; echo $x; shopt -s failglob; echo zz*; echo same\necho $?",
    stdout: "[ [a a* [\nb- []] a\na\\*\n1\n",
  },
  { script: "shopt -s extglob\ntouch a.c b.h c.o; echo !(*.o) *.@(c|h) +(a|b).*", stdout: "a.c b.h a.c b.h a.c b.h\n" },
  {
    script:
      'echo \'a\'"b"c\\ d $\'a\\tb\\x41\\u00e9\\101\\\'\\cA\' $"l" "\\$ \\` \\" \\\\ \\a" \'\\\' a\\\nb "a\\\nb" $ a$ "$" $% \\# a#b "\'" $\'\' | cat -A',
    stdout: "abc d a^IbAM-CM-)A'^A l $ ` \" \\ \\a \\ ab ab $ a$ $ $% # a#b ' $\n",
  },
  {
    script:
      'set -- 1 2 3 4 5 6 7 8 9 ten; echo $10 ${10} ${#} ${#1} ${#10} ${#@} ${@:2:2} ${@: -1} ${*:9} "${@:11}"; shift 11; echo $?; shift 2; echo $1',
    stdout: "10 ten 10 1 3 10 2 3 ten 9 ten\n1\n3\n",
  },
  { script: "v=abc; echo ${v:2:-2}\necho $?; i=1; echo ${v:i:i+1} ${v:$i} ${v:i>0?1:0:1}", stdout: "1\nbc bc b\n" },
  {
    script:
      'v=aXbXc; echo ${v/X/-} ${v//X/-} ${v/#a/-} ${v/%c/-} ${v//X} ${v/X*/} ${v//[ab]/_} ${v//?/.} ${v/} ${v//X/&&} ${v//X/\\&} "${v//X/"&"}" ${v/#/p} ${v//*/z}; p=/a/b; echo ${p//\\//_} ${p////_} ${p//\'/\'/_} "${p/#\\/a/~}x" | sed \'s|/[^ ]*/bx|H|\'; e=; echo "[${e//*/z}]" "[${e/#/z}]" "[${u/#/z}]"',
    stdout:
      "a-bXc a-b-c -XbXc aXbX- abc a _X_Xc ..... aXbXc aXXbXXc a&b&c a&b&c paXbXc z\n_a_b _a_b _a_b H\n[z] [z] []\n",
  },
  {
    script:
      'v=\'a\\b*c\'; echo "${v//\\\\/\\\\\\\\}" "${v//\\*/x}" "${v//\'*\'/\'y\'}" "${v//"\\\\"/z}"; s=\'*\'; echo "${v//$s/1}" "${v//"$s"/1}"; q=\'a"b\'; echo "${q//\\"/\\\\\\"}"; q="a\'b"; echo "${q//\\\'/\\\'\\\\\\\'\\\'}"; n=$\'a\\nb\'; echo "${n//$\'\\n\'/\\\\n}"; r=\'\\n\'; echo "${n/a/$r}"',
    stdout: "a\\\\b*c a\\bxc a\\byc azb*c\n1 a\\b1c\na\\\"b\na'\\''b\na\\nb\n\\n\nb\n",
  },
  {
    script:
      'v=a.b.c; echo ${v#*.} ${v##*.} ${v%.*} ${v%%.*} ${v#} ${v#x} ${v%"."c} "${v#\'a\'}" "${v%[[:alpha:]]}" ${v#?} "${v#"${v%%.*}"}"; v=\'[a]\'; echo ${v#[} ${v%]} ${v#\\[}; v=\'}\'; echo "${v#\\}}x" "${v#\'}\'}y"',
    stdout: "b.c c a.b a a.b.c a.b.c a.b .b.c a.b. .b.c .b.c\na] [a a]\nx y\n",
  },
  {
    script: withShow(
      'e=; echo ${u-a} ${e-a} ${e:-a} ${u+a} ${e+a} ${e:+a} ${n=1} $n ${e:=2} $e; show ${u:-a b} "${u:-a b}" ${u:-"a b"} ${u:-\'a b\'} "${u:-\'a b\'}" "${u:-"a b" c}" ${u:-} "${u:-}" ${u:-""} "${u:+x}" ${u:-${w:-"x y"} z} "${u:-\\$ \\} \\a \\"}" "${u:-$\'a\\tb\'}"',
    ),
    stdout: "a a a 1 1 2 2\n<a><b><a b><a b><a b><'a b'><a b c><><><><x y><z><$ } \\a \"><a\tb>\n",
  },
  {
    script: withShow(
      'set -- \'a b\' c; show ${u:-"$@"} "${u:-$@}" ${u:-$@} "${u:-$*}" ${1+"$@"} "${@:-d}"; set --; show "${@:-d}" ${1+"$@"} "${@+s}" "$@" "$*" "$@""" "x$@"; x=${@}; echo ${1=a}\necho $?',
    ),
    stdout: "<a b><c><a b><c><a><b><c><a b c><a b><c><a b><c>\n<d><><><x>\n1\n",
  },
  {
    script:
      'x="a\'b c"; echo ${x@Q} ${x@U} ${x@u} ${x@A} "[${u@Q}]"; e=\'a\\tb\'; echo "${e@E}"; a=(1 \'b c\'); echo ${a[@]@Q} ${a@a} "${a[@]@A}" "${a[@]@K}"; n=$\'a\\n\'; echo ${n@Q}; declare -p n',
    stdout:
      "'a'\\''b c' A'B C A'b c x='a'\\''b c' []\na\tb\n'1' 'b c' a declare -a a=([0]=\"1\" [1]=\"b c\") 0 \"1\" 1 \"b c\"\n$'a\\n'\ndeclare -- n=$'a\\n'\n",
  },
  {
    script:
      "echo ${a b}\necho $?; echo ${%}\necho $?; echo ${}\necho $?; echo ${1a}\necho $?; echo ${#x:-a}\necho $?; echo ${##} ${#?} ${?:-x} ${#:-y}",
    stdout: "1\n1\n1\n1\n1\n1 1 0 0\n",
  },
  {
    script: withShow(
      "x=' a  b '; show $x \"$x\" 1${x}2 $x$x \"\"$x $x\"\"; IFS=:; x=':a::b:'; show $x 1${x}2 a:b; IFS=': '; x=' a : b :: c '; show $x; IFS=; x='a b'; show $x $u; unset IFS; show $x; IFS='\\'; x='a\\b'; show $x; IFS=1; show $((212))",
    ),
    stdout:
      "<a><b>< a  b ><1><a><b><2><a><b><a><b><><a><b><a><b><>\n<><a><><b><1><a><><b><2><a:b>\n<a><b><><c>\n<a b>\n<a><b>\n<a><b>\n<2><2>\n",
  },
  {
    script: withShow(
      'set -- \'a b\' \'\' c; show $@ $* "$@" "$*" x$@y "x$@y"; IFS=:; show $@ $* "$*"; x=$@ y=$*; show "$x" "$y"; IFS=; show $@ $* "$*"; x=$*; show "$x"',
    ),
    stdout:
      "<a><b><c><a><b><c><a b><><c><a b  c><xa><b><cy><xa b><><cy>\n<a b><><c><a b><><c><a b::c>\n<a b  c><a b::c>\n<a b><c><a b><c><a bc>\n<a bc>\n",
  },
  {
    script: withShow(
      "IFS=x; set -- '' '' ''; show $@; A =$@=; IFS=' x'; A =$@=; IFS=é; v=aébéc; show $v; set -- 1 2; echo \"$*\"; IFS='*'; v='a*b'; show $v; IFS=$'\\n'; v=$'a b\\n\\nc'; show $v",
    ),
    stdout: "<><>\n<a><b><c>\n1é2\n<a><b>\n<a b><c>\n",
  },
  {
    script:
      "x=$(printf 'a\\0b'); echo ${#x}; y=$'\\xff\\xfe'; echo ${#y}; printf %s \"$y\" | od -An -tx1; z=$'\\xc3'$'\\xa9'; echo $z ${#z}; LC_ALL=C; echo ${#z}",
    stdout: "2\n2\n ff fe\né 1\n2\n",
  },
  {
    script:
      'v=abcdef; echo ${v:1+1:2*1} ${v:(1):(2)} ${v: 1 : 2} ${v:x} ${v:"1"} ${v:$(echo 2)}; a=(0 1 2); echo ${v:a[1]:a[2]}',
    stdout: "cd bc bc abcdef bcdef cdef\nbc\n",
  },
  {
    script: withShow(
      'set -- a b c; show "${@:0:1}" | wc -l; show "${@:2}" "${*:2}" "${@: -2:1}" ${@:4} "${@:1:0}" "${@/a/x}" "${@^}" "${*%c}" "${#*}"',
    ),
    stdout: "1\n<b><c><b c><b><x><b><c><A><B><C><a b ><3>\n",
  },
  {
    script:
      'x=$(echo "a\'b"); echo "$x"; echo "$(echo "$(echo "deep \\"q\\"")")"; echo $(echo \')\') $(echo "(") "$(echo \\))"; echo `echo a | tr a b`; y="`echo \\"a  b\\"`"; echo "$y"; echo `echo "\\\\\\\\"`; echo "`echo \'\\"\'`"; $(echo echo) hi; echo a$(echo)b; echo $(exit 2) $?',
    stdout: 'a\'b\ndeep "q"\n) ( )\nb\na  b\n\\\n"\nhi\nab\n2\n',
  },
  {
    script: withShow(
      "echo $'\\1\\12\\x7\\e\\E\\?\\\"\\z\\x\\u\\cz\\c' | od -An -tx1; echo $'a\\0b'c; echo \"$'a'\"; show $'' $'a b' x$'\\n'; echo $'\\777' | od -An -tx1",
    ),
    stdout: " 01 0a 07 1b 1b 3f 22 5c 7a 5c 78 5c 75 1a 5c 63\n 0a\nac\n$'a'\n<><a b><x\n>\n ff 0a\n",
  },
  {
    script:
      "x='${y}'; y=1; eval \"echo $x\"; eval 'a=(1 2)'; echo ${a[1]}; eval \"$(printf 'echo %q' 'a  b')\"; eval 'echo a' > f; cat f; false; eval ''; echo $?; false; eval 'echo $?'; eval -z; echo $?; eval 'echo $((1/0)); echo no'; echo after $?",
    stdout: "1\n2\na  b\na\n0\n1\n2\nafter 1\n",
  },
  {
    script:
      "x='hello world'; echo ${x^} \"${x^^}\" ${x^^[hw]} ${x^h} ${x^w}; X=ÉCOLE; echo ${X,} ${X,,}; a=(ab cd); echo ${a[@]^} ${a[*]^^}; echo ${u^^}.",
    stdout: "Hello world HELLO WORLD Hello World Hello world hello world\néCOLE école\nAb Cd AB CD\n.\n",
  },
  {
    script: withShow(
      'show "${u:-"a" \'b\' "c d"}" ${u:-"a"\'b\' c"d e"} "${u:-\'$HOME\'}" | sed "s|$HOME|H|"; show "${u:-\\}}" "${u:-\'}\'}" ${u:-\'}\'} "${u:-"}"}" "${u:-a\\ b}" "${u:-"a\\ b"}" "${u:-\\\\}" "${u-\\\'}" ${u:-\\\'} "${u:-{a,b}}" ${u:-{a,b}} "${u:-*}" "${u:-{\\}}" "${u:-{}}"',
    ),
    stdout: "<a 'b' c d><ab><cd e><'H'>\n<}><'}'><}><}><a\\ b><a b><\\><\\'><'><{a,b}><{a,b}><*><{}><{}>\n",
  },
  {
    script: withShow(
      'j=${1:-\'{}\'}; echo $j; j="${1:-{\\"a\\":1\\}}"; echo "$j"; c=abc; echo "{\\"x\\":1${c:+,\\"c\\":\\"$c\\"}}"; show ${c:+--cursor "$c"} ${u:+--cursor "$u"} "${c:+"$c" d}"',
    ),
    stdout: '{}\n{"a":1}\n{"x":1,"c":"abc"}\n<--cursor><abc><abc d>\n',
  },
  {
    script: "echo ${#}x ${#-}x | wc -w; set -- a; echo ${##} ${#1} ${###} ${##1}x; echo ${!1}x ${!u}\necho $?",
    stdout: "2\n1 1 1 x\n1\n",
  },
  {
    script:
      'echo $0 | wc -l; echo ${0##*/} | wc -l; echo $- | grep -c u; set -u; echo $- | grep -c u; echo "$@" $* ${1-}; echo $1',
    stdout: "1\n1\n0\n1\n\n",
    status: 127,
  },
  {
    script:
      "x=$'a\\tb'; printf '%q %q\\n' \"$x\" 'a b'; y='q\"$`\\'; declare -p x y; declare -ix n=1; declare -p n; declare -r c; declare -p c; readonly -p | grep -c ' c$'",
    stdout:
      '$\'a\\tb\' a\\ b\ndeclare -- x=$\'a\\tb\'\ndeclare -- y="q\\"\\$\\`\\\\"\ndeclare -ix n="1"\ndeclare -r c\n1\n',
  },
]);

testCases("rarer expansions", [
  { script: "touch .h a b.x; mkdir d; touch d/c.x; GLOBIGNORE='*.x:d'; echo * */* *.x", stdout: ".h a d/c.x *.x\n" },
  { script: "f() { echo ${BASH_LINENO[@]}; }\ng() { f; }\ng", stdout: "2 3\n" },
  { script: "s=a; echo ${s:}\necho $? ${s::}", stdout: "1\n" },
  { script: "a=A a1=x b_c=y; echo $a{1,2}. {$a,$b}_c $a{1..2}-z ${a}{1,2}", stdout: "x. . y x-z -z A1 A2\n" },
]);

testCases("long brace lists", [
  {
    script: 'eval "set -- {$(seq -s, 300),x{a..c},}z"; echo $# $1 ${150} ${@:300}',
    stdout: "304 1z 150z 300z xaz xbz xcz z\n",
  },
]);

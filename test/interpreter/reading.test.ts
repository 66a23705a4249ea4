import { testCases } from "../support/cases.js";
import { withShow } from "./show.js";

testCases("reading", [
  {
    script: withShow(
      'read a b <<< \' x  y z \'; show "$a" "$b"; IFS=: read a b c <<< \'x::y:z:\'; show "$a" "$b" "$c"; IFS=: read a b <<< \'x:y:\'; show "$a" "$b"; IFS=\': \' read a b <<< \'x : y : \'; show "$a" "$b"; read <<< \' a\\ b \'; show "$REPLY"; read a b <<< \'x\\ y z\'; show "$a" "$b"',
    ),
    stdout: "<x><y z>\n<x><><y:z:>\n<x><y>\n<x><y>\n< a b >\n<x y><z>\n",
  },
  {
    script: "printf 'a\\\\\\nb\\nc' | { read x; echo $? $x; read y; echo $? $y; read z; echo $? \"[$z]\"; }",
    stdout: "0 ab\n1 c\n1 []\n",
  },
  {
    script: withShow(
      'echo abcdef | { read -n 2 a; read -N 3 b; read c; echo $a $b $c; }; printf \'a\\nb\' | { read -n 5 a; echo $a; }; printf \'a b\\nc\' | { read -N 5 a b; show "$a" "$b"; }; echo x | { read -n 0 a; echo $? "[$a]"; }',
    ),
    stdout: "ab cde f\na\n<a b\nc><>\n0 []\n",
  },
  {
    script:
      "read -a a <<< '1 2  3'; declare -p a; IFS=, read -ra a <<< ',a,,b,'; declare -p a; read -d , x <<< 'a b,c'; echo $x; printf 'a\\0b\\0' | while IFS= read -r -d '' x; do echo $x; done; read -a e <<< ''; declare -p e",
    stdout:
      'declare -a a=([0]="1" [1]="2" [2]="3")\ndeclare -a a=([0]="" [1]="a" [2]="" [3]="b")\na b\na\nb\ndeclare -a e=()\n',
  },
  {
    script:
      "read -t 0.05 x < <(sleep 0.3); echo $?; read -t 1 x <<< hi; echo $? $x; read -u 3 x 3<<< three; echo $x; read -p 'P> ' -s x <<< y; echo $x; read 1x <<< a; echo $?",
    stdout: "142\n0 hi\nthree\ny\n1\n",
  },
  {
    script:
      "mapfile a <<< $'x\\ny'; declare -p a; mapfile -t -s 1 -n 2 a < <(printf '%s\\n' 1 2 3 4); declare -p a; readarray -d , -t a <<< 'a,b'; declare -p a; mapfile -t -O 5 a <<< z; declare -p a; mapfile -t a < /dev/null; echo ${#a[@]}",
    stdout:
      'declare -a a=([0]=$\'x\\n\' [1]=$\'y\\n\')\ndeclare -a a=([0]="2" [1]="3")\ndeclare -a a=([0]="a" [1]=$\'b\\n\')\ndeclare -a a=([0]="a" [1]=$\'b\\n\' [5]="z")\n0\n',
  },
  {
    script: withShow(
      'while read -r l || [ -n "$l" ]; do echo "[$l]"; done < <(printf \'a\\n b \\nc\'); printf \'a\\tb\\t\\tc\\n\' | { IFS=$\'\\t\' read -r a b c d; show "$a" "$b" "$c" "$d"; }; IFS= read -r x <<< \'  a \'; show "$x"; read -r a b <<< \'\'; echo $?; read x < /dev/null; echo $?; read -rn1 c <<< é; echo $c; while IFS= read -rn1 c; do printf \'[%s]\' "$c"; done <<< \'a b\'',
    ),
    stdout: "[a]\n[b]\n[c]\n<a><b><c><>\n<  a >\n0\n1\né\n[a][ ][b][]",
  },
  {
    script: withShow(
      "read -n 3 a b <<< 'a\\bcde'; show \"$a\" \"$b\"; read -d '' -r x <<< $'a\\nb\\n'; echo $? \"[$x]\"; read -rd: -n 9 x <<< 'ab:c'; echo $x; read -n x; echo $?; printf 'a\\\\' | { read x; echo \"[$x]\"; }; read -t 0 <<< a; echo $?; read 'a[1]' <<< v; echo ${a[1]}; read -r -- x <<< w; echo $x; read -a z y <<< '1 2'; echo \"${z[@]}|$y\"",
    ),
    stdout: "<abc><>\n1 [a\nb]\nab\n1\n[a]\n0\nv\nw\n1 2|\n",
  },
  {
    script:
      "read -t 0 < <(sleep 0.5); echo $?; read -t 0 < /dev/null; echo $?; { sleep 0.02; echo a; } | { until read -t 0; do :; done; cat; }",
    stdout: "1\n0\na\n",
  },
  {
    script:
      "seq 20000 > q; while read -r n; do ((n > 19990 && n < 23000)) && echo $((n + 10)) >> q; done < q; echo end >> q; md5sum < q; echo new > q; cat q",
    stdout: "300f174975b97d4f13e33cf087d56e68  -\nnew\n",
  },
]);

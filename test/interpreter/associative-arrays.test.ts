import { testCases } from "../support/cases.js";
import { withShow } from "./show.js";

testCases("associative arrays", [
  {
    script: 'declare -A m=([a]=1 [b]=2 [c]=3 [foo]=4 [bar]=5 ["x y"]=6); declare -p m; echo "${!m[@]}" "${m[@]}"',
    stdout: 'declare -A m=([c]="3" [b]="2" [a]="1" [foo]="4" [bar]="5" ["x y"]="6" )\nc b a foo bar x y 3 2 1 4 5 6\n',
  },
  {
    script:
      "declare -A m; k='a]b'; m[$k]=1; (( m[$k]++ )); echo ${m[$k]}; k=\"it's\"; (( m[$k] += 2 )); echo \"${m[$k]}\"; unset 'm[$k]'; echo ${#m[@]}",
    stdout: "2\n2\n1\n",
  },
  {
    script:
      "declare -A m=([a]=1); [[ -v m[a] ]] && echo y; [[ -v m[b] ]] || echo n; k=a; [[ -v m[$k] ]] && echo y; test -v 'm[a]' && echo y; echo \"${m[b]+set}${m[a]+set}\"",
    stdout: "y\nn\ny\ny\nset\n",
  },
  {
    script: "declare -A m=(a 1 b 2); declare -p m; m+=([c]=3); m[a]+=x; declare -p m; m=([z]=1); declare -p m",
    stdout: 'declare -A m=([b]="2" [a]="1" )\ndeclare -A m=([c]="3" [b]="2" [a]="1x" )\ndeclare -A m=([z]="1" )\n',
  },
  {
    script: withShow(
      'declare -A m; m[1+1]=x; m[\'a b\']=y; m["$(echo k)"]=z; show "${!m[@]}"; echo $m; m=q; echo ${m[0]}',
    ),
    stdout: "<k><1+1><a b>\n\nq\n",
  },
  {
    script: "declare -A m=([x]=5); x=1; echo $(( m[x] + m[\"x\"] + m['x'] )); (( m[y]=3 )); echo ${m[y]}",
    stdout: "15\n3\n",
  },
  { script: 'declare -A m=([a]=1); k=; echo "[${m[$k]}]"; echo $?; m[$k]=1\necho $?', stdout: "[]\n0\n1\n" },
  {
    script: "f() { local -A m=([a]=1); local -a l=(1 2); declare -p m l; }; f; declare -p m",
    stdout: 'declare -A m=([a]="1" )\ndeclare -a l=([0]="1" [1]="2")\n',
    status: 1,
  },
  {
    script:
      "declare -A a; a[\"aa\"]=b; a['a+1']=c; echo ${a[aa]} ${a[a+1]} ${#a[aa]} ${a[zz]:-d}; k=aa; echo ${a[$k]} ${a[\"$k\"]} ${a['$k']}x ${a[k]}y",
    stdout: "b c 1 d\nb b x y\n",
  },
  {
    script: "declare -A a=([x]=1); declare -A a; declare -p a; declare -a a; echo $?; b=(1); declare -A b; echo $?",
    stdout: 'declare -A a=([x]="1" )\n1\n1\n',
  },
  {
    script: 'declare -A a=(["a b"]="c d" [*]=s [@]=t); k=\'*\'; echo "${a[$k]}"; k=@; echo "${a["$k"]}"',
    stdout: "s\nt\n",
  },
  {
    script:
      'declare -A a=([k]={1,2} [t]=~/x [g]=*); echo ${a[k]} "${a[g]}"; declare -A c; for w in x y x; do ((c[$w]++)); c[n]=$((c[n]+1)); done; for k in "${!c[@]}"; do echo $k ${c[$k]}; done',
    stdout: "{1,2} *\ny 1\nx 2\nn 3\n",
  },
  {
    script: "declare -A m; for i in {1..30} alpha beta gamma é 日本; do m[$i]=1; done; echo ${!m[@]}",
    stdout:
      "日本 alpha gamma 30 9 8 7 6 5 4 3 2 1 27 26 25 24 23 22 21 20 29 28 beta 18 19 12 13 10 11 16 17 14 15 é\n",
  },
  {
    script:
      "a=(1 2); declare -n r=a; r[2]=3; echo ${r[@]} ${r[1]}; unset -n r; echo ${a[0]}${r}; declare -n e='a[1]'; e=x; echo ${a[1]} $e; declare -n q=z; z=1; unset q; echo ${z-gone}; declare -p q; f() { local -n m=$1; m[k]=v; }; declare -A h; f h; echo ${h[k]}",
    stdout: '1 2 3 2\n1\nx x\ngone\ndeclare -n q="z"\nv\n',
  },
  {
    script:
      "declare -A m=([a]=1); for k in '$5' 'say \"hi\"' \"'a'\" @; do [[ -v m[$k] ]] && echo early; m[$k]=1; [[ -v m[$k] && -v m[\"$k\"] ]] && echo set; done",
    stdout: "set\nset\nset\nset\n",
  },
  { script: 'declare -A m=([hi]=1); k=\'"hi"\'; m[$k]=1; unset m["$k"]; echo "${!m[@]}"', stdout: "hi\n" },
  {
    script:
      "declare -A m=([a]=1 [b]=1 [c]=1); k=(a) u=B; [ -v 'm[${u,,}]' ] && unset 'm[${k[0]}]' 'm[\"${u,,}\"]'; echo \"${!m[@]}\"",
    stdout: "c\n",
  },
  {
    script: 'declare -A m; for i in {1..9000}; do m[k$i]=; done; echo "${!m[@]}" | md5sum',
    stdout: "2b2664a520cfa19b9f2b1dd950b400df  -\n",
  },
  {
    script:
      "a=(x); declare -A m=([a]=1); k=@; [[ -v a[$k] ]]; echo $?; [[ -v m[$k] ]]; echo $?; m[$k]=; [[ -v m[$k] ]]; echo $?",
    stdout: "0\n1\n0\n",
  },
  { script: "declare -A m=(['$k']=1 [a]=2); k=a j='$k'; unset 'm[$k]'; echo \"${!m[@]}\"", stdout: "$k\n" },
  { script: "declare -A m=(['$k']=1 [a]=2); k=a j='$k'; unset \"m[$j]\"; echo \"${!m[@]}\"", stdout: "$k\n" },
  { script: "declare -A m=(['$k']=1 [a]=2); k=a j='$k'; unset 'm[\\$k]'; echo \"${!m[@]}\"", stdout: "a\n" },
  { script: "declare -A m=(['$k']=1 [a]=2); k=a j='$k'; unset 'm[\"\\$k\"]'; echo \"${!m[@]}\"", stdout: "a\n" },
  {
    script: "declare -A m=(['$k']=1 [a]=2); k=a j='$k'; unset m[\"$j\"]; command unset -v m[$j]; echo \"${!m[@]}\"",
    stdout: "a\n",
  },
  {
    script: "declare -A m=(['$k']=1 [a]=2); k=a j='$k'; shopt -s nullglob; unset 'm[$k]' m[x]; echo \"${!m[@]}\"",
    stdout: "$k\n",
  },
  {
    script:
      "declare -A m=([a]=1); for k in \"it's\" '\"a\"' 'a\\b' '\\' 'a]b' '$(x)' $'\\n'; do m[$k]=1; unset m[\"$k\"]; done; echo \"${!m[@]}\"",
    stdout: "a\n",
  },
  {
    script:
      "declare -A m=(['a \"b\"']=1 [1]=x); printf -v r 'm[%q]' 'a \"b\"'; echo ${!r}; set -- p; unset \"$r\" 'm[$#]'; echo ${#m[@]}",
    stdout: "1\n0\n",
  },
  {
    script: 'declare -A m=([a]=1); a=(1) k=a i=; [[ -v "m[\\"$k\\"]" ]]; echo $?; [[ -v a[$i] ]]; echo $?',
    stdout: "0\n1\n",
  },
  {
    script: "declare -A m=([z]=1); mapfile m <<< x; echo $?; read -a m <<< 'a b'; echo $? \"${!m[@]}\"",
    stdout: "1\n1 z\n",
  },
  {
    script: 'declare -A m=([a]=1); e=; unset \'m[$e]\'; echo $?; unset m["$e"] "m[$e]"; echo $? ${#m[@]}',
    stdout: "1\n0 1\n",
    stderr: /bad array subscript/,
  },
  { script: "a=(p q); k=@; (unset 'a[$k]' || exit 1; echo gone); echo $?", stdout: "1\n" },
  {
    script: 'declare -A m=([@]=1 [b]=2); k=@ r=\'m[$k]\'; echo ${!r}; unset "$r"; test -v "$r"; echo $?',
    stdout: "1\n1\n",
  },
  { script: "a=(p q r); i=1 j='$i'; unset a[\"$j\"]; echo ${a[@]}", stdout: "p r\n" },
  {
    script: "a=(p q); j='$(touch ran; echo 1)'; unset a[\"$j\"]; echo $? ${a[@]}; ls",
    stdout: "1 p q\n",
    differs: "it runs the command",
  },
  { script: "a=(p q); read -a 'a[1]' <<< x; echo $?; mapfile 'a[1]' <<< x; echo $? ${a[@]}", stdout: "1\n1 p q\n" },
  {
    script: "for kind in A i u r; do declare -$kind BASH_REMATCH 2>&-; [[ ab =~ a(b) ]]; echo ${BASH_REMATCH[1]}; done",
    stdout: "b\nb\nb\nb\n",
  },
]);

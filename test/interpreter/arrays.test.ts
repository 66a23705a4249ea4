import { testCases } from "../support/cases.js";
import { withShow } from "./show.js";

testCases("arrays", [
  {
    script: withShow('a=(1 2); a[5]=x; a+=(y); show "${!a[@]}" "${a[@]:2}" "${a[@]: -2}" "${a[-1]}" ${#a[@]} ${#a[5]}'),
    stdout: "<0><1><5><6><x><y><x><y><y><4><1>\n",
  },
  { script: withShow('a=(x y); a+=z; show "${a[@]}"; a[-1]+=q; show "${a[@]}"'), stdout: "<xz><y>\n<xz><yq>\n" },
  { script: "a=(1 2 3); echo ${a[-4]}; echo status=$?", stdout: "\nstatus=0\n" },
  { script: "a=(1); a[-3]=x\necho status=$?", stdout: "status=1\n" },
  {
    script: withShow('a=(a b); show "${a[@]}${a[@]}" x"${a[@]}"y "${a[*]}" ${a[*]}'),
    stdout: "<a><ba><b><xa><by><a b><a><b>\n",
  },
  {
    script: withShow(
      'a=(); show "${a[@]}" "${a[@]:-d}" "${a[@]:+x}" "${a[*]}" "${a[@]-u}"; a=(\'\'); show "${a[@]:-d}" "${a[@]-u}" "${a[@]:+x}"; a=(\'\' \'\'); show "${a[@]:-d}" "${a[*]:-d}" ${a[@]:-d}',
    ),
    stdout: "<d><><u>\n<d><><>\n<><>< >\n",
  },
  { script: "a=(1 2 3); a[0]=(3 4)\necho status=$?", stdout: "status=1\n" },
  { script: "a=(1 2) b=(3) printenv a b", stdout: "(1 2)\n(3)\n" },
  { script: withShow('a=(1\n2 # c\n3); show "${a[@]}"'), stdout: "<1><2><3>\n" },
  { script: withShow('a=({1..3} x{a,b} ~ "~"); show "${a[@]:0:5}"'), stdout: "<1><2><3><xa><xb>\n" },
  { script: "a=([2]=x y [0]=z); declare -p a", stdout: 'declare -a a=([0]="z" [2]="x" [3]="y")\n' },
  {
    script: 'a=(1 2 3); echo "${a[1+1]}" "${a[a[0]]}" ${a[$(echo 1)]} "${a["1"]}"; i=1; echo ${a[i]} ${a[i++]} $i',
    stdout: "3 2 2 2\n2 2 2\n",
  },
  {
    script: withShow(
      'a=(foo.c bar.c); show "${a[@]%.c}" "${a[@]/o/X}" "${a[@]^}" "${a[@]/#/p}" "${a[@]/%/s}" "${a[*]#?}"',
    ),
    stdout: "<foo><bar><fXo.c><bar.c><Foo.c><Bar.c><pfoo.c><pbar.c><foo.cs><bar.cs><oo.c ar.c>\n",
  },
  {
    script: withShow('s=abc; show "${s[0]}" "${s[1]}" "${s[@]}" "${#s[@]}" "${!s[@]}" "${s[@]:1}"'),
    stdout: "<abc><><abc><1><0><bc>\n",
  },
  { script: "a=(1 2 3); echo ${a[0][0]}\necho $?", stdout: "1\n" },
  { script: "a=(ab cd); echo ${#a} ${a:1} ${a[1]:1} ${#a[0]/a/b}\necho $?", stdout: "1\n" },
  {
    script: "a=(1 2 3); unset 'a[1]'; declare -p a; unset a[0]; declare -p a; unset 'a[-1]'; declare -p a",
    stdout: 'declare -a a=([0]="1" [2]="3")\ndeclare -a a=([2]="3")\ndeclare -a a=()\n',
  },
  { script: "a=(1 2); export a; printenv a; echo $?", stdout: "1\n" },
  {
    script: "a=(1 2 3); (( a[1]++, a[3]=9 )); echo ${a[@]} $((a[-1])) $((a)); i=0; (( a[i++] += 5 )); echo $i ${a[0]}",
    stdout: "1 3 3 9 9 1\n1 6\n",
  },
  {
    script:
      "declare -a x=(1 2) y=(3); declare -p x y; declare -r -a z=(1); z+=(2)\ndeclare -p z; declare -a 'q=(1 \"2 3\")'; declare -p q; declare 'w[2]=x'; declare -p w; readonly -a ro=(1); declare -ai n=(1+1 2*3); echo ${n[@]}",
    stdout:
      'declare -a x=([0]="1" [1]="2")\ndeclare -a y=([0]="3")\ndeclare -ar z=([0]="1")\ndeclare -a q=([0]="1" [1]="2 3")\ndeclare -a w=([2]="x")\n2 6\n',
  },
  {
    script:
      'a=(1 2 3); a=("${a[@]}" 4); echo ${a[@]}; a=(0 "${a[1]}"); echo ${a[@]}; b=([0]=x [0]+=y); echo $b; i=0; c=([i++]=a [i++]=b); declare -p c',
    stdout: '1 2 3 4\n0 2\nxy\ndeclare -a c=([0]="a" [1]="b")\n',
  },
  {
    script:
      'a=(a b c); for i in "${!a[@]}"; do printf \'%d:%s \' $i "${a[i]}"; done; echo; echo "${a[@]: -1}" "${a[*]:0:2}"; IFS=,; echo "${a[*]/#/x}"',
    stdout: "0:a 1:b 2:c \nc a b\nxa,xb,xc\n",
  },
  {
    script: withShow(
      'a=(1 \'2 3\'); show ${a[@]} "${a}" $a[1] "${a[@]:-x}" "${undef[@]:-d \'e\'}" "${a[@]::1}" "${a[@]:0:0}" "${a[@]:5}" "${a[@]:(-5)}"',
    ),
    stdout: "<1><2><3><1><1[1]><1><2 3><d 'e'><1>\n",
  },
  { script: "a=(1 2 3); echo ${a[@]:1:-1}\necho $?", stdout: "1\n" },
  {
    script: withShow('default=(\'1 2\' 3); show "${undef[@]:-${default[@]}}" "${undef[@]:-"${default[@]}"}"'),
    stdout: "<1 2><3><1 2><3>\n",
  },
  {
    script: withShow(
      'a=(); a[100]=x; a[1]=y; a[10]=z; show "${a[@]}" "${!a[@]}" "${a[@]:2:1}" "${a[@]: -1}" "${a[-91]}"',
    ),
    stdout: "<y><z><x><1><10><100><z><x><z>\n",
  },
  {
    script: 'declare -a a=(1); a[b[0]]=2; a["x"]=3; echo ${a[@]}; a[1 + 1]=4; a[a[2]]=5; declare -p a',
    stdout: '3\ndeclare -a a=([0]="3" [2]="4" [4]="5")\n',
  },
  {
    script: "s=x; s[1]=y; declare -p s; t=x; t+=(y); declare -p t; u+=(1); u+=2; declare -p u",
    stdout: 'declare -a s=([0]="x" [1]="y")\ndeclare -a t=([0]="x" [1]="y")\ndeclare -a u=([0]="12")\n',
  },
  {
    script: "a=(1 2); a=x; declare -p a; unset a; a=x; declare -p a; a=(); declare -p a; echo ${a+set} ${a[@]+set}",
    stdout: 'declare -a a=([0]="x" [1]="2")\ndeclare -- a="x"\ndeclare -a a=()\n\n',
  },
  {
    script:
      "x='a b'; a=($x \"$x\" $(echo c d) '' $u); echo ${#a[@]}; touch f1 f2; a=(f*); echo ${a[@]}; a=(k=v [1]=$x); declare -p a",
    stdout: '6\nf1 f2\ndeclare -a a=([0]="k=v" [1]="a b")\n',
  },
  { script: withShow('show "${!u[@]}" "${#u[@]}" ${u[0]-d} ${u[1]:=z} "${u[@]}"'), stdout: "<0><d><z><z>\n" },
  {
    script: withShow(`a=(" a  b" "" "c " d); show x\${a[@]}y \${a[*]}; a=("" b ""); show x\${a[@]}y`),
    stdout: "<x><a><b><c><dy><a><b><c><d>\n<x><b><y>\n",
  },
  {
    script:
      'a=([1]=a [3]=b [90]=c); for _ in 1 2 3; do unset "a[-1]"; b=("${!a[@]}"); a+=(x); echo ${!a[@]}; unset "a[-1]"; done',
    stdout: "1 3 4\n1 2\n0\n",
  },
  {
    script:
      "s=a; for i in {1..900}; do s+=$i; ((i == 500)) && t=$s && (s+=x); done; s+=$t; echo ${#s} ${#t}; s=; s+=b; echo $s",
    stdout: "3986 1393\nb\n",
  },
  {
    script:
      'f() { shift; echo $# $1; }; set -- a b c d; shift; f "$@"; (shift 2; echo $@); echo $# $1 "${@:2}" ${4-none}',
    stdout: "2 c\nd\n3 b c d none\n",
  },
  {
    script: "a=(1 2 3 4); i=0; r='a[${#a[@]}-2]'; echo ${!r}; unset 'a[${#a[@]}-1]' 'a[$((i+1))]'; echo ${a[@]}",
    stdout: "3\n1 3\n",
  },
]);

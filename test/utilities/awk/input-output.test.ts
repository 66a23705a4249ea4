import { testCases } from "../../support/cases.js";

testCases("awk records and fields", [
  {
    script: 'echo \'a b  c\' | awk \'{$2=""; print; print NF; $5="x"; print; NF=2; print; $0="p q"; print $2}\'',
    stdout: "a  c\n3\na  c  x\na \nq\n",
  },
  {
    script: 'echo \'a,"b,c",,d,\' | awk -v FPAT=\'([^,]*)|("[^"]+")\' \'{print NF; for(i=1;i<=NF;i++) print i": "$i}\'',
    stdout: '5\n1: a\n2: "b,c"\n3: \n4: d\n5: \n',
  },
  {
    script: String.raw`printf 'n,q\r\n"a ""x"", b","l1\nl2",\n' | awk --csv '{print NF, $1 "|" $2}'`,
    stdout: '2 n|q\n3 a "x", b|l1\nl2\n',
  },
  {
    script: "echo '20240315abcd' | awk -v FIELDWIDTHS='4 2 2 1:*' '{print $3\"/\"$2\"/\"$1, $4, NF}'",
    stdout: "15/03/2024 bcd 4\n",
  },
  { script: "printf 'a1b22c333' | awk -v RS='[0-9]+' '{print NR, $0, RT}'", stdout: "1 a 1\n2 b 22\n3 c 333\n" },
  {
    script: String.raw`printf '\n\na b\nc\n\n\nd:e\nf\n' | awk -v RS= -F: '{print NR, NF, $1, length(RT)}'`,
    stdout: "1 2 a b 3\n2 3 d 1\n",
  },
  { script: String.raw`printf 'a\nb\n' | awk -v RS='^$' '{print NR, length($0)}'`, stdout: "1 4\n" },
  { script: String.raw`printf 'a\0b\0' | awk -v RS='\0' -v ORS=, 1`, stdout: "a,b," },
  {
    script: String.raw`echo 'a.b|c' | awk -F'|' '{print $2; print split($1,p,"."), p[2]}'; echo 'a, b,c' | awk -F', *' '{print $2 $3}'; echo ' a  b' | awk -F'[ ]' '{print NF}'; echo 'a||b' | awk -F'\\|\\|' '{print $2}'`,
    stdout: "c\n2 b\nbc\n4\nb\n",
  },
  {
    script: "echo 'a b c' | awk -v OFS=- '{$1=$1; OFS=\":\"; print; NF--; print; print $1,$2}'",
    stdout: "a-b-c\na:b\na:b\n",
  },
  {
    script: String.raw`printf 'id,name,amt\n1,Ana,10.50\n2,Bo,3\n' | awk -F, 'NR==1{for(i=1;i<=NF;i++)h[$i]=i;next}{printf "{\"id\":%d,\"name\":\"%s\",\"amt\":%.2f}\n",$h["id"],$h["name"],$(h["amt"])}'`,
    stdout: '{"id":1,"name":"Ana","amt":10.50}\n{"id":2,"name":"Bo","amt":3.00}\n',
  },
  {
    script: String.raw`echo '  padded text  ' | awk '{gsub(/^[ \t]+|[ \t]+$/,""); print "["$0"]"}'; echo ' a , b ' | awk -F'[[:space:]]*,[[:space:]]*' '{print "["$1"]["$2"]"}'`,
    stdout: "[padded text]\n[ a][b ]\n",
  },
  {
    script: String.raw`printf '[a]\nx=1\n[b]\nx = 2\n' | awk -F' *= *' '/^\[.*\]$/{s=substr($0,2,length-2);next} s=="b"&&$1=="x"{print $2}'`,
    stdout: "2\n",
  },
  {
    script:
      'echo a b c d | awk \'{for(i=NF;i>0;i--)printf "%s%s",$i,(i>1?OFS:ORS); $1="";print substr($0,2); NF=0; print "["$0"]"}\'',
    stdout: "d c b a\nb c d\n[]\n",
  },
  {
    script: String.raw`printf 'a\tb\t\n' | awk 'BEGIN{FS=OFS="\t"}{$(NF+1)=NF; print}'; echo abc | awk -F '' '{print $2,NF}'; echo 'a:b' | awk '{FS=":"; print $1; $0=$0; print $1}'`,
    stdout: "a\tb\t\t3\nb 3\na:b\na\n",
  },
  {
    script: String.raw`printf 'a\r\nb\r\n' | awk -v RS='\r?\n' '{print length}'; printf 'a,b,c\n' | awk -v RS=, '{print NR": "$0}'; printf 'x\n---\ny\n' | awk -v RS='---\n' '{printf "%d:%s", NR, $0}'`,
    stdout: "1\n1\n1: a\n2: b\n3: c\n\n1:x\n2:y\n",
  },
  {
    script: String.raw`echo '| a | b |' | awk -F' *\\| *' '{print $2 $3, NF}'; echo 'a[1]b' | awk -F'[][]' '{print $2}'; echo 'k="v"' | awk -F'"' '{print $2}'; echo 'a\b' | awk -F'\\' '{print $2}'; echo 'a.b' | awk -F. '{print $2}'; echo 'a^b' | awk -F^ '{print $2}'`,
    stdout: "ab 4\n1\nv\nb\nb\nb\n",
  },
  { script: String.raw`seq 100000 | tr '\n' ' ' | awk '{print NF, $NF}'`, stdout: "100000 100000\n" },
  { script: String.raw`seq 30000 | awk -v RS='0\n' 'END {print NR}'`, stdout: "3000\n" },
]);

testCases("awk files and commands", [
  {
    script:
      'seq 3 >a; seq 4 6 >b; awk \'BEGINFILE{print "<" FILENAME} FNR==2{nextfile} {print NR, FNR, $0, ARGIND} ENDFILE{print ">"}\' a b',
    stdout: "<a\n1 1 1 1\n>\n<b\n3 1 4 2\n>\n",
  },
  {
    script: "seq 3 >a; awk 'BEGINFILE{if(ERRNO){print \"skip\", FILENAME, ERRNO; nextfile}} {print}' nope a",
    stdout: "skip nope No such file or directory\n1\n2\n3\n",
  },
  { script: "seq 3 >a; seq 2 5 >b; awk 'NR==FNR{s[$1];next} !($1 in s){print x, $0}' a x=7 b", stdout: "7 4\n7 5\n" },
  {
    script:
      "seq 3 >a; awk -i inplace '{print $1*2} END{print \"done\"}' a; cat a; gawk -i inplace -v inplace::suffix=.bak 'NR>1' a; cat a a.bak",
    stdout: "done\n2\n4\n6\n4\n6\n2\n4\n6\n",
  },
  {
    script: "seq 5 | awk 'NR==1{getline; print; getline x; print x, NR, $0} END{print NR, $0; print (getline)}'",
    stdout: "2\n3 3 2\n5 5\n0\n",
  },
  {
    script:
      'seq 3 >a; awk \'BEGIN{while((getline l < "a")>0) n+=l; close("a"); getline < "a"; print n, $1, NR, (getline z < "nope")}\'',
    stdout: "6 1 0 -1\n",
  },
  {
    script:
      'awk \'BEGIN{c="echo hi there; echo two"; c | getline; print $2, NR; c | getline v; print v; print close(c); while ("seq 3" | getline n > 0) s+=n; print s}\'',
    stdout: "there 0\ntwo\n0\n6\n",
  },
  {
    script: String.raw`printf 'b\na\nc\n' | awk 'BEGIN{print "head"} {print | "sort -r"} END{print "tail"}'`,
    stdout: "head\nc\nb\na\ntail\n",
  },
  {
    script: String.raw`printf 'b\na\n' | awk '{print | "sort"} END{close("sort"); print "tail"; r=system("echo sys; exit 2"); print r}'`,
    stdout: "a\nb\ntail\nsys\n2\n",
  },
  {
    script: String.raw`seq 4 | awk '{print > ($1%2 ? "odd" : "even")} END{print "x" >> "odd"; print "e" > "/dev/stderr"; printf "%s\n", "o" > "/dev/stdout"}'; cat odd even`,
    stdout: "o\n1\n3\nx\n2\n4\n",
  },
  {
    script: 'FOO=bar awk \'BEGIN{print ENVIRON["FOO"], ARGC, ARGV[1]; ENVIRON["Z"]="z"; system("echo $Z")}\' x',
    stdout: "bar 2 x\nz\n",
  },
  {
    script: "echo '{print $2}' > p.awk; echo 'a b' | awk -f p.awk; echo 'a b' | awk -- '{print $1}' -",
    stdout: "b\na\n",
  },
  {
    script:
      "printf '' | awk '{s+=$1} END{print s, s+0, NR, NF, \"[\" $0 \"]\", (NR?s/NR:0)}'; printf 'a' | awk 'END{print $0, FILENAME}'",
    stdout: " 0 0 0 [] 0\na -\n",
  },
  {
    script: String.raw`seq 5 > f; awk 'NR==FNR{t+=$1;next}{printf "%.1f%%\n",100*$1/t}' f f; awk 'NR%2==1{o="p" ++i; if(p)close(p); p=o}{print > o}' f; cat p2; awk '{print > "o_" $1 ".txt"}' f; ls`,
    stdout: "6.7%\n13.3%\n20.0%\n26.7%\n33.3%\n3\n4\nf\no_1.txt\no_2.txt\no_3.txt\no_4.txt\no_5.txt\np1\np2\np3\n",
  },
  {
    script:
      'awk \'BEGIN{"date -u -d @0 +%F" | getline d; print d; cmd="echo " 5; cmd | getline x; close(cmd); print x+1; "echo " "z" | getline y; print y; print "q" | "cat 1>&2"; if ((getline l < "/dev/null") <= 0) print "eof"}\'',
    stdout: "1970-01-01\n6\nz\neof\n",
  },
  { script: "yes | awk '{print NR}' | head -2", stdout: "1\n2\n" },
  { script: "seq 3 >a; awk -i inplace '{print 1 / ($1 - 2)}' a; cat a", stdout: "1\n2\n3\n" },
  {
    script:
      "printf 'first  a   b c  ;first a\\tb c;first a b\\nc;a b  c;      x y' | awk -v RS=';' '{print $1 \"|\" $3 \"|\" NF \"|\" $NF}'",
    stdout: "first|b|4|c\nfirst|b|4|c\nfirst|b|4|c\na|c|3|c\nx||2|y\n",
  },
]);

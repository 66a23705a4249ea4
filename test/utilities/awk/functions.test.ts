import { testCases } from "../../support/cases.js";

testCases("awk text and time functions", [
  {
    script:
      "echo 'user=ana id=42' | awk 'match($0, /user=([a-z]+) id=([0-9]+)/, m) {print m[1], m[2]+1, m[2,\"start\"], m[2,\"length\"], RSTART, RLENGTH}'",
    stdout: "ana 43 13 2 1 14\n",
  },
  {
    script: String.raw`echo 'a-b-c' | awk '{print gensub(/-/, "+", 2), gensub(/(a)-(b)/, "\\2&\\1", "g"), gensub("c$", "X", 1, $1); n=gsub(/-/, "[&]"); print n, $0; sub(/\[/, "\\&"); print}'`,
    stdout: "a-b+c ba-ba-c a-b-X\n2 a[-]b[-]c\na&-]b[-]c\n",
  },
  {
    script:
      'awk \'BEGIN{t=mktime("2024 03 15 10 30 00"); print t, strftime("%F %T %a %j", t), strftime("%H", t, 1), mktime("bad"), mktime("2024 14 35 0 0 0"), (systime()>0)}\'',
    stdout: "1710498600 2024-03-15 10:30:00 Fri 075 10 -1 1741305600 1\n",
  },
  {
    script:
      'TZ=America/New_York awk \'BEGIN{print strftime("%F %T %Z", 1710498600), mktime("2024 07 01 00 00 00"); print strftime(PROCINFO["strftime"], 0)}\'',
    stdout: "2024-03-15 06:30:00 EDT 1719806400\nWed Dec 31 19:00:00 EST 1969\n",
  },
  {
    script: String.raw`awk 'BEGIN{printf "%5.2f|%-8s|%+d|%05d|%x|%o|%e|%g|%c%c|%.3s|%*d|%%|%i\n", 3.14159, "ab", 5, 42, 255, 8, 12345.678, 0.00001234, 65, "hello", "abcdef", 4, 7, 3.9; printf "%.0f %.0f %.2f %'"'"'d\n", 0.5, 2.5, 2.675, 1234567}'`,
    stdout: " 3.14|ab      |+5|00042|ff|10|1.234568e+04|1.234e-05|Ah|abc|   7|%|3\n0 2 2.67 1234567\n",
  },
  {
    script: String.raw`echo 'héllo wörld 😀x' | awk '{print length($0), toupper($1), substr($3,2), index($0,"x"); printf "%-7s|%.2s|\n", $1, $1; n=split($3,c,""); print n; print toupper("straße")}'`,
    stdout: "14 HÉLLO x 14\nhéllo  |hé|\n2\nSTRAßE\n",
  },
  {
    script: String.raw`echo 'foo bar foobar' | awk '{print gsub(/\yfoo\y/,"X"), $0; print ($0 ~ "b.r$"), ($0 !~ /^X/), ($0 ~ /\<bar\>/)}'`,
    stdout: "1 X bar foobar\n1 0 1\n",
  },
  {
    script:
      'awk \'BEGIN{n=split("a1b22c",p,/[0-9]+/,s); print n,s[1],s[2],length(s); n=split(" a  b ",p," ",s); print n,"["s[0]"]["s[1]"]["s[2]"]"; print patsplit("x12y345",p,/[0-9]+/), p[2]; print split("",p), length(p)}\'',
    stdout: "3 1 22 2\n2 [ ][  ][ ]\n2 345\n0 0\n",
  },
  {
    script: String.raw`echo "it's" | awk '{gsub(/\047/,"\\\047"); print "\047" $0 "\047"}'; echo 'a"b\c' | awk '{gsub(/\\/,"\\\\"); gsub(/"/,"\\\""); print}'; echo 'a\c' | awk '{gsub(/\\/,"\\\\\\\\"); print; gsub("\\\\","&&"); print}'`,
    stdout: "'it\\'s'\na\\\"b\\\\c\na\\\\c\na\\\\\\\\c\n",
  },
  {
    script: String.raw`echo 1234567 | awk '{s=$1; while(s ~ /[0-9]{4}/) s=gensub(/([0-9])([0-9]{3})($|,)/,"\\1,\\2\\3",1,s); print s}'`,
    stdout: "1,234,567\n",
  },
  {
    script:
      "echo 'a=1;b=2;c=3' | awk '{while(match($0,/[a-z]=[0-9]/)){print substr($0,RSTART,RLENGTH); $0=substr($0,RSTART+RLENGTH)}}'",
    stdout: "a=1\nb=2\nc=3\n",
  },
  {
    script:
      'echo 1536000 | awk \'function h(b,  u,i){split("B KB MB GB",u," ");for(i=1;b>=1024&&i<4;i++)b/=1024;return sprintf("%.1f %s",b,u[i])}{print h($1)}\'',
    stdout: "1.5 MB\n",
  },
  {
    script: String.raw`printf 'GET /a 12ms\nGET /b 340ms\n' | awk '$3+0>100{print $2} {sub(/ms/,"",$3); if($3>100) print "s", $3; t+=$3} END{print t}'`,
    stdout: "s 12\n/b\ns 340\n352\n",
  },
  {
    script:
      "echo '2024-03-15T10:30:00Z' | awk '{gsub(/[-T:Z]/,\" \"); t=mktime($0); print strftime(\"%Y-%m-%d %H:%M %b %e %s %V %u\", t+86400)}'",
    stdout: "2024-03-16 10:30 Mar 16 1710585000 11 6\n",
  },
  {
    script: String.raw`printf '$1,200.50\n$3.25\n' | awk '{gsub(/[$,]/,""); s+=$0} END{printf "$%.2f\n", s; print s*1000, s/7}'`,
    stdout: "$1203.75\n1203750 171.964\n",
  },
  {
    script:
      "echo hello world | awk '{for(i=1;i<=NF;i++)$i=toupper(substr($i,1,1)) substr($i,2)}1'; echo ab | awk 'BEGIN{for(i=0;i<256;i++)o[sprintf(\"%c\",i)]=i}{print o[substr($0,1,1)]}'",
    stdout: "Hello World\n97\n",
  },
  {
    script: String.raw`echo 'a.b a+b' | awk -v p='a\\.b' -v q='a+b' '{print ($1~p), ($2~q), index($2,q), ($2 ~ /a\+b/), ("{" ~ /{/), ("a]" ~ /[]]/), ("-" ~ /[a\-z]/), ("5" ~ /\d/), ("a b" ~ /\w\s\w/), ("=" ~ /=/)}'`,
    stdout: "1 0 1 1 1 1 1 0 1 1\n",
  },
  {
    script:
      "echo '007 1.0 1e3' | awk '{a[$1]; a[$1+0]; a[$2]; print length(a), ($1==7), ($2==1), $3+0, ($1 \"\" == 7); x=$1; print x, x+0; print substr($1,3)==7, substr($1,2)==7}'",
    stdout: "3 1 1 1000 0\n007 7\n1 0\n",
  },
  {
    script: String.raw`awk 'BEGIN{printf "%d %d %d|%5s|%-5d|%5.1f%%|%s|%s|%c|%03d:%02d\n", "12abc", -3.9, 1e10, 1/4, 3, 45.678, 1e6, 1234567.891, "5", 3725/60, 3725%60; printf("%s\n", substr("hello", 2)); printf "no newline"}'`,
    stdout: "12 -3 10000000000| 0.25|3    | 45.7%|1000000|1.23457e+06|5|062:05\nello\nno newline",
  },
  {
    script:
      'awk \'BEGIN{print substr("hello",0), substr("hello",5,9), substr(12345,2,2)+1, index(123,2), toupper(1e3), tolower("ÀB"), sprintf("%5s","é") "|", sprintf("%c",10004), int("1e2"), int(2^53), 2^63, -2^63, 2^0.5, 10%-3}\'',
    stdout: "hello o 24 2 1000 àb     é| ✔ 100 9007199254740992 9223372036854775808 -9223372036854775808 1.41421 1\n",
  },
  { script: "echo 'ab b' | awk 'match($0, /ab (b)/, m) {print m[1, \"start\"]}'", stdout: "4\n" },
  {
    script: 'echo abab | awk \'{print gsub(/a|ab/, "X"), $0; t = "abc"; gsub(//, "-", t); print t}\'',
    stdout: "2 XX\n-a-b-c-\n",
  },
]);

testCases("shortest matches", [
  {
    script:
      "echo '<a>x</a> aab' | awk '{s=$0; gsub(/<.*?>/,\"\"); sub(/a+?/,\"[&]\"); print; print match(s,/<a??/), RLENGTH}'",
    stdout: "x [a]ab\n1 1\n",
  },
]);

testCases("bytes in brackets", [
  { script: "echo aé | LC_ALL=C awk '{gsub(/[^\\x00-\\x7f]/, \"\")} 1'", stdout: "a\n" },
  { script: "echo é | LC_ALL=C awk '/[\\200-\\377]/'", status: 2, stderr: /whole characters/, differs: "no byte mode" },
]);

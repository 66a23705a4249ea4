import { testCases } from "../../support/cases.js";

testCases("awk values and statements", [
  {
    script:
      "echo '10 9 abc 1e2 +5 .5 0x1A' | awk '{print ($1>$2), ($1>\"9\"), ($3>5), ($4==100), ($5==5), ($6==0.5), ($7==26), $7+0, ($9==0), ($9==\"\")}'",
    stdout: "1 0 1 1 1 1 0 0 0 1\n",
  },
  {
    script:
      'awk \'BEGIN{print x==0, x=="", length(x), x+0, "[" x "]", !x; print 1/3, 1e6, 1e16, 2^53+1, 100000*100000, 0.000001234, 123456.789, 1234567.8}\'',
    stdout:
      "1 1 0 0 [] 1\n0.333333 1000000 10000000000000000 9007199254740992 10000000000 1.234e-06 123457 1.23457e+06\n",
  },
  {
    script:
      'awk \'function fill(a){a[1]=5} function outer(  loc){fill(loc); return loc[1]} function g(b){fill(b)} BEGIN{print outer(); g(z); print z[1], length(z); fill(q["x"]); print q["x"][1]}\'',
    stdout: "5\n5 1\n5\n",
  },
  {
    script: String.raw`printf 'Error x\nok\nERROR y\n' | awk 'BEGIN{IGNORECASE=1} /error/{n++} $1=="OK"{print "ok"} END{print n, index("ABC","b")}'`,
    stdout: "ok\n2 2\n",
  },
  {
    script: String.raw`printf 'a\n7\nzz\n-1\n' | awk '{switch($1){case "a": print "A"; break; case /^[0-9]+$/: print "num"; case -1: print "fall"; break; default: print "other"}}'`,
    stdout: "A\nnum\nfall\nother\nfall\n",
  },
  { script: "seq 3 >a; awk '{print}' a nope a; echo $?", stdout: "1\n2\n3\n2\n" },
  {
    script:
      'seq 10 | awk \'NR==2,NR==4{printf "%s ", $0} /7/,/7/{printf "s%s ", $0} $1==9{exit 3} END{print "end"}\'; echo $?',
    stdout: "2 3 4 s7 end\n3\n",
  },
  {
    script:
      "awk 'BEGIN{print and(12,10), or(12,10), xor(12,10), lshift(1,4), rshift(256,4), strtonum(\"0xff\"), 2**10, 7%3, -7%3, int(-3.7), 5.5%2; x=2; x**=3; x^=2; print x}'",
    stdout: "8 14 6 16 16 255 1024 1 -1 -3 1.5\n64\n",
  },
  {
    script:
      'awk \'BEGIN{CONVFMT="%.2f"; OFMT="%.3f"; x=3.14159; y=x ""; print x, y, 17; $0="a b"; $2=x; print; print $2}\'',
    stdout: "3.142 3.14 17\na 3.14\n3.142\n",
  },
  {
    script:
      "awk 'BEGIN{i=0; do {i++; if(i==2) continue; if(i>4) break; printf i} while(i<10); for(;;){if(++j>3)break}; while(k<2) k++; print \"\", j, k}'",
    stdout: "134 4 2\n",
  },
  {
    script:
      "awk 'function f(n){return n<2?n:f(n-1)+f(n-2)} function skip(){next} BEGIN{print f(20)} $1==2{skip()} 1' <(seq 3)",
    stdout: "6765\n1\n3\n",
  },
  {
    script:
      'echo \'1 2 3\' | awk \'{print $NF, $(NF-1), $NF-1, -$1, $1$2, $1 -1, $1" "-1; i=1; print $i++, i, $++i; $2+=5; print; print(1,2); print (1)(2); print(1>2)?"a":"b"}\'',
    stdout: "3 2 2 -1 12 0 1-1\n1 1 2\n2 7 3\n1 2\n12\nb\n",
  },
  {
    script: String.raw`printf 'a\nb\na\n\n' | awk '!seen[$0]++ && NF'; echo abc | awk 'length > 2 {print length}'; echo 'a/b' | awk '/[/]/ && /a\/b/ {print "y"}'`,
    stdout: "a\nb\n3\ny\n",
  },
  {
    script: String.raw`awk -v s='a\tb\\n' -v n=010 'BEGIN{print s, n+1, (n==10), typeof(n), typeof(s), typeof(1), typeof(u)}'`,
    stdout: "a\tb\\n 11 1 strnum string number untyped\n",
  },
  {
    script: String.raw`echo 12345678901234567890 9007199254740993 | awk '{print $1, $1+0, $2+0; printf "%d %s %.0f\n", $1, $2, $2}'`,
    stdout:
      "12345678901234567890 12345678901234567168 9007199254740992\n12345678901234567168 9007199254740993 9007199254740992\n",
  },
  {
    script: String.raw`printf '1 2 3\n4 5 6\n' | awk '{for(i=1;i<=NF;i++)m[i,NR]=$i; if(NF>w)w=NF} END{for(i=1;i<=w;i++){s="";for(j=1;j<=NR;j++)s=s (j>1?" ":"") m[i,j];print s}}'`,
    stdout: "1 4\n2 5\n3 6\n",
  },
  {
    script: String.raw`printf '%s\n' 5 3 9 1 | sort -n | awk '{a[NR]=$1; s+=$1; q+=$1^2} END{print NR%2?a[(NR+1)/2]:(a[NR/2]+a[NR/2+1])/2, sqrt(q/NR-(s/NR)^2), exp(1), log(10), atan2(0,-1)}'`,
    stdout: "4 2.95804 2.71828 2.30259 3.14159\n",
  },
  {
    script: String.raw`printf 'a\nSTART\nb\nEND\nc\n' | awk '/START/{f=1;next}/END/{f=0}f'; seq 6 | awk 'ORS=NR%3?",":"\n"'; seq 3 | awk '{printf "%s%s",sep,$0;sep=", "}END{print ""}'`,
    stdout: "b\n1,2,3\n4,5,6\n1, 2, 3\n",
  },
  {
    script: String.raw`awk 'BEGIN{exit !(1.5>1.2)}' && echo y; awk -v a=1.10 -v b=1.9 'BEGIN{print (a<b), (a""<b""), a, a+0}'; awk "BEGIN {printf \"%.2f\", 7/3}"; awk 'BEGIN{print 5/2 > "/dev/stdout"}'`,
    stdout: "y\n1 1 1.10 1.1\n2.332.5\n",
  },
  {
    script:
      'awk \'BEGIN { if (1) print "a"; else print "b"; if (0) { print 1 } else if (1) { print 2 }; if (0) ; else print 3; for (i = 0; i < 2; i++) ; print i; while (0) {} }\'',
    stdout: "a\n2\n3\n2\n",
  },
  {
    script: String.raw`awk $'# c\nBEGIN {\n x = 1 + \\\n 2 # d\n if (x == 3 &&\n x > 0)\n print "y",\n "z"\n else\n print "n"\n do\n x--\n while (x)\n print x\n}\nfunction f(a,\n b)\n{\n return\n}'`,
    stdout: "y z\n0\n",
  },
  {
    script:
      'awk \'BEGIN{print length(12345), length(1/3), 1==1.0, "a"<"B", "10"<"9", 10<9, 1 2 * 3, 2 - -1, !"", !"0", - "3x", 1e3, 1E-2, .5+.5, 0x10}\'',
    stdout: "5 8 1 0 1 0 16 3 1 0 -3 1000 0.01 1 16\n",
  },
  { script: "awk 'BEGIN { x = -log(0); print x, -x; printf \"%d %E\\n\", x, -x }'", stdout: "+inf -inf\n+inf -INF\n" },
]);

testCases("awk arrays", [
  {
    script: String.raw`printf 'a 1\nb 2\na 3\n' | awk '{s[$1]+=$2; n[$1]++} END {for (k in s) print k, s[k], s[k]/n[k]}'`,
    stdout: "a 4 2\nb 2 2\n",
  },
  {
    script: 'seq 500 | awk \'{a["k" $1]} END {for (k in a) printf "%s ", k}\' | md5sum',
    stdout: "6fb583ddd9eeeb967e5851b50bb6d068  -\n",
  },
  {
    script: 'seq 5000 | awk \'{a["é" $1*7]} END {for (k in a) printf "%s ", k}\' | md5sum',
    stdout: "caf3cbf1ca53f24c81b1d0fc2174e3d3  -\n",
  },
  {
    script: 'seq 5000 | awk \'BEGIN{a["x"]} {a[$1*7]} END {for (k in a) printf "%s ", k}\' | md5sum',
    stdout: "eb3687394209cc17d8dc92642d0d463e  -\n",
  },
  {
    script: "seq 50 | awk '{a[($1*7919)%1000]} END {for (k in a) printf \"%s \", k}'",
    stdout:
      "3 28 31 56 84 109 112 137 165 190 193 218 246 271 274 299 327 352 355 380 408 433 436 461 489 514 517 542 570 595 598 623 651 676 679 704 732 757 760 785 813 838 841 866 894 919 922 947 950 975 ",
  },
  {
    script:
      'awk \'BEGIN{n=split("c 10 b 9 a", x); asort(x, y); for(i=1;i<=n;i++) printf "%s ", y[i]; c["z"]=1;c["y"]=5;c["m"]=5; asorti(c,k,"@val_num_desc"); print k[1],k[2],k[3]; PROCINFO["sorted_in"]="@ind_str_desc"; for(i in c) printf "%s ", i}\'',
    stdout: "9 10 a b c y m z\nz y m ",
  },
  {
    script:
      'awk \'function cmp(i1,v1,i2,v2){return length(i1)-length(i2)} BEGIN{a["ccc"];a["a"];a["bb"]; PROCINFO["sorted_in"]="cmp"; for(k in a) print k}\'',
    stdout: "a\nbb\nccc\n",
  },
  {
    script:
      'awk \'function walk(a,p,  k){for(k in a) if(isarray(a[k])) walk(a[k],p"."k); else print p"."k"="a[k]} BEGIN{t["a"]["b"]=1; t["a"]["c"][1]=2; t["d"]=3; walk(t,""); print length(t), length(t["a"]); delete t["a"]["b"]; print ("b" in t["a"])}\'',
    stdout: ".a.b=1\n.a.c.1=2\n.d=3\n2 2\n0\n",
  },
  {
    script:
      'awk \'BEGIN{a[1,2]=3; for(k in a){split(k,p,SUBSEP); print p[1],p[2]}; if((1,2) in a) print "y"; delete a; print length(a); a[01]=1; a["01"]=2; a[0.1+0.2]; print length(a), (0.3 in a)}\'',
    stdout: "1 2\ny\n0\n3 1\n",
  },
  {
    script: String.raw`printf 'x 3\ny 10\nz 3\n' | awk '{c[$1]=$2} END{PROCINFO["sorted_in"]="@val_num_desc"; for(k in c){b=sprintf("%*s",c[k],""); gsub(/ /,"#",b); print k,b}}'`,
    stdout: "y ##########\nz ###\nx ###\n",
  },
  {
    script: String.raw`printf 'b 1\na 2\nb 3\n' | awk '{g[$1]=($1 in g)?g[$1]","$2:$2; if(!($1 in o)){o[$1]=++n;k[n]=$1}} END{for(i=1;i<=n;i++)print k[i],g[k[i]]}'`,
    stdout: "b 1,3\na 2\n",
  },
  {
    script: String.raw`printf 'eng a 1\nops b 2\neng c 3\n' | awk '{t[$1][$2]+=$3; l[$1][length(l[$1])+1]=$2} END{for(d in t)for(p in t[d])print d,p,t[d][p]}'`,
    stdout: "ops b 2\neng a 1\neng c 3\n",
  },
  {
    script: String.raw`printf 'eng a\neng c\n' | awk '{l[$1][++n[$1]]=$2; split($0,w[NR])} END{print length(l["eng"]), w[2][2]; asort(l["eng"],o,"@val_str_desc"); print o[1]}'`,
    stdout: "2 c\nc\n",
  },
  {
    script:
      'awk \'BEGIN{a[1];a[2];a[3]; for(k in a){delete a[k]; n++}; print n, length(a); b["x"]=1; if(b["y"]=="") print length(b); x["a"]; delete x; x[2]; x[1]; for(k in x) print k}\'',
    stdout: "3 0\n2\n1\n2\n",
  },
  {
    script:
      'echo 3 | awk \'{print $1 % 2 == 0 ? "even" : "odd"; x = y = 2; x += y *= 2; print x, y; print x++ + ++x; print $1 in a, !($1 in a); $1++; print}\'',
    stdout: "odd\n6 4\n14\n0 1\n4\n",
  },
  {
    script: String.raw`printf 'b\na\n' | awk '{l[NR]=$0} END{n=asort(l); for(i=1;i<=n;i++)print l[i]; srand(1); x=rand(); srand(1); print (x==rand()), (x<1), srand(5), srand()}'`,
    stdout: "a\nb\n1 1 1 5\n",
  },
  {
    script: 'awk \'BEGIN { a[10]; a[9]; a[-1]; PROCINFO["sorted_in"] = "@ind_num_asc"; for (k in a) print k }\'',
    stdout: "-1\n9\n10\n",
  },
]);

import { testCases } from "../support/cases.js";

testCases("sort", [
  { script: "printf 'b\\né\\nB\\n🎉\\nｚ\\na' | sort", stdout: "B\na\nb\né\nｚ\n🎉\n" },
  { script: "printf '10\\n-2\\n\\n.5\\n-10\\nx\\n1e3\\n+4\\n' | sort -n", stdout: "-10\n-2\n\n+4\nx\n.5\n1e3\n10\n" },
  {
    script: "printf '9007199254740993\\n09007199254740994\\n9007199254740992\\n' | sort -nu",
    stdout: "9007199254740992\n9007199254740993\n09007199254740994\n",
  },
  { script: "printf '1e3\\nx\\n-inf\\n20\\nnan\\n0x10\\n' | sort -g", stdout: "x\nnan\n-inf\n0x10\n20\n1e3\n" },
  { script: "printf '1M\\n2000K\\n-1G\\n5\\n1.5k\\n' | sort -h", stdout: "-1G\n5\n1.5k\n2000K\n1M\n" },
  {
    script: "printf 'v1.10\\nv1.2\\nv1.2~rc1\\nv1.2.tar.gz\\nv1.2a\\n.b\\n' | sort -V",
    stdout: ".b\nv1.2~rc1\nv1.2\nv1.2.tar.gz\nv1.2a\nv1.10\n",
  },
  { script: "printf 'mar\\n Jan\\nx\\nFEB\\n' | sort -M", stdout: "x\n Jan\nFEB\nmar\n" },
  { script: "printf 'b\\nA\\na\\nB\\n' | sort -fu", stdout: "A\nb\n" },
  { script: "printf 'a-c\\nab\\n' | sort -d", stdout: "ab\na-c\n" },
  { script: "printf 'b,1\\na,1\\nc,0\\n' | sort -t, -k2,2", stdout: "c,0\na,1\nb,1\n" },
  { script: "printf 'b,1\\na,1\\nc,0\\n' | sort -s -t, -k2,2", stdout: "c,0\nb,1\na,1\n" },
  { script: "printf 'b,1\\na,1\\nc,2\\n' | sort -t, -k2,2nr", stdout: "c,2\na,1\nb,1\n" },
  { script: "printf 'a,10\\nb,10\\nc,2\\n' | sort -r -t, -k2,2n", stdout: "c,2\nb,10\na,10\n" },
  { script: "printf 'x  b\\nx a\\n' > f; sort -k2 f; sort -k2b f", stdout: "x  b\nx a\nx a\nx  b\n" },
  { script: "printf 'ab2\\nba1\\n' | sort -k1.3,1.3", stdout: "ba1\nab2\n" },
  { script: "printf 'b\\na\\n' > f; sort -o f f; cat f", stdout: "a\nb\n" },
  { script: "printf 'a\\nc\\nb\\n' | sort -c 2>&1", stdout: "sort: -:3: disorder: b\n", status: 1 },
  { script: "printf 'a\\na\\n' | sort -Cu", status: 1 },
  { script: "printf 'c\\na\\n' > f; printf 'b\\nd\\n' | sort -m f -", stdout: "b\nc\na\nd\n" },
  { script: "printf 'a\\nb\\na\\nb\\n' | sort -R | uniq | wc -l", stdout: "2\n" },
  { script: "printf 'b\\0a\\nc\\0' | sort -z | tr '\\0' :", stdout: "a\nc:b:" },
  { script: "sort nope", status: 2 },
  { script: "sort -k0", status: 2 },
  { script: "sort -nh", status: 2 },
  { script: "sort -t '\\t'", status: 2 },
]);

testCases("uniq", [
  { script: "printf 'a\\na\\nb\\na' | uniq -c", stdout: "      2 a\n      1 b\n      1 a\n" },
  { script: "printf 'a\\na\\nb\\n' > f; uniq -d f; uniq -u f; uniq -D f", stdout: "a\nb\na\na\n" },
  { script: "printf 'a\\nA\\né\\nÉ\\n' | uniq -i", stdout: "a\né\nÉ\n" },
  { script: "printf '1 ab\\n2 ac\\n3 bc\\n' | uniq -f1 -w2", stdout: "1 ab\n3 bc\n" },
  { script: "printf 'a\\na\\nb\\n' | uniq --group", stdout: "a\na\n\nb\n" },
  { script: "printf 'a\\na\\n' | uniq - out; cat out", stdout: "a\n" },
]);

testCases("join", [
  {
    script: "join <(printf 'a 1\\nb 2\\nb 3\\n') <(printf 'b  x\\nb y\\nc z\\n')",
    stdout: "b 2 x\nb 2 y\nb 3 x\nb 3 y\n",
  },
  {
    script: "join -t, -a1 -a2 -e- -o 0,1.2,2.2 <(printf 'a,1\\nb,2\\n') <(printf 'b,x\\nc,y\\n')",
    stdout: "a,1,-\nb,2,x\nc,-,y\n",
  },
  {
    script: "join -t, -a2 -e- -o auto --header <(printf 'id,n\\nb,2\\n') <(printf 'id,m\\nc,y\\n')",
    stdout: "id,n,m\nc,-,y\n",
  },
  { script: "join -1 2 -v1 <(printf '1 a\\n2 b\\n') <(echo b)", stdout: "a 1\n" },
  { script: "join -i <(echo A 1) <(echo a 2)", stdout: "A 1 2\n" },
  { script: "join <(printf 'a\\nc\\nb\\n') <(printf 'b\\nc\\n')", stdout: "c\n", status: 1 },
]);

testCases("comm", [
  { script: "comm --total <(printf 'a\\nb\\n') <(printf 'b\\nc')", stdout: "a\n\t\tb\n\tc\n1\t1\t1\ttotal\n" },
  { script: "comm -23 <(printf 'a\\nb\\n') <(echo b)", stdout: "a\n" },
  { script: "comm -12 <(printf 'b\\na\\n') <(printf 'b\\na\\n')", stdout: "b\na\n" },
  { script: "comm -12 <(seq 9 11) <(seq 10 11)", status: 1 },
  { script: "comm a", status: 1 },
]);

testCases("shuf", [
  { script: 'seq 1000 > f; shuf f > g; [ "$(cat f)" != "$(cat g)" ] && [ "$(sort -n g)" = "$(cat f)" ]' },
  { script: "shuf -e b a c | sort", stdout: "a\nb\nc\n" },
  { script: "shuf -i 1-1000000000000 -n 3 | sort -u | wc -l", stdout: "3\n" },
  { script: "shuf -i 1-1000 -n 15 | sort -u | wc -l", stdout: "15\n" },
  { script: "shuf -r -e a | head -2", stdout: "a\na\n" },
  { script: "shuf -i 5-1", status: 1 },
]);

import { testCases } from "../support/cases.js";

testCases("column", [
  {
    script: "printf 'name n\\n日本語 1\\n\\né🎉 22 x\\n' | column -t",
    stdout: "name    n   \n日本語  1   \né🎉     22  x\n",
  },
  { script: "printf 'a,,c\\ndd,e,f\\n' | column -t -s, -o ' | '", stdout: "a  |   | c\ndd | e | f\n" },
  { script: "printf 'a 1 x\\nb 100 y\\n' | column -t -N K,NUM,Z -R NUM -H 3", stdout: "K  NUM\na    1\nb  100\n" },
  {
    script: "printf 'a 1\\nb\\n' | column -J -N K,V",
    stdout:
      '{\n   "table": [\n      {\n         "k": "a",\n         "v": "1"\n      },{\n         "k": "b",\n         "v": null\n      }\n   ]\n}\n',
  },
  { script: "seq 7 | column -c 24; seq 7 | column -xc 24", stdout: "1\t4\t7\n2\t5\n3\t6\n1\t2\t3\n4\t5\t6\n7\n" },
  { script: "printf 'a b c\\n' | column -t -l2 -o:", stdout: "a:b c\n" },
  { script: "printf '\\e[31ma\\e[0m 1\\nbbb 22\\n' | column -t -R0", stdout: "  \u001b[31ma\u001b[0m   1\nbbb  22\n" },
]);

testCases("fold", [
  { script: "printf abcdefg | fold -w3", stdout: "abc\ndef\ng" },
  { script: "echo 'the quick brown fox' | fold -s -w 10", stdout: "the quick \nbrown fox\n" },
  { script: "printf 'a\\tb\\n' | fold -8", stdout: "a\t\nb\n" },
  { script: "echo a | fold -w 99999999999", stdout: "a\n" },
  { script: "echo a | fold -w0", status: 1 },
]);

testCases("expand", [
  { script: "printf 'a\\tb\\tc\\n' | expand -t 1,+5", stdout: "a     b    c\n" },
  { script: "printf 'a\\tb\\tc\\td\\n' | expand -t 2,/5", stdout: "a b  c    d\n" },
  { script: "expand -t 1,+5,7", status: 1 },
  { script: "printf 'a\\tb\\n\\tc' | expand -t4", stdout: "a   b\n    c" },
  { script: "printf '\\ta\\tb\\n' | expand -i -t2", stdout: "  a\tb\n" },
  { script: "printf '\\ta\\tb\\tc\\n' | expand -t 2,5", stdout: "  a  b c\n" },
]);

testCases("fmt", [
  { script: "printf 'a\\nb.\\nc\\n\\n  d\\n  e\\n' | fmt", stdout: "a b.  c\n\n  d e\n" },
  {
    script: "echo 'The quick brown fox jumps over the lazy dog. It was, by all accounts, a good day.' | fmt -w 30",
    stdout: "The quick brown fox jumps\nover the lazy dog. It was,\nby all accounts, a good day.\n",
  },
  { script: "printf 'a   b\\nc\\n' | fmt -su", stdout: "a b\nc\n" },
  { script: "seq 3000 | fmt -40 | md5sum", stdout: "213e68f55010bd64ccb3dbab3cc84a69  -\n" },
]);

testCases("numfmt", [
  { script: "numfmt --to=iec 1023 1024 1025 1048575 123456789", stdout: "1023\n1.0K\n1.1K\n1.0M\n118M\n" },
  { script: "numfmt --to=si --round=nearest --suffix=B -- 1049 -1050 999", stdout: "1.0KB\n-1.1KB\n999B\n" },
  { script: "numfmt --from=auto 1K 1Ki 1.5M", stdout: "1000\n1024\n1500000\n" },
  { script: "numfmt --to=iec-i --format='%8.2f|' 1536", stdout: "  1.50Ki|\n" },
  { script: "printf 'n,size\\na,2048\\n' | numfmt --header -d, --field=2 --to=iec", stdout: "n,size\na,2.0K\n" },
  { script: "echo 'a    2000 b' | numfmt --field=2 --to=si", stdout: "a    2.0K b\n" },
  { script: "numfmt --to=si 1000 x 2000", stdout: "1.0K\n", status: 2 },
  { script: "numfmt --to=si --invalid=ignore x 2000", stdout: "x\n2.0K\n" },
  { script: "numfmt --format %06f -- -42; numfmt --invalid=fail x 1", stdout: "-00042\nx\n1\n", status: 2 },
]);

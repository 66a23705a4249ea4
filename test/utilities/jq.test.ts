import { testCases } from "../support/cases.js";

testCases("jq", [
  {
    script: 'echo \'{"a":[1,{"b":"é😀"}]}\' | jq .',
    stdout: '{\n  "a": [\n    1,\n    {\n      "b": "é😀"\n    }\n  ]\n}\n',
  },
  {
    script: "echo '{\"id\":12345678901234567890,\"n\":1.10}' | jq -c '., .id'",
    stdout: '{"id":12345678901234567890,"n":1.10}\n12345678901234567890\n',
  },
  { script: "echo '[\"a\",\"b\"]' | jq -j '.[]'", stdout: "ab" },
  { script: "echo '[\"a b\",\"\"]' | jq --raw-output0 '.[]' | od -An -c", stdout: "   a       b  \\0  \\0\n" },
  { script: "echo '\"  x  \"' | jq -r .; echo '\"\"' | jq -r .", stdout: "  x  \n\n" },
  {
    script: 'echo \'{"b":1,"a":"é"}\' | jq -Sa --tab .; echo \'[1]\' | jq --indent 1 .; echo \'{"a":null}\' | jq -Cc .',
    stdout:
      '{\n\t"a": "\\u00e9",\n\t"b": 1\n}\n[\n 1\n]\n\u001b[1;39m{\u001b[0m\u001b[1;34m"a"\u001b[0m\u001b[1;39m:\u001b[0m\u001b[0;90mnull\u001b[0m\u001b[1;39m}\u001b[0m\n',
  },
  {
    script: "printf '1\\n2\\n' > a; printf '3\\n' > b; jq -c '[., input_filename, input_line_number]' a b",
    stdout: '[1,"a",1]\n[2,"a",2]\n[3,"b",1]\n',
  },
  { script: "echo 1 > a; jq . a missing a", stdout: "1\n1\n", status: 2 },
  { script: "mkdir d; jq . d", status: 2 },
  { script: "echo 1 > a; echo 2 | jq -c '[., input_filename]' a - a", stdout: '[1,"a"]\n[2,"<stdin>"]\n[1,"a"]\n' },
  { script: "echo '.a | map(. + 1) | add' > p.jq; echo '{\"a\":[1,2]}' | jq -f p.jq", stdout: "5\n" },
  {
    script: "mkdir lib; echo 'def twice: map(. * 2);' > lib/m.jq; jq -nc -L lib 'import \"m\" as m; [1] | m::twice'",
    stdout: "[2]\n",
  },
  {
    script: "echo 'def mine: to_entries;' > ~/.jq; echo '{\"a\":1}' | jq -c mine",
    stdout: '[{"key":"a","value":1}]\n',
  },
  {
    script: "echo '1 2' > n; printf 'x\\n' > t; jq -nc --slurpfile n n --rawfile t t '[$n, $t]'",
    stdout: '[[1,2],"x\\n"]\n',
  },
  {
    script: "jq -nc --arg a 007 --argjson b '{\"c\":1}' '$ARGS' --args x -- -y",
    stdout: '{"positional":["x","-y"],"named":{"a":"007","b":{"c":1}}}\n',
  },
  { script: "jq -nc '$ARGS.positional' --jsonargs 1 '{\"a\":2}'", stdout: '[1,{"a":2}]\n' },
  { script: "jq -n --arg a --help '$a'", stdout: '"--help"\n' },
  { script: "jq -n --argjson a '{' '$a'", status: 2 },
  { script: "jq -sc . <(echo 1) <(echo 2) /dev/stdin <<< 3", stdout: "[1,2,3]\n" },
  { script: "jq -nc --slurpfile a <(seq 3) '$a'", stdout: "[1,2,3]\n" },
  {
    script: "for v in true false null; do jq -e . <<< $v; echo $?; done; jq -e empty <<< 1",
    stdout: "true\n0\nfalse\n1\nnull\n1\n",
    status: 4,
  },
  { script: "seq 4 | jq -nc 'input, [inputs]'", stdout: "1\n[2,3,4]\n" },
  { script: "printf 'a\\nb' | jq -R .; printf 'a\\nb\\n' | jq -Rs .", stdout: '"a"\n"b"\n"a\\nb\\n"\n' },
  { script: "printf 'a\\xffb\\n' | jq -R .", stdout: '"a�b"\n' },
  {
    script: "echo '[1,[2]]' | jq -c --stream .; jq -n --seq 1 | od -An -c",
    stdout: "[[0],1]\n[[1,0],2]\n[[1,0]]\n[[1]]\n 036   1  \\n\n",
  },
  { script: "export A=1; B=2; C=3 jq -nc '[$ENV.A, env.B, env.C]'; jq -n env.C", stdout: '["1",null,"3"]\nnull\n' },
  { script: "seq 3 | while read -r n; do jq -n --arg n \"$n\" '$n'; done", stdout: '"1"\n"2"\n"3"\n' },
  { script: "seq 2 | { jq 'oops(' 2>/dev/null; echo $?; cat; }", stdout: "3\n1\n2\n" },
  {
    script: "echo '1 \"a\" 2' | jq '. + 1' 2>&1",
    stdout: 'jq: error (at <stdin>:1): string ("a") and number (1) cannot be added\n2\n3\n',
  },
  {
    script: "echo '{\"a\":1} {oops' | jq -c . 2>&1",
    stdout: 'jq: parse error: Invalid numeric literal at line 2, column 0\n{"a":1}\n',
    status: 5,
  },
  { script: "jq -n '\"bye\\n\" | halt_error(7)' 2>&1", stdout: "bye\n", status: 7 },
  { script: "jq -n '1 | debug | stderr' 2>&1", stdout: '["DEBUG:",1]\n11\n' },
  { script: "jq -n --nope 1", status: 2 },
  { script: "echo '{\"a\":1}' | jq", stdout: '{\n  "a": 1\n}\n' },
  { script: "jq --version; jq -n 'builtins | length'", stdout: "jq-1.8.2\n226\n" },
  {
    script:
      "jq -nc '{a:{b:1}} | [..], (.a.b = 2), (.a.b += 1), (.a.c //= 3), \"\\(.a)\", @base64, (label $x | 1, break $x)'",
    stdout:
      '[{"a":{"b":1}},{"b":1},1]\n{"a":{"b":2}}\n{"a":{"b":2}}\n{"a":{"b":1,"c":3}}\n"{\\"b\\":1}"\n"eyJhIjp7ImIiOjF9fQ=="\n1\n',
  },
  {
    script:
      "jq -nc '[{k:2,v:1},{k:1,v:2},{k:2,v:3},{k:null}] | sort_by(.k), group_by(.k), unique_by(.k), (.[0] | keys)'",
    stdout:
      '[{"k":null},{"k":1,"v":2},{"k":2,"v":1},{"k":2,"v":3}]\n[[{"k":null}],[{"k":1,"v":2}],[{"k":2,"v":1},{"k":2,"v":3}]]\n[{"k":null},{"k":1,"v":2},{"k":2,"v":1}]\n["k","v"]\n',
  },
  {
    script:
      'jq -nr \'"Ab-12" | test("ab"; "i"), gsub("(?<d>\\\\d)"; "<\\(.d)>"), ascii_downcase, ([splits("-")] | @csv)\'',
    stdout: 'true\nAb-<1><2>\nab-12\n"Ab","12"\n',
  },
  {
    script:
      "jq -nc '1709210096 | todate, gmtime, (gmtime | mktime), strftime(\"%a %e %b %j %Z\"), (todate | fromdate)'",
    stdout: '"2024-02-29T12:34:56Z"\n[2024,1,29,12,34,56,4,59]\n1709210096\n"Thu 29 Feb 060 GMT"\n1709210096\n',
  },
  {
    script: "TZ=America/New_York jq -nc '1720000000, 1700000000 | localtime, strflocaltime(\"%F %T %Z %z\")'",
    stdout:
      '[2024,6,3,5,46,40,3,184]\n"2024-07-03 05:46:40 EDT -0400"\n[2023,10,14,17,13,20,2,317]\n"2023-11-14 17:13:20 EST -0500"\n',
  },
  {
    script: 'jq -nc \'"5 mar 2024 7:08 PM +02:00" | strptime("%d %b %Y %I:%M %p %z")\'',
    stdout: "[2024,2,5,19,8,0,2,64]\n",
  },
  {
    script: 'jq -nc \'("2024-060" | strptime("%Y-%j")), ("12/31/99" | strptime("%D")), ("86400" | strptime("%s"))\'',
    stdout: "[2024,1,29,0,0,0,4,59]\n[1999,11,31,0,0,0,5,364]\n[1970,0,2,0,0,0,5,1]\n",
  },
  { script: "jq -n '\"2024-01-02T03:04:05.678Z\" | fromdate'", status: 5 },
  {
    script: 'for i in 1 2 3; do echo "{\\"n\\":$i}"; sleep 0.01; done | jq -c \'[.n, input_line_number]\'',
    stdout: "[1,1]\n[2,2]\n[3,3]\n",
  },
  {
    script: "{ printf '{\"a\":'; sleep 0.01; printf '1}\\n\"x\"\\n'; sleep 0.01; echo '{\"a\":2}'; } | jq .a",
    stdout: "1\n2\n",
  },
  { script: "{ echo 1; sleep 0.01; echo 2; } | jq -c -n '[inputs]'", stdout: "[1,2]\n" },
  { script: "jq -n 'repeat(1)' | head -1; yes 1 | jq . | head -1; yes 2 | jq -n 'first(inputs)'", stdout: "1\n1\n2\n" },
  {
    script: "seq 200000 | jq -c '{n: ., s: \"é😀\"}' | jq -sc '[length, (map(.n) | add), (map(.s) | unique)]'",
    stdout: '[200000,20000100000,["é😀"]]\n',
  },
  { script: "jq -nr '\"é😀\" * 500000' | md5sum", stdout: "4cba40f3a47e64754fec6d2c4f06cd94  -\n" },
  {
    script: "seq 100000 > a; echo '\"x\"' > b; jq '. + 1' a b 2>&1 >/dev/null",
    stdout: 'jq: error (at b:1): string ("x") and number (1) cannot be added\n',
    status: 5,
  },
  { script: 'jq -n \'"first", ([range(1e6)] | length), "last"\'', stdout: '"first"\n1000000\n"last"\n' },
  { script: "jq -n 'reduce range(9000) as $i (0; [.]) | tojson | fromjson | flatten | length'", stdout: "1\n" },
  { script: "jq -nr '1700000000 | strftime(\"%B %-d %l:%M %P %^a %V\")'", stdout: "November 14 10:13 pm TUE 46\n" },
  { script: "jq . /etc/passwd", status: 2, stderr: /No such file/, differs: "no host files" },
  {
    script: "TZ=Nowhere/Land jq -n '0 | localtime'",
    status: 1,
    stderr: /unknown time zone/,
    differs: "glibc falls back to UTC",
  },
]);

testCases("syntax that calls a builtin without naming it", [
  ...[
    ["[..]", '[{"a":1},1]'],
    [".b = 2", '{"a":1,"b":2}'],
    [".b //= 2", '{"a":1,"b":2}'],
    [".a |= empty", "{}"],
    ['"\\(.a)"', '"1"'],
    [".a | @base64", '"MQ=="'],
    ["label $out | 1, break $out, 2", "1"],
    [". as [$a] ?// {$a} | $a", "1"],
  ].map(([filter, result]) => ({ script: `echo '{"a":1}' | jq -c '${filter}'`, stdout: `${result}\n` })),
  { script: "echo 'def f: map(. + 1);' > m.jq; jq -nc -L . 'include \"m\"; [1] | f'", stdout: "[2]\n" },
]);

testCases("a filter that runs again", [
  { script: "for i in 1 2; do echo '[1,2,3]' | jq -c 'map(_ * 2)'; done", status: 3, stderr: /_\/0 is not defined/ },
  {
    script: "for i in 1 2 3; do jq -nc --arg a $i --argjson b \"[$i]\" 'def f: $b + [$a]; [f, $ARGS]' --args $i; done",
    stdout: [1, 2, 3].map((i) => `[[${i},"${i}"],{"positional":["${i}"],"named":{"a":"${i}","b":[${i}]}}]\n`).join(""),
  },
  {
    script: 'f=\'[$a, $b]\'; jq -nc --arg a 1 --arg b 2 "$f"; jq -nc --arg b 1 --arg a 2 "$f"; jq -n --arg a 1 "$f"',
    stdout: '["1","2"]\n["2","1"]\n',
    status: 3,
  },
  { script: "for i in 1 2 1; do X=$i jq -nj '$ENV.X, env.X'; done", stdout: "112211" },
  { script: "echo 1 > a; echo 2 > b; for f in a b; do jq -j 'input_filename, .' $f; done", stdout: "a1b2" },
  {
    script: "for i in 1 2; do echo $i > f; jq -nj --slurpfile s f --rawfile r f '$s[0], $r'; done",
    stdout: "11\n22\n",
  },
  { script: "for i in 1 2; do echo $i > p; jq -nf p; done", stdout: "1\n2\n" },
  { script: 'for i in 1 2; do echo "def f: $i;" > m.jq; jq -n -L . \'include "m"; f\'; done', stdout: "1\n2\n" },
  {
    script:
      "export HOME=$PWD; n() { jq -n '[5] | add'; }; n; echo 'def add: 6;' > .jq; n; echo 'def add: 7;' > .jq; n; rm .jq; n",
    stdout: "5\n6\n7\n5\n",
  },
  { script: "JQ_COLORS='1;31' jq -nC null; jq -nC null", stdout: "\x1b[1;31mnull\x1b[0m\n\x1b[0;90mnull\x1b[0m\n" },
  { script: "for i in 1 2; do jq -nc '[1] as $a | $a | .[0] += 1'; done", stdout: "[2]\n[2]\n" },
  { script: "jq -nc '[range(7) | [., nan]] | sort_by(.[1]) | map(.[0])'", stdout: "[0,1,2,3,4,5,6]\n" },
]);

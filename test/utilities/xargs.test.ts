import { testCases } from "../support/cases.js";

testCases("xargs", [
  { script: "printf 'a b\\n  c\\td\\n\\n' | xargs; seq 5 | xargs -n2 echo x", stdout: "a b c d\nx 1 2\nx 3 4\nx 5\n" },
  {
    script: "printf '%s\\n' \"'a b' \\\"c d\\\" e\\\\ f '' g\\\"h\\\"'i'\" | xargs printf '[%s]\\n'",
    stdout: "[a b]\n[c d]\n[e f]\n[]\n[ghi]\n",
  },
  {
    script: 'printf "a b\\nit\'s\\nc\\n" | xargs -n1; echo $?; printf "a it\'s" | xargs; echo $?',
    stdout: "a\nb\n1\na\n1\n",
  },
  {
    script: "printf 'a b\\nc \\nd\\n\\ne\\n' | xargs -L1 echo; seq 5 | xargs -L2",
    stdout: "a b\nc d\ne\n1 2\n3 4\n5\n",
  },
  {
    script: "printf '  a b  \\n\\n\"c\"  d\\n' | xargs -I{} echo '[{}]' {}{}",
    stdout: "[a b  ] a b  a b  \n[c  d] c  dc  d\n",
  },
  {
    script:
      "printf '%s\\n' '$&' '{\"a\":1}' | xargs -I% echo %; echo x | xargs -i echo {}; echo a b | xargs -I{} -n1 echo {}.",
    stdout: "$&\n{a:1}\nx\na b.\n",
  },
  {
    script:
      "printf 'a b\\0\\0c\"\\0' | xargs -0 printf '[%s]'; printf 'a,b\\n' | xargs -d, printf '[%s]'; printf \"it's\\n x\\n\" | xargs -d '\\n' -I{} echo '<{}>'",
    stdout: "[a b][][c\"][a][b\n]<it's>\n< x>\n",
  },
  {
    script: "xargs echo ran < /dev/null; xargs -r echo no < /dev/null; echo ' ' | xargs -I{} echo no",
    stdout: "ran\n",
  },
  {
    script: "echo a b | xargs -t -n1 echo 2>&1; echo \"'a b'\" | xargs -t true 2>&1",
    stdout: "echo a\na\necho b\nb\ntrue 'a b'\n",
  },
  {
    script: "seq 2 > f; echo in | xargs -a f -n1 sh -c 'echo $0; cat'; seq 2 | xargs -n1 sh -c 'cat; echo $0'",
    stdout: "1\nin\n2\n1\n2\n",
  },
  { script: "seq 3 | xargs -n1 sh -c 'echo $0; [ $0 != 2 ]'", stdout: "1\n2\n3\n", status: 123 },
  { script: "seq 3 | xargs -n1 sh -c 'echo $0; exit 255'", stdout: "1\n", status: 124 },
  { script: "seq 2 | xargs -n1 sh -c 'echo $0; exit 127'", stdout: "1\n2\n", status: 123 },
  { script: "seq 2 | xargs -n1 no-such-command", status: 127 },
  { script: "touch f; echo a | xargs ./f", status: 126 },
  {
    script: "yes | xargs -n1 echo | head -1; yes | xargs | head -c 4; yes | xargs -P4 -I{} echo {} | head -1",
    stdout: "y\ny y y\n",
  },
  {
    script: "seq 100000 | xargs | wc -l; seq 30000 | xargs sh -c 'echo $#' _; seq 9 | xargs -s 12",
    stdout: "5\n23693\n6307\n1 2 3\n4 5 6\n7 8 9\n",
  },
  {
    script:
      "printf 'a\\nb\\n' | xargs -P2 -I{} sh -c 'touch {}; until [ -e a ] && [ -e b ]; do sleep 0.01; done; echo met'",
    stdout: "met\nmet\n",
  },
  { script: "seq 6 | xargs -P0 -n1 echo | sort", stdout: "1\n2\n3\n4\n5\n6\n" },
  {
    script: 'f() { echo "<$1>"; }; export -f f; seq 2 | xargs -I{} bash -c \'f "$1"\' _ {}; echo 1 | xargs f',
    stdout: "<1>\n<2>\n",
    status: 127,
  },
  {
    script: "echo a STOP b | xargs -E STOP; echo a | xargs -n0; echo $?; echo a | xargs -a nope",
    stdout: "a\n1\n",
    status: 1,
  },
  { script: "printf 'a\\r\\nb\\r\\n' | xargs printf '[%s]'", stdout: "[a\r][b\r]" },
  { script: 'echo "it\'s" | xargs', status: 1, stderr: /unmatched single quote\n.*-d/ },
]);

import { testCases } from "../support/cases.js";

testCases("grep: selecting lines", [
  { script: "printf 'ab\\nAB\\ncd\\n' | grep -i ab", stdout: "ab\nAB\n" },
  { script: "printf 'a\\nb\\nc' | grep -v b", stdout: "a\nc\n" },
  { script: "printf 'a\\nb\\n' | grep c", status: 1 },
  { script: "printf 'a\\n\\nb\\n' | grep -c ''", stdout: "3\n" },
  { script: "printf 'a\\n\\nb\\n' | grep -n '^$'", stdout: "2:\n" },
  { script: "printf 'a\\r\\nb\\n' | grep -c 'a$'", stdout: "0\n", status: 1 },
  { script: "printf 'foo_bar\\nfoo-bar\\nfooé\\nfoofoo foo\\n' | grep -w foo", stdout: "foo-bar\nfoofoo foo\n" },
  { script: "printf 'a\\nab\\nb\\n' | grep -x -e a -e b", stdout: "a\nb\n" },
  { script: "printf 'a.c\\nabc\\n' | fgrep a.c", stdout: "a.c\n" },
  { script: "printf 'a|b\\nb\\n' | grep 'a|b'; printf 'a\\nc\\n' | egrep 'a|b'", stdout: "a|b\na\n" },
  { script: "printf 'a\\nb\\nc\\n' | grep $'a\\nc'", stdout: "a\nc\n" },
  { script: "printf -- '-v\\nx\\n' | grep -- -v", stdout: "-v\n" },
  { script: "printf 'aa\\nbb\\nab\\n' | grep -e '\\(a\\)\\1' -e '\\(b\\)\\1'", stdout: "aa\nbb\n" },
  { script: "echo 'École' | grep -i 'éCOLE'", stdout: "École\n" },
  { script: "echo 'a{b} (c) *d' | grep -oE -e 'a{b}' -e 'c)' -e '*d'", stdout: "a{b}\nc)\nd\n" },
  { script: ": > none; echo a | grep -f none; echo $?; echo a | grep -vf none", stdout: "1\na\n" },
  { script: "printf 'x\\n\\n' > list; printf 'a\\nb\\n' | grep -cFf list", stdout: "2\n" },
  { script: "seq 1 2 999 > odd; seq 1000 | grep -vxFf odd | tail -n 2", stdout: "998\n1000\n" },
  { script: "seq 100 400 > ids; echo 'a150 1000 250' | grep -owf ids", stdout: "250\n" },
  { script: "echo a1d | grep -oE '\\d'", stdout: "d\n", stderr: /use \[0-9\]/ },
]);

testCases("grep: printing matches", [
  { script: "echo abcd | grep -oE 'ab|abcd'", stdout: "abcd\n" },
  { script: "echo 'a1 b22' | grep -ob '[0-9]*'", stdout: "1:1\n4:22\n" },
  { script: "echo 'é é' | grep -ob é", stdout: "0:é\n3:é\n" },
  { script: "echo aaa | grep -o '^a'", stdout: "a\n" },
  { script: "echo b | grep -o 'a*'" },
  { script: "echo 'a a' | grep -oc a", stdout: "1\n" },
  { script: "printf 'a\\nb\\n' | grep -ov a" },
  { script: "echo 'id=7 id=42' | grep -oP 'id=\\K\\d+'", stdout: "7\n42\n" },
  { script: 'echo \'{"a": "x", "b": "y"}\' | grep -oP \'(?<=": ").*?(?=")\'', stdout: "x\ny\n" },
  { script: "echo ab | grep -oP '(x\\K|a\\K)b'", stdout: "b\n" },
  { script: "printf 'a\\nb\\nc\\n' | grep -Pzo '(?s)a.*b' | tr '\\0' @", stdout: "a\nb@" },
  { script: "printf 'a\\nb\\nc\\n' | grep -Pzo '(?m)^b$' | tr '\\0' @", stdout: "b@" },
  { script: "printf 'a\\nb\\nc\\n' | grep -zo '^b' | tr '\\0' @" },
  {
    script: "echo 'a b' | grep --color=always -nH b",
    stdout:
      "\u001b[35m\u001b[K(standard input)\u001b[m\u001b[K\u001b[36m\u001b[K:\u001b[m\u001b[K\u001b[32m\u001b[K1\u001b[m\u001b[K\u001b[36m\u001b[K:\u001b[m\u001b[Ka \u001b[01;31m\u001b[Kb\u001b[m\u001b[K\n",
  },
  { script: "echo 'a b' | grep --color=auto --line-buffered b", stdout: "a b\n" },
  {
    script: "printf 'a\\r\\nb\\001\\n' | grep -zoP 'a\\R\\N\\ca' | od -An -c",
    stdout: "   a  \\r  \\n   b 001  \\0\n",
  },
]);

testCases("grep: context and counts", [
  { script: "seq 9 | grep -n -C1 -e 2 -e 7", stdout: "1-1\n2:2\n3-3\n--\n6-6\n7:7\n8-8\n" },
  { script: "seq 9 | grep -1 -e 2 -e 5", stdout: "1\n2\n3\n4\n5\n6\n" },
  { script: "seq 9 | grep -A0 '[24]'", stdout: "2\n--\n4\n" },
  { script: "seq 9 | grep -B2 --no-group-separator '[49]'", stdout: "2\n3\n4\n7\n8\n9\n" },
  { script: "seq 9 | grep -A1 --group-separator=== '[27]'", stdout: "2\n3\n==\n7\n8\n" },
  { script: "seq 5 | grep -v -A1 '[2-4]'", stdout: "1\n2\n--\n5\n" },
  { script: "seq 5 | grep -o -C1 '[15]'", stdout: "1\n--\n5\n" },
  { script: "printf 'a\\nb\\nb\\nc\\n' | grep -m1 -A2 -n b", stdout: "2:b\n3-b\n4-c\n" },
  {
    script: "seq 30000 | grep -n -B2 -A1 '^1277[45]$'",
    stdout: "12772-12772\n12773-12773\n12774:12774\n12775:12775\n12776-12776\n",
  },
  { script: "yes | grep -m2 y", stdout: "y\ny\n" },
  { script: "yes | grep y | head -n 1", stdout: "y\n" },
  { script: "seq 5 | grep -c -m2 .", stdout: "2\n" },
  { script: "seq 5 | grep -m0 .", status: 1 },
  { script: "seq 4 > f; { grep -m1 2; cat; } < f", stdout: "2\n3\n4\n" },
]);

testCases("grep: files", [
  {
    script: "echo a > f; echo b > g; grep a f g; grep -h a f g; grep -H a f; grep -c a f g",
    stdout: "f:a\na\nf:a\nf:1\ng:0\n",
  },
  { script: "echo a > f; echo b > g; grep -l a f g; grep -L a f g; grep -lZ a f g | tr '\\0' @", stdout: "f\ng\nf@" },
  { script: "seq 3 > f; seq 3 > g; grep -A1 2 f g", stdout: "f:2\nf-3\n--\ng:2\ng-3\n" },
  { script: "echo a > f; grep a f missing", stdout: "f:a\n", status: 2 },
  { script: "echo a > f; grep -q a missing f" },
  { script: "grep -s a missing", status: 2 },
  { script: "mkdir d; grep a d", status: 2 },
  { script: "echo a | grep -H --label=in a -", stdout: "in:a\n" },
  {
    script: "mkdir -p d/e; echo a > d/e/f; grep -r a; grep -r a .; grep -r a d/; grep -r a d/e/f",
    stdout: "d/e/f:a\n./d/e/f:a\nd/e/f:a\na\n",
  },
  {
    script:
      "mkdir -p d/skip; for f in d/a.js d/b.md d/skip/c.js; do echo x > $f; done; grep -rl x --include='*.js' --exclude-dir=skip d",
    stdout: "d/a.js\n",
  },
  {
    script: "mkdir d; echo x > d/a.js; echo x > d/b.md; grep -r x --exclude='*.js' d; grep x --include='*.js' d/*",
    stdout: "d/b.md:x\nd/a.js:x\n",
  },
  { script: "mkdir d e; echo x > e/f; ln -s ../e d/link; grep -r x d; grep -R x d", stdout: "d/link/f:x\n" },
  { script: "echo a > f; grep a f >> f; echo $?; cat f", stdout: "2\na\n" },
]);

testCases("grep: binary data", [
  { script: "printf 'a\\0b\\n' | grep a", stderr: /binary file matches/ },
  { script: "printf 'a\\0b\\n' | grep -a a | tr '\\0' @", stdout: "a@b\n" },
  { script: "printf 'a\\0b\\n' | grep -I a", status: 1 },
  { script: "printf 'a\\0a\\n' | grep -c a", stdout: "2\n" },
  { script: "printf 'a\\n\\xff a\\nb a\\n' | grep a", stdout: "a\nb a\n" },
  { script: "printf 'a\\0b\\0' | grep -z b | tr '\\0' @", stdout: "b@" },
]);

testCases("grep: faults", [
  { script: "grep", status: 2 },
  { script: "echo a | grep -E '(a'", status: 2, stderr: /Unmatched \(/ },
  { script: "echo a | grep '[:alpha:]'", status: 2 },
  { script: "echo a | grep -E -F a", status: 2 },
  { script: "echo a | grep -A x a", status: 2 },
  { script: "echo a | grep --nonsense a", status: 2, stderr: /unsupported option/ },
  { script: "grep -f missing", status: 2 },
]);

testCases("grep: limits", [
  { script: "printf 'a%.0s' {1..80} | grep -cE '(a*)*b|c'", stdout: "0\n", status: 1 },
  { script: "seq 100000 > list; echo 99999 | grep -xFf list", stdout: "99999\n" },
  { script: "seq -f 'a%g.b' 3000 > list; printf 'a2999xb\\nab\\n' | grep -f list", stdout: "a2999xb\n" },
]);

testCases("grep in the C locale", [
  { script: "printf 'é%9000000s' | LC_ALL=C grep -c x", status: 2, stderr: /8 MiB/, differs: "a limit" },
  { script: "printf 'café\\nx\\n' | LC_ALL=C grep -nP '[\\x80-\\xFF]'", stdout: "1:café\n" },
  { script: "printf 'café\\nx\\n' | LC_ALL=C grep '[^[:print:]]' | rev", stdout: "éfac\n" },
  {
    script: "echo 'é é' | LC_ALL=C grep -bo é; printf 'a\\xff\\n' | LC_ALL=C grep a | od -An -tx1",
    stdout: "0:é\n3:é\n 61 ff 0a\n",
  },
  { script: "echo x > 'a(1).txt'; echo x > b.txt; grep -r --include='*(1).txt' x .", stdout: "./a(1).txt:x\n" },
]);

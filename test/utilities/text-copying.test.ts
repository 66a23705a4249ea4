import { testCases } from "../support/cases.js";

testCases("cat", [
  { script: "printf a > f; printf 'b\\n' > g; echo c | cat f - g", stdout: "ac\nb\n" },
  { script: "printf 'a\\n\\n\\n\\nb' | cat -sn", stdout: "     1\ta\n     2\t\n     3\tb" },
  { script: "printf 'a\\n\\nb\\n' | cat -b", stdout: "     1\ta\n\n     2\tb\n" },
  { script: "printf 'a\\t\\001é\\r\\n' | cat -A", stdout: "a^I^AM-CM-)^M$\n" },
  { script: "printf 'a\\r\\n' | cat -E", stdout: "a^M$\n" },
  { script: "echo a > f; cat nope f 2>&1", stdout: "cat: nope: No such file or directory\na\n", status: 1 },
  { script: "mkdir d; cat d", status: 1 },
  { script: "echo a > f; cat f >> f; echo $?; cat f", stdout: "1\na\n" },
  { script: "printf '\\377\\0\\303' | cat | od -An -tx1", stdout: " ff 00 c3\n" },
]);

testCases("head", [
  { script: "seq 12 | head | tail -1", stdout: "10\n" },
  { script: "seq 5 | head -2", stdout: "1\n2\n" },
  { script: "printf 'a\\nb\\nc' | head -n -1", stdout: "a\nb\n" },
  { script: "printf 'a\\nb' | head -n 5", stdout: "a\nb" },
  { script: "printf 'é' | head -c 1 | od -An -tx1", stdout: " c3\n" },
  { script: "printf abcdef | head -c -2", stdout: "abcd" },
  { script: "echo abc | head -2c", stdout: "ab" },
  { script: "yes | head -c 1K | wc -c", stdout: "1024\n" },
  { script: "seq 3 > f; { head -1; echo -; cat; } < f", stdout: "1\n-\n2\n3\n" },
  {
    script: "seq 2 > f; head -n 1 f nope f 2>&1",
    stdout: "==> f <==\n1\nhead: cannot open 'nope' for reading: No such file or directory\n\n==> f <==\n1\n",
    status: 1,
  },
  { script: "seq 2 > f; head -qn 1 f f", stdout: "1\n1\n" },
  { script: "printf 'a\\0b\\0' | head -z -n 1 | tr '\\0' :", stdout: "a:" },
  { script: "seq 100000 | head -n -99998", stdout: "1\n2\n" },
  { script: "head -n x", status: 1 },
  { script: "printf 'h\\nb\\na\\n' | { head -1; sort; }", stdout: "h\n" },
  { script: "printf abc | { head -c1; echo; cat; }", stdout: "a\nbc" },
]);

testCases("tail", [
  { script: "seq 12 | tail | head -1", stdout: "3\n" },
  { script: "seq 5 | tail -2", stdout: "4\n5\n" },
  { script: "seq 3 | tail +2", stdout: "2\n3\n" },
  { script: "printf 'a\\nb\\nc' | tail -n 2", stdout: "b\nc" },
  { script: "seq 2 | tail -n +0", stdout: "1\n2\n" },
  { script: "seq 2 | tail -n 0" },
  { script: "printf abcdef | tail -c +5", stdout: "ef" },
  { script: "printf 'aé' | tail -c 1 | od -An -tx1", stdout: " a9\n" },
  { script: "seq 100000 | tail -n 50000 | head -1", stdout: "50001\n" },
  { script: "echo a | tail -v", stdout: "==> standard input <==\na\n" },
  { script: "yes | tail -n +5 | head -1", stdout: "y\n" },
  {
    script: "echo a > f; tail -f f",
    status: 1,
    stderr: /-f \(--follow\) is not supported/,
    differs: "tail -f is refused",
  },
]);

testCases("wc", [
  { script: "echo 'a b' | wc", stdout: "      1       2       4\n" },
  { script: "echo 'a b' > f; wc < f; wc f; wc -l f", stdout: "1 2 4\n1 2 4 f\n1 f\n" },
  { script: "seq 100 > f; echo a > g; wc -l f g", stdout: "100 f\n  1 g\n101 total\n" },
  { script: "printf 'a\\nb' | wc -l", stdout: "1\n" },
  { script: "printf 'é日🎉\\377' | wc -mc", stdout: "      3      10\n" },
  { script: "printf 'a\\t日本\\n' | wc -L", stdout: "12\n" },
  { script: "printf 'a\\302\\240b \\001 c' | wc -w", stdout: "3\n" },
  { script: "{ printf '\\303'; sleep 0.01; printf '\\251'; } | wc -m", stdout: "1\n" },
  { script: "echo a > f; wc -c nope f", stdout: "2 f\n2 total\n", status: 1 },
]);

testCases("tee", [
  { script: "echo a | tee f g; echo b | tee -a f > /dev/null; cat f g", stdout: "a\na\nb\na\n" },
  { script: "echo a | tee no/such f; echo $?; cat f", stdout: "a\n1\na\n" },
  { script: "seq 100000 | tee -p f | head -1; wc -l < f", stdout: "1\n100000\n" },
]);

testCases("yes", [
  { script: "yes | head -2", stdout: "y\ny\n" },
  { script: 'yes a b | head -1; echo "${PIPESTATUS[0]}"', stdout: "a b\n141\n" },
]);

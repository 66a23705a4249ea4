import { testCases } from "../support/cases.js";

testCases("cut", [
  { script: "printf 'a,b,c\\nnone\\n,x' | cut -d, -f3,1", stdout: "a,c\nnone\n\n" },
  { script: "printf 'a,b\\nnone\\n' | cut -sd, -f2", stdout: "b\n" },
  { script: "echo a,b,c | cut -d, -f2 --complement --output-delimiter=' | '", stdout: "a | c\n" },
  { script: "echo héllo | cut -c1-3", stdout: "hé\n" },
  { script: "echo abcdef | cut -c-2,2-3,5- --output-delimiter=:", stdout: "abc:ef\n" },
  { script: "printf 'a\\tb\\n' | cut -f1-9999999999", stdout: "a\tb\n" },
  { script: "seq -s, 100000 | cut -d, -f2,99999-", stdout: "2,99999,100000\n" },
  { script: "seq 3 | cut -d $'\\n' -f2-; echo a | cut -d $'\\n' -f2", stdout: "2\n3\n\n" },
  { script: "echo a | cut -f0", status: 1 },
  { script: "echo a | cut -d ab -f1", status: 1 },
  { script: "echo a | cut", status: 1 },
]);

testCases("tr", [
  { script: "echo 'abc é' | tr a-z A-Z", stdout: "ABC é\n" },
  { script: "echo aBc | tr '[:upper:][:lower:]' '[:lower:][:upper:]'", stdout: "AbC\n" },
  { script: "echo 'a,  b!' | tr -cs '[:alpha:]' '\\n'", stdout: "a\nb\n" },
  { script: "printf 'a\\r\\n' | tr -d '\\r'", stdout: "a\n" },
  { script: "echo é | tr é e", stdout: "ee\n" },
  { script: "echo abcd | tr a-d '[x*2]y'", stdout: "xxyy\n" },
  { script: "echo abcd | tr a-d 'x[-*]y'", stdout: "x--y\n" },
  { script: "echo abc | tr -t abc x", stdout: "xbc\n" },
  { script: "echo aabbcc | tr -ds a b", stdout: "bcc\n" },
  { script: "echo a+/ | tr '+/' '-_'", stdout: "a-_\n" },
  { script: "echo a | tr z-a x", status: 1 },
  { script: "echo a | tr a", status: 1 },
  { script: "echo a | tr a ''", status: 1 },
]);

testCases("paste", [
  { script: "seq 3 | paste -sd,", stdout: "1,2,3\n" },
  { script: "seq 5 | paste - -", stdout: "1\t2\n3\t4\n5\t\n" },
  { script: "seq 2 > f; printf a | paste -d: f -", stdout: "1:a\n2:\n" },
  { script: "seq 4 | paste -sd '\\0\\n'", stdout: "12\n34\n" },
  { script: "yes | paste - - | head -1", stdout: "y\ty\n" },
  { script: "paste -s /dev/null", stdout: "\n" },
]);

testCases("nl", [
  { script: "printf 'a\\n\\nb' | nl", stdout: "     1\ta\n       \n     2\tb\n" },
  { script: "printf 'a\\n\\n' | nl -ba -w2 -s'. ' -v0 -i5 -nrz", stdout: "00. a\n05. \n" },
  { script: "printf 'ab\\nb\\n' | nl -b 'p^b' -nln", stdout: "       ab\n1     \tb\n" },
  { script: "printf 'a\\n\\\\:\\\\:\\nb\\n' | nl", stdout: "     1\ta\n\n     1\tb\n" },
]);

testCases("tac", [
  { script: "printf 'a\\nb\\nc' | tac", stdout: "cb\na\n" },
  { script: "printf 'a::b::' | tac -s ::", stdout: "b::a::" },
  { script: "printf ',a,b' | tac -bs,", stdout: ",b,a" },
]);

testCases("rev", [
  { script: "printf 'aé🎉\\n\\nbc' | rev", stdout: "🎉éa\n\ncb" },
  { script: "{ seq -s '' 100000; echo ab; } | rev | cut -c1-7", stdout: "0000019\nba\n" },
]);

testCases("split", [
  { script: "seq 5 | split -l2; head x*", stdout: "==> xaa <==\n1\n2\n\n==> xab <==\n3\n4\n\n==> xac <==\n5\n" },
  {
    script: "printf abcde | split -b2 -d --additional-suffix=.txt - p; echo p*; cat p02.txt",
    stdout: "p00.txt p01.txt p02.txt\ne",
  },
  { script: "seq 10 > f; split -n l/3 f; wc -l x*", stdout: " 4 xaa\n 3 xab\n 3 xac\n10 total\n" },
  { script: "seq 5 > f; split -n r/2/2 f", stdout: "2\n4\n" },
  { script: "seq 8 11 | split -C5; head x*", stdout: "==> xaa <==\n8\n9\n\n==> xab <==\n10\n\n==> xac <==\n11\n" },
  { script: "seq 3 | split -l2 --filter='echo $FILE; paste -sd,'", stdout: "xaa\n1,2\nxab\n3\n" },
  { script: "seq 3 | split -l1 --filter='cat; exit 3'", stdout: "1\n", status: 3 },
  { script: "seq 92 | split -l1 -d; echo x9*", stdout: "x9000 x9001\n" },
  { script: "seq 11 | split -l1 -d -a1", status: 1 },
]);

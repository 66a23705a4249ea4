import { testCases } from "../support/cases.js";

testCases("sed: substitution", [
  { script: "echo aaa | sed 's/a/b/; s/a/c/2'", stdout: "bac\n" },
  { script: "echo aaaa | sed 's/a/b/2g'", stdout: "abbb\n" },
  { script: "echo baaac | sed 's/a*/x/g'", stdout: "xbxcx\n" },
  { script: "echo abc | sed 's/b/[&\\&$&$1]/g'", stdout: "a[b&$b$1]c\n" },
  { script: "echo abcd | sed -E 's/ab|abcd/X/'", stdout: "X\n" },
  { script: "echo 'john smith' | sed -E 's/(\\w+) (\\w+)/\\U\\2\\E, \\u\\1/'", stdout: "SMITH, John\n" },
  { script: "echo 'HELLO WORLD ß' | sed 's/.*/\\L\\u&/; s/ß/\\U&/'", stdout: "Hello world ß\n" },
  { script: "echo 'a b' | sed -E 's/(x)?(b)/\\u\\1\\2/'", stdout: "a B\n" },
  { script: "echo a,b | sed 's/,/\\n/; s/\\n/\\t/'", stdout: "a\tb\n" },
  { script: "echo a | sed 's/a/\\x26\\d065\\o102\\xc3\\xa9/'", stdout: "&ABé\n" },
  { script: "echo 'a/b|c' | sed 's/[/]/-/; s|b\\|c|X|'", stdout: "a-X\n" },
  { script: "echo aA | sed 's/a/x/gI'", stdout: "xx\n" },
  { script: "printf 'a\\nb\\n' | sed 'N; s/^/>/Mg; s/a.b/x/M'", stdout: ">a\n>b\n" },
  { script: "echo abc | sed -n '/b/s//X/p'", stdout: "aXc\n" },
  { script: "echo a | sed 's/a/a/g; t; s/a/b/'", stdout: "a\n" },
  { script: "echo ab | sed -E 's/((a)|b)*/[\\2]/'", stdout: "[a]\n" },
  { script: "echo 1234567 | sed -E ':a; s/([0-9])([0-9]{3})($|,)/\\1,\\2\\3/; ta'", stdout: "1,234,567\n" },
  { script: "echo 'é😀c' | sed 'y/é😀/ab/; y/c/\\n/'", stdout: "ab\n\n" },
  { script: "echo a | sed $'s/a/x\\\\\\ny/'", stdout: "x\ny\n" },
  { script: "printf 'a\\r\\n' | sed 's/\\r$//'", stdout: "a\n" },
  { script: "printf '\\xef\\xbb\\xbfa\\n' | sed '1s/^\\xEF\\xBB\\xBF//'", stdout: "a\n" },
]);

testCases("sed: addresses", [
  { script: "seq 6 | sed -n '2p; 4,5p; $p'", stdout: "2\n4\n5\n6\n" },
  { script: "seq 6 | sed -n '0~3p; 1~5p'", stdout: "1\n3\n6\n6\n" },
  { script: "seq 6 | sed -n '/2/,+1p; 5,~2p'", stdout: "2\n3\n5\n6\n" },
  { script: "seq 3 | sed -n '0,/1/p; 1,/1/p'", stdout: "1\n1\n2\n3\n" },
  { script: "seq 4 | sed -n '3,1p'", stdout: "3\n" },
  { script: "seq 5 | sed '/2/,/4/{//!d}'", stdout: "1\n2\n4\n5\n" },
  { script: "seq 3 | sed '$!d'", stdout: "3\n" },
  { script: "printf 'A\\n/\\n' | sed -n '/a/Ip; \\,/,p'", stdout: "A\n/\n" },
  { script: "seq 30000 | sed -n '12774{N;N;p}; $='", stdout: "12774\n12775\n12776\n30000\n" },
]);

testCases("sed: commands", [
  { script: "seq 3 | sed -n '1!G; h; $p'", stdout: "3\n2\n1\n" },
  { script: "seq 3 | sed ':a; N; $!ba; s/\\n/,/g'", stdout: "1,2,3\n" },
  { script: "printf 'a\\na\\nb\\n' | sed '$!N; /^\\(.*\\)\\n\\1$/!P; D'", stdout: "a\nb\n" },
  { script: "seq 3 | sed 'N; s/\\n/-/'", stdout: "1-2\n3\n" },
  { script: "seq 3 | sed 'n; d'", stdout: "1\n3\n" },
  { script: "seq 2 | sed -e '1i\\  first' -e '$a last\\nline'", stdout: "  first\n1\n2\nlast\nline\n" },
  { script: "seq 2 | sed $'1a\\\\\\none\\\\\\n  two'", stdout: "1\none\n  two\n2\n" },
  { script: "seq 4 | sed '2,3c gone'", stdout: "1\ngone\n4\n" },
  { script: "seq 3 | sed -e '2{a after' -e 'd}'", stdout: "1\nafter\n3\n" },
  { script: "seq 3 | sed 2q5", stdout: "1\n2\n", status: 5 },
  { script: "seq 3 | sed 2Q", stdout: "1\n" },
  { script: "yes | sed 2q", stdout: "y\ny\n" },
  {
    script: "printf 'a\\té\\\\\\n' | sed -n 'l; l 5'",
    stdout: "a\\t\\303\\251\\\\$\na\\t\\\n\\303\\\n\\251\\\n\\\\$\n",
  },
  { script: "echo a | sed '=; F; z'", stdout: "1\n-\n\n" },
  { script: "printf '#n\\n# note\\n2p # two\\n' > script; seq 3 | sed -f script", stdout: "2\n" },
  {
    script: "echo 'echo hi' | sed e; echo a | sed 'e echo before'; echo x | sed 's/x/echo run/e'",
    stdout: "hi\nbefore\na\nrun\n",
  },
  { script: "seq 2 | sed -e '1{b end}' -e 's/^/x/' -e ':end'", stdout: "1\nx2\n" },
]);

testCases("sed: line ends", [
  { script: "printf a | sed p", stdout: "a\na" },
  { script: "printf a | sed '$a\\'", stdout: "a\n" },
  { script: "printf 'a\\nb' | sed -n '1!G; h; $p'", stdout: "b\na\n" },
  { script: "printf a | sed x", stdout: "\n" },
  { script: "printf a | sed q", stdout: "a\n" },
  { script: "printf a > f; sed '' f f", stdout: "a\na" },
  { script: "printf 'a\\nb\\n' | sed -z 's/\\n/,/g'", stdout: "a,b," },
  { script: "printf 'a\\0b\\0' | sed -z 's/^/>/' | tr '\\0' @", stdout: ">a@>b@" },
]);

testCases("sed: files", [
  { script: "seq 2 > f; seq 3 4 > g; sed -n '1p; $p' f g; sed -sn '1p; $p' f g", stdout: "1\n4\n1\n2\n3\n4\n" },
  { script: "seq 2 > f; : > empty; sed -n '$p' f empty", stdout: "2\n" },
  { script: "seq 2 > f; seq 2 > g; sed -i 1d f g; cat f g", stdout: "2\n2\n" },
  { script: "echo a > f; sed -i.bak s/a/b/ f; sed -i'old_*' s/b/c/ f; cat f f.bak old_f", stdout: "c\na\nb\n" },
  { script: "seq 3 > f; chmod 755 f; sed -i 2q f; cat f; stat -c %a f", stdout: "1\n2\n755\n" },
  {
    script: "echo a > f; ln -s f l; sed -i s/a/b/ l; cat f l; ln -s f m; sed -i --follow-symlinks s/a/c/ m; cat f",
    stdout: "a\nb\nc\n",
  },
  { script: "echo a > f; sed -i '' s/a/b/ f; echo $?; cat f", stdout: "2\na\n", stderr: /no separate suffix/ },
  { script: "echo a > f; sed p missing f", stdout: "a\na\n", status: 2 },
  { script: "seq 3 | sed -n -e '2w out' -e 's/3/x/w out'; cat out", stdout: "2\nx\n" },
  { script: "echo x > f; seq 2 | sed -e '1r f' -e '2r missing'; seq 2 | sed '0r f'", stdout: "1\nx\n2\nx\n1\n2\n" },
  { script: "printf 'a\\nb\\n' > f; seq 3 | sed 'R f'", stdout: "1\na\n2\nb\n3\n" },
  { script: "seq 3 > f; { sed 1q; cat; } < f", stdout: "1\n2\n3\n" },
]);

testCases("sed: faults", [
  { script: "echo a | sed 's/a/b'", status: 1 },
  { script: "echo a | sed 's/a/b/c/'", status: 1, stderr: /choose another/ },
  { script: "echo a | sed 's/(a)/\\1/'", status: 1, stderr: /Add -E/ },
  { script: "echo a | sed -E 's/(?:a)/b/'", status: 1, stderr: /grep -P/ },
  { script: "echo a | sed -E 's/{a}/b/'", status: 1 },
  { script: "echo a | sed 's//b/'", status: 1, stderr: /no previous/ },
  { script: "echo a | sed 'y/ab/c/'", status: 1 },
  { script: "echo a | sed '{p'", status: 1 },
  { script: "echo a | sed 'b nowhere'", status: 4 },
  { script: "echo a | sed 0p", status: 1 },
  { script: "echo a | sed k", status: 1 },
  { script: "echo a | sed -i p", status: 4 },
]);

testCases("sed: limits", [
  { script: "echo a | timeout 0.1 sed ':a; ba'", status: 124 },
  { script: "echo a | sed ':a; H; g; H; ba'", status: 125, stderr: /valueSize/, differs: "real sed fills the memory" },
  {
    script: "yes aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa | head -n 200 | sed -E 'H; s/(a*)*b/x/; $!d; x' | wc -l",
    stdout: "201\n",
  },
]);

testCases("sed in the C locale", [
  { script: "echo 'aé—b' | LC_ALL=C sed 's/[\\x80-\\xff]//g'", stdout: "ab\n" },
  {
    script: "printf '\\xef\\xbb\\xbfé è\\n' > f; LC_ALL=C sed -i '1s/^\\xEF\\xBB\\xBF//; s/é/ü/' f; rev f",
    stdout: "è ü\n",
  },
]);

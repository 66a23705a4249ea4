import { testCases } from "../support/cases.js";
import { log, sources } from "./fixtures.js";

testCases("rg", [
  {
    script: `${log}; rg ERROR a.log; rg -i error a.log -n; rg -c INFO a.log`,
    stdout:
      "2024-01-01 ERROR disk full id=7\n2:2024-01-01 ERROR disk full id=7\n6:2024-01-03 error net id=33 id=34\n3\n",
  },
  {
    script: `${log}; rg -o 'id=\\d+' a.log; rg -o 'id=(\\d+)' -r '$1' a.log`,
    stdout: "id=12\nid=7\nid=33\nid=34\n12\n7\n33\n34\n",
  },
  {
    script: `${log}; cat a.log | rg -v INFO; rg -q nope a.log; echo $?`,
    stdout: "2024-01-01 ERROR disk full id=7\n2024-01-02 WARN slow\n2024-01-03 error net id=33 id=34\n1\n",
  },
  {
    script: `${log}; rg -n -C1 'WARN|net' a.log; rg -A1 ERROR a.log`,
    stdout:
      "2-2024-01-01 ERROR disk full id=7\n3:2024-01-02 WARN slow\n4-2024-01-02 INFO ok\n5-2024-01-03 INFO ok\n6:2024-01-03 error net id=33 id=34\n2024-01-01 ERROR disk full id=7\n2024-01-02 WARN slow\n",
  },
  {
    script: `${log}; rg -w -e ok -e slow a.log; rg -F 'id=1' a.log; rg -m1 INFO a.log`,
    stdout:
      "2024-01-02 WARN slow\n2024-01-02 INFO ok\n2024-01-03 INFO ok\n2024-01-01 INFO start id=12\n2024-01-01 INFO start id=12\n",
  },
  {
    script: `${log}; rg --count-matches 'id=' a.log; rg -S error a.log; rg -S Error a.log`,
    stdout: "4\n2024-01-01 ERROR disk full id=7\n2024-01-03 error net id=33 id=34\n",
    status: 1,
  },
  {
    script: `${log}; rg '(?P<d>\\d{4})-(\\d\\d)' -r '\${2}/$d' a.log`,
    stdout:
      "01/2024-01 INFO start id=12\n01/2024-01 ERROR disk full id=7\n01/2024-02 WARN slow\n01/2024-02 INFO ok\n01/2024-03 INFO ok\n01/2024-03 error net id=33 id=34\n",
  },
  {
    script: `${log}; rg -U 'slow\\n.*ok' a.log; rg -Un 'full[\\s\\S]*?WARN' a.log`,
    stdout: "2024-01-02 WARN slow\n2024-01-02 INFO ok\n2:2024-01-01 ERROR disk full id=7\n3:2024-01-02 WARN slow\n",
  },
  {
    script: `${log}; rg --column id= a.log; rg --vimgrep 'id=3' a.log`,
    stdout:
      "1:23:2024-01-01 INFO start id=12\n2:28:2024-01-01 ERROR disk full id=7\n6:22:2024-01-03 error net id=33 id=34\na.log:6:22:2024-01-03 error net id=33 id=34\na.log:6:28:2024-01-03 error net id=33 id=34\n",
  },
  {
    script: `${log}; rg --passthru 'INFO' -r X a.log`,
    stdout:
      "2024-01-01 X start id=12\n2024-01-01 ERROR disk full id=7\n2024-01-02 WARN slow\n2024-01-02 X ok\n2024-01-03 X ok\n2024-01-03 error net id=33 id=34\n",
  },
  { script: `${log}; rg -P 'id=\\K\\d+(?= )' -o a.log; rg x nofile a.log; echo $?`, stdout: "33\n2\n" },
  {
    script: `${log}; rg -M 25 id a.log; rg -H -n --no-heading WARN a.log; rg '(' a.log; echo $?`,
    stdout:
      "[Omitted long matching line]\n[Omitted long matching line]\n[Omitted long matching line]\na.log:3:2024-01-02 WARN slow\n2\n",
  },
  {
    script: `${sources}; rg TODO | sort; rg -i todo -l . | sort`,
    stdout: "docs/r.md:TODO later\nsrc/app.py:    # TODO: fix\n./docs/r.md\n./src/app.py\n./src/lib/u.js\n",
  },
  {
    script: `${sources}; rg -n TODO src; rg -t py -c 'def|return'; rg -tjs function`,
    stdout: "src/app.py:3:    # TODO: fix\nsrc/app.py:2\nsrc/lib/u.js:export function café() {}\n",
  },
  {
    script: `${sources}; rg --files | sort; rg --files -g '*.py'; rg --files --hidden | sort`,
    stdout: "docs/r.md\nsrc/app.py\nsrc/lib/u.js\nsrc/app.py\n.hid/x\ndocs/r.md\nsrc/app.py\nsrc/lib/u.js\n",
  },
  {
    script: `${sources}; rg -i todo -g '!docs' --sort path; rg -i todo -g '*.{js,md}' --sort path; rg -i todo -g 'src/**/*.js'`,
    stdout:
      "src/app.py:    # TODO: fix\nsrc/lib/u.js:const a = 1; // todo\ndocs/r.md:TODO later\nsrc/lib/u.js:const a = 1; // todo\nsrc/lib/u.js:const a = 1; // todo\n",
  },
  {
    script: `${sources}; rg --heading -n -i todo --sort path; rg -i -B1 todo --sort path`,
    stdout:
      "docs/r.md\n2:TODO later\n\nsrc/app.py\n3:    # TODO: fix\n\nsrc/lib/u.js\n1:const a = 1; // todo\ndocs/r.md-# Title\ndocs/r.md:TODO later\n--\nsrc/app.py-def main():\nsrc/app.py:    # TODO: fix\n--\nsrc/lib/u.js:const a = 1; // todo\n",
  },
  {
    script: `${sources}; mkdir .git; echo lib/ > .gitignore; rg -il todo | sort; rg -il --no-ignore todo | sort; rg -uu -l TODO | sort`,
    stdout: "docs/r.md\nsrc/app.py\ndocs/r.md\nsrc/app.py\nsrc/lib/u.js\n.hid/x\ndocs/r.md\nsrc/app.py\n",
  },
  {
    script: `${sources}; rg -o 'function \\w+' src; rg '\\bcaf\\b' src; rg --files-without-match TODO src docs`,
    stdout: "src/lib/u.js:function café\nsrc/lib/u.js\n",
  },
  {
    script: `${sources}; rg -l TODO | sort | xargs rg -c . --sort path; rg -0 -l import | xargs -0 wc -l; rg --max-depth 1 TODO src`,
    stdout: "docs/r.md:2\nsrc/app.py:4\n4 src/app.py\nsrc/app.py:    # TODO: fix\n",
  },
  {
    script: "printf 'a\\0b match\\n' > bin; echo match > t; rg match; rg match bin; echo -n | rg match; echo $?",
    stdout: 't:match\nbinary file matches (found "\\0" byte around offset 1)\n1\n',
  },
  {
    script: `${log}; rg -no '\\d{4}-\\d\\d-\\d\\d' a.log | uniq -c; rg -oN '[A-Z]{4,}' a.log | sort -u`,
    stdout:
      "      1 1:2024-01-01\n      1 2:2024-01-01\n      1 3:2024-01-02\n      1 4:2024-01-02\n      1 5:2024-01-03\n      1 6:2024-01-03\nERROR\nINFO\nWARN\n",
  },
  {
    script: `printf 'a a\\nb\\naa' > f; rg -c --column a f; rg -c -r x a f; rg -c --vimgrep 'a*' f; rg -c --stats a f | grep match`,
    stdout: "2\n2\nf:3\n4 matches\n2 matched lines\n1 files contained matches\n",
  },
  { script: `${log}; rg -ic error a.log; rg -vc INFO a.log; rg -c nope a.log; echo $?`, stdout: "2\n3\n1\n" },
  {
    script: `${log}; rg -B 2 -A 1 -n 'ok' a.log; rg --context=1 -m1 WARN a.log`,
    stdout:
      "2-2024-01-01 ERROR disk full id=7\n3-2024-01-02 WARN slow\n4:2024-01-02 INFO ok\n5:2024-01-03 INFO ok\n6-2024-01-03 error net id=33 id=34\n2024-01-01 ERROR disk full id=7\n2024-01-02 WARN slow\n2024-01-02 INFO ok\n",
  },
  {
    script: `${log}; rg '^(\\S+) (\\w+).*' -r '$2 $1' a.log; rg -or '$1' 'id=(\\d)' a.log`,
    stdout:
      "INFO 2024-01-01\nERROR 2024-01-01\nWARN 2024-01-02\nINFO 2024-01-02\nINFO 2024-01-03\nerror 2024-01-03\n1\n7\n3\n3\n",
  },
  {
    script: `${log}; printf 'WARN\\nnet\\n' > pats; rg -f pats a.log; rg -Ff pats -v a.log; rg -x '.*slow' a.log`,
    stdout:
      "2024-01-02 WARN slow\n2024-01-03 error net id=33 id=34\n2024-01-01 INFO start id=12\n2024-01-01 ERROR disk full id=7\n2024-01-02 INFO ok\n2024-01-03 INFO ok\n2024-01-02 WARN slow\n",
  },
  {
    script: `${log}; rg --color=never --line-number --ignore-case 'warn' a.log; rg -- '-03' a.log; rg -e '-02' -c a.log`,
    stdout: "3:2024-01-02 WARN slow\n2024-01-03 INFO ok\n2024-01-03 error net id=33 id=34\n2\n",
  },
  {
    script: `${log}; rg '(?i)error' a.log; rg '[[:digit:]]{2}$' a.log; rg '\\bok\\b|^$' a.log; rg '\\p{Lu}{5}' -o a.log`,
    stdout:
      "2024-01-01 ERROR disk full id=7\n2024-01-03 error net id=33 id=34\n2024-01-01 INFO start id=12\n2024-01-03 error net id=33 id=34\n2024-01-02 INFO ok\n2024-01-03 INFO ok\nERROR\n",
  },
  {
    script: `${log}; cp a.log b.log; rg -I WARN *.log; rg --sort path -c ok a.log b.log; rg -l WARN b.log; rg WARN - < a.log`,
    stdout: "2024-01-02 WARN slow\n2024-01-02 WARN slow\na.log:2\nb.log:2\nb.log\n2024-01-02 WARN slow\n",
  },
  { script: `${log}; gzip a.log; rg -z WARN a.log.gz; rg WARN; echo $?`, stdout: "2024-01-02 WARN slow\n1\n" },
  {
    script: `${log}; rg --json WARN a.log | grep '"match"'`,
    stdout:
      '{"type":"match","data":{"path":{"text":"a.log"},"lines":{"text":"2024-01-02 WARN slow\\n"},"line_number":3,"absolute_offset":60,"submatches":[{"match":{"text":"WARN"},"start":11,"end":15}]}}\n',
  },
  {
    script: `${log}; rg --stats WARN a.log | head -5`,
    stdout: "2024-01-02 WARN slow\n\n1 matches\n1 matched lines\n1 files contained matches\n",
  },
  {
    script: `${log}; rg -b -o WARN a.log; rg --trim -n 'slow' a.log; rg --max-columns 20 --max-columns-preview ERROR a.log`,
    stdout: "71:WARN\n3:2024-01-02 WARN slow\n2024-01-01 ERROR dis [... omitted end of long line]\n",
  },
  {
    script: `${log}; rg -U --multiline-dotall -o 'ERROR.*?WARN' a.log; rg -Uc 'ok\\n' a.log; rg -U 'INFO ok\\n(\\S+)' -or '$1' a.log`,
    stdout: "ERROR disk full id=7\n2024-01-02 WARN\n2\n2024-01-03\n2024-01-03\n",
  },
  {
    script:
      "echo '{\"a\":{\"b\":1}}' | rg -o '\"b\":\\d+'; echo 'a{b' | rg 'a\\{b'; echo 'a.b' | rg -F .; echo 'x/y' | rg 'x\\/y'; echo ÉCOLE | rg -i école",
    stdout: '"b":1\na{b\na.b\nx/y\nÉCOLE\n',
  },
  {
    script: `${sources}; rg -n 'TODO|todo' --type-not md --sort path; rg --type md '^#'; rg -g '*.py' -g '*.md' -l . | sort`,
    stdout:
      "src/app.py:3:    # TODO: fix\nsrc/lib/u.js:1:const a = 1; // todo\ndocs/r.md:# Title\ndocs/r.md\nsrc/app.py\n",
  },
  {
    script: `${sources}; rg TODO src/ ; rg TODO ./docs; rg --files src | sort; rg --files | rg '\\.js$'; rg --iglob '*.PY' -l os`,
    stdout: "src/app.py:    # TODO: fix\n./docs/r.md:TODO later\nsrc/app.py\nsrc/lib/u.js\nsrc/lib/u.js\nsrc/app.py\n",
  },
  {
    script: `${sources}; rg --hidden -g '!src/**' -l TODO | sort; rg -g '!**/lib/**' --files | sort; rg -g '*.zz' x; echo $?`,
    stdout: ".hid/x\ndocs/r.md\ndocs/r.md\nsrc/app.py\n2\n",
  },
  {
    script: `${sources}; echo '*.md' > .ignore; rg -l TODO; rg TODO docs/r.md; rg -n -C1 --heading TODO src docs --sort path`,
    stdout: "src/app.py\nTODO later\nsrc/app.py\n2-def main():\n3:    # TODO: fix\n4-    return 1\n",
  },
  {
    script: `${sources}; rg --sort=modified -l import; rg --sortr path --files`,
    stdout: "src/app.py\nsrc/lib/u.js\nsrc/app.py\ndocs/r.md\n",
  },
  { script: `${log}; rg 'ERROR|WARN' a.log | wc -l; rg -i 'disk|net' a.log -o`, stdout: "2\ndisk\nnet\n" },
  {
    script: `${log}; rg -n --max-count 2 INFO a.log; rg --only-matching --no-filename 'id=\\d+' a.log | sort -u`,
    stdout: "1:2024-01-01 INFO start id=12\n4:2024-01-02 INFO ok\nid=12\nid=33\nid=34\nid=7\n",
  },
  {
    script: `${log}; rg -C 1 -n disk a.log; rg -A2 -B0 start a.log`,
    stdout:
      "1-2024-01-01 INFO start id=12\n2:2024-01-01 ERROR disk full id=7\n3-2024-01-02 WARN slow\n2024-01-01 INFO start id=12\n2024-01-01 ERROR disk full id=7\n2024-01-02 WARN slow\n",
  },
  {
    script: `${log}; rg -v '^\\s*$|INFO' a.log; rg -w id -c a.log`,
    stdout: "2024-01-01 ERROR disk full id=7\n2024-01-02 WARN slow\n2024-01-03 error net id=33 id=34\n3\n",
  },
  { script: `${log}; if rg -q ERROR a.log; then echo yes; fi; rg -q -i FATAL a.log || echo no`, stdout: "yes\nno\n" },
  {
    script: `${log}; rg -oP '(?<=id=)\\d+' a.log; rg --pcre2 'INFO(?! ok)' a.log`,
    stdout: "12\n7\n33\n34\n2024-01-01 INFO start id=12\n",
  },
  {
    script: `${log}; rg 'id=(\\d+)' -or 'ID:$1' a.log; rg '\\s+' -r ' ' -m1 a.log`,
    stdout: "ID:12\nID:7\nID:33\nID:34\n2024-01-01 INFO start id=12\n",
  },
  {
    script: `${log}; rg --json 'id=3' a.log | jq -c 'select(.type=="match").data | [.line_number, .submatches[].match.text]'`,
    stdout: '[6,"id=3","id=3"]\n',
  },
  {
    script: `${log}; rg -n '^2024-01-0[23].*(ok|slow)$' a.log; rg -c '' a.log`,
    stdout: "3:2024-01-02 WARN slow\n4:2024-01-02 INFO ok\n5:2024-01-03 INFO ok\n6\n",
  },
  {
    script: `${log}; rg -e ERROR -e WARN --count a.log; rg --fixed-strings --word-regexp 'ok' a.log`,
    stdout: "2\n2024-01-02 INFO ok\n2024-01-03 INFO ok\n",
  },
  {
    script: `${log}; rg -o '.{0,10}disk.{0,5}' a.log; rg -no --column 'disk' a.log`,
    stdout: "-01 ERROR disk full\n2:18:disk\n",
  },
  {
    script: `${log}; rg ERROR <(cat a.log); rg WARN <<< "$(cat a.log)"; rg -H WARN < a.log`,
    stdout: "2024-01-01 ERROR disk full id=7\n2024-01-02 WARN slow\n<stdin>:2024-01-02 WARN slow\n",
  },
  {
    script: `${log}; rg -m 0 INFO a.log; echo $?; rg -l nope a.log; echo $?; rg --files-with-matches INFO a.log`,
    stdout: "1\n1\na.log\n",
  },
  {
    script: `${log}; rg -U -n 'WARN.*\\n.*INFO' a.log; rg 'a\\nb' a.log; echo $?`,
    stdout: "3:2024-01-02 WARN slow\n4:2024-01-02 INFO ok\n2\n",
  },
  {
    script: "echo 'mail a@b.co, c.d@e.org https://x.io/a?b=1' | rg -o '[\\w.+-]+@[\\w-]+\\.[\\w.]+|https?://\\S+'",
    stdout: "a@b.co\nc.d@e.org\nhttps://x.io/a?b=1\n",
  },
  {
    script:
      "echo 'naïve café_1 日本語' | rg -o '\\w+'; echo 'foo(bar)' | rg 'foo\\(' ; echo 'a[0]' | rg -F 'a[0]'; echo \"it's\" | rg \"\\w'\\w\"",
    stdout: "naïve\ncafé_1\n日本語\nfoo(bar)\na[0]\nit's\n",
  },
  {
    script: `${sources}; rg -n 'def \\w+\\(' --type py; rg 'function' -g '*.js' -l; rg -i todo -c --sort path`,
    stdout: "src/app.py:2:def main():\nsrc/lib/u.js\ndocs/r.md:1\nsrc/app.py:1\nsrc/lib/u.js:1\n",
  },
  {
    script: `${sources}; rg -n --no-heading -S todo . | sort; rg --hidden --no-ignore -l TODO | sort`,
    stdout:
      "./docs/r.md:2:TODO later\n./src/app.py:3:    # TODO: fix\n./src/lib/u.js:1:const a = 1; // todo\n.hid/x\ndocs/r.md\nsrc/app.py\n",
  },
  {
    script: `${sources}; rg --files docs src/lib | sort; rg --files -t md; rg --files -g '!*.md' | sort; rg --files | wc -l`,
    stdout: "docs/r.md\nsrc/lib/u.js\ndocs/r.md\nsrc/app.py\nsrc/lib/u.js\n3\n",
  },
  {
    script: `${sources}; rg -l TODO | xargs sed -i 's/TODO/DONE/'; rg DONE --sort path; find . -name '*.py' -exec rg -Hn import {} +`,
    stdout: "docs/r.md:DONE later\nsrc/app.py:    # DONE: fix\n./src/app.py:1:import os\n",
  },
  {
    script: `${sources}; cd src; rg -n return ..; rg const lib -g '*.js'; rg -g 'lib/*' -l .`,
    stdout: "../src/app.py:4:    return 1\nlib/u.js:const a = 1; // todo\nlib/u.js\n",
  },
  { script: `${sources}; rg TODO nope; echo $?; rg -t nope x; echo $?; rg; echo $?`, stdout: "2\n2\n2\n" },
  {
    script: `${sources}; rg -A1 -n 'import|Title' --sort path; rg --sort path -o -i 'todo' -N`,
    stdout:
      "docs/r.md:1:# Title\ndocs/r.md-2-TODO later\n--\nsrc/app.py:1:import os\nsrc/app.py-2-def main():\ndocs/r.md:TODO\nsrc/app.py:TODO\nsrc/lib/u.js:todo\n",
  },
]);

testCases("rg on large and odd input", [
  { script: "seq 40000 | rg -n --column '^(3)9999' -r 'x$1'", stdout: "39999:1:x3\n" },
  { script: "seq 40000 | rg -c -U '9\\n\\d*00\\n'", stdout: "400\n" },
  { script: "printf '\\xef\\xbb\\xbfab\\n' | rg '^a'; printf '\\xff\\xfea\\0b\\0\\n\\0' | rg ab", stdout: "ab\nab\n" },
  { script: "printf 'a\\r\\n' | rg --crlf -q 'a$'" },
  { script: "echo 'é_1 -x' | rg -o '[^\\W_]+'", stdout: "é\n1\nx\n" },
  { script: "printf 'a b\\nc\\n' | rg -o -A1 a", stdout: "a\nc\n" },
  { script: "echo a | rg '[a-z&&[^b]]'", status: 2, stderr: /not supported/, differs: "it has operations on sets" },
]);

const lines = "printf 'a a\\nb\\n\\n  ab a\\n' > f";

testCases("rg's options together", [
  {
    script: `${lines}; rg -cU a f; rg -cU -m1 a f; rg -cU 'a\\s' f; rg -U -m1 'a\\nb|ab' f`,
    stdout: "2\n1\n3\na a\nb\n",
  },
  {
    script: `${lines}; rg -no 'b*' f; rg -o '^' f | wc -l`,
    stdout: "1:\n1:\n1:\n1:\n2:b\n3:\n4:\n4:\n4:\n4:b\n4:\n4:\n4\n",
  },
  {
    script: `${lines}; rg --count-matches -m1 a f; rg -co -m1 a f; rg --stats -m1 a f | grep match`,
    stdout: "2\n2\n2 matches\n1 matched lines\n1 files contained matches\n",
  },
  {
    script: `${lines}; rg -l --stats a f | grep match; rg -q --stats a f | grep match`,
    stdout:
      "4 matches\n2 matched lines\n1 files contained matches\n4 matches\n2 matched lines\n1 files contained matches\n",
  },
  {
    script: `${lines}; rg -q --files-without-match a f; echo $?; rg -q --files-without-match z f; echo $?`,
    stdout: "1\n0\n",
  },
  {
    script: `${lines}; rg -n -m1 -A1 . f; rg -n -m1 --passthru a f; rg -m0 --passthru a f; echo $?`,
    stdout: "1:a a\n2:b\n1:a a\n2-b\n3-\n4-  ab a\n1\n",
  },
  {
    script: `${lines}; rg --column -N a f; rg --column -b a f; rg --vimgrep -b --heading b f`,
    stdout: "1:a a\n3:  ab a\n1:1:0:a a\n4:3:7:  ab a\nf:2:1:4:b\nf:4:4:10:  ab a\n",
  },
  {
    script: `${lines}; rg -b -r xyz a f; rg --vimgrep -r xyz a f`,
    stdout: "0:xyz xyz\n7:  xyzb xyz\nf:1:1:xyz xyz\nf:1:5:xyz xyz\nf:4:3:  xyzb xyz\nf:4:8:  xyzb xyz\n",
  },
  {
    script: `${lines}; rg -U 'a\\n' -r X f; rg -nU 'a\\nb' -r X f; rg -n b -r $'1\\n2' f`,
    stdout: "a X\n  ab X\n1:a X\n2:1\n2\n4:  a1\n2 a\n",
  },
  {
    script: `${lines}; rg -o --trim ' +a' f; rg -o -M2 '\\w+ ?' f; rg --column -M4 a f; rg --column -M4 --max-columns-preview a f`,
    stdout:
      "a\na\na\na \na\nb\n[Omitted long matching line]\na\n1:1:a a\n4:3:[Omitted long line with 2 matches]\n1:1:a a\n4:3:  ab [... 1 more match]\n",
  },
  {
    script: `${lines}; cp f g; rg --sort path --passthru --heading b f g; rg --sort path -I --heading b f g`,
    stdout: "f\na a\nb\n\n  ab a\n\ng\na a\nb\n\n  ab a\nb\n  ab a\n\nb\n  ab a\n",
  },
  {
    script: `${lines}; printf 'a \\r\\nb\\r\\n' > c; rg --crlf '\\s$' c; rg --crlf -o b c; rg --crlf 'x*' -r - c`,
    stdout: "a \r\nb\r\n-a- -\r\n-b-\r\n",
  },
  {
    script: `${lines}; printf 'a\\xff\\na' | rg --json -N a | grep '"match"'; rg -c --json b f | grep -c '"match"'; rg --json -c b f`,
    stdout:
      '{"type":"match","data":{"path":{"text":"<stdin>"},"lines":{"bytes":"Yf8K"},"line_number":null,"absolute_offset":0,"submatches":[{"match":{"text":"a"},"start":0,"end":1}]}}\n{"type":"match","data":{"path":{"text":"<stdin>"},"lines":{"text":"a"},"line_number":null,"absolute_offset":3,"submatches":[{"match":{"text":"a"},"start":0,"end":1}]}}\n2\n2\n',
  },
  { script: `${lines}; rg -xw b f; rg -wx 'a|b' f; rg -cxw a f`, stdout: "b\nb\n2\n" },
  { script: "printf 'a\\r\\nb\\r\\n' | rg --crlf -Uo 'a\\s+b'", stdout: "a\r\nb\r\n" },
  { script: `${lines}; rg -v -A1 -r x a f`, status: 2, stderr: /does not work/, differs: "it replaces in the context" },
  { script: "printf ' \\r\\n' > c; rg --trim '' c; rg --trim --crlf '' c", stdout: "\n\r\n" },
]);

const repository =
  'mkdir -p .git/info src/gen lib; touch a.log top.md src/a.ts src/gen/g.ts lib/b.log; files() { rg --files "$@" | sort | xargs; }';

testCases("rg's choice of files", [
  {
    script: `${repository}; echo '*.log' > .gitignore; mkdir lib/.git; files; files --no-require-git`,
    stdout: "lib/b.log src/a.ts src/gen/g.ts top.md\nsrc/a.ts src/gen/g.ts top.md\n",
  },
  {
    script: `${repository}; echo '*.log' > .git/info/exclude; echo '!b.log' > .gitignore; files`,
    stdout: "lib/b.log src/a.ts src/gen/g.ts top.md\n",
  },
  {
    script: `${repository}; mv .git .jj; printf '!a.ts\\n' > .ignore; echo '*.ts' > src/.gitignore; files src`,
    stdout: "src/a.ts\n",
  },
  {
    script: `${repository}; touch 'c '; printf '[z-a]\\n{\\n*.log\\nsrc\\nc\\\\ \\n' > .gitignore; files`,
    stdout: "top.md\n",
    stderr: /\.gitignore: a rule is skipped/,
  },
  {
    script: `${repository}; files -g '{src/**,lib/**}'; files -g '{**/*.md,**/g.ts}'; files -g '' -g '*.md '`,
    stdout: "lib/b.log src/a.ts src/gen/g.ts\nsrc/gen/g.ts top.md\ntop.md\n",
  },
  { script: `${repository}; rg --files -g '*.{ts'; echo $?; rg --files -g '*.ts}'; echo $?`, stdout: "2\n2\n" },
  {
    script: `${repository}; files --iglob '*.MD' -g '!top.md'; files -T md -t md; files -t md -T md`,
    stdout: "top.md\ntop.md\n\n",
  },
  {
    script: `${repository}; touch Dockerfile.dev Makefile.am x.C; files -t docker -t make -t cpp`,
    stdout: "Dockerfile.dev Makefile.am x.C\n",
  },
  {
    script: `${repository}; echo '*.ts' > .ignore; files -u --ignore src; files --ignore -u src/gen`,
    stdout: "\nsrc/gen/g.ts\n",
  },
  {
    script: `${repository}; ln -s nope lib/l; ln -s .. src/gen/up; rg --files -L lib; echo $?; rg -qL x src; echo $?`,
    stdout: "lib/b.log\n2\n2\n",
  },
  { script: `${repository}; rg --files --sortr path src lib`, stdout: "src/gen/g.ts\nsrc/a.ts\nlib/b.log\n" },
]);

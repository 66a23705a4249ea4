import { testCases } from "../support/cases.js";
import { log, sources, zip } from "./fixtures.js";

testCases("gzip", [
  { script: "seq 100 > f; gzip f; ls; zcat f.gz | tail -1; gunzip f.gz; ls; wc -l f", stdout: "f.gz\n100\nf\n100 f\n" },
  {
    script:
      "seq 100 > f; gzip -k f; gzip f; echo $?; gzip -9 -f f; ls; gzip -t f.gz && echo ok; gzip -dc f.gz | md5sum",
    stdout: "2\nf.gz\nok\nd632eba71107bf7bc3ec423eab256d78  -\n",
  },
  {
    script: "echo a | gzip > f.gz; echo b | gzip >> f.gz; zcat f.gz; echo plain > g; zcat -f g f.gz; zcat g; echo $?",
    stdout: "a\nb\nplain\na\nb\n1\n",
  },
  { script: "seq 1000 | gzip | head -c 100 > f.gz; gunzip f.gz; echo $?; ls", stdout: "1\nf.gz\n" },
  {
    script: `${log}; gzip -k a.log; zgrep ERROR a.log.gz; zgrep -c INFO a.log.gz a.log; zgrep -ih error a.log.gz a.log; zgrep nope a.log.gz`,
    stdout:
      "2024-01-01 ERROR disk full id=7\na.log.gz:3\na.log:3\n2024-01-01 ERROR disk full id=7\n2024-01-03 error net id=33 id=34\n2024-01-01 ERROR disk full id=7\n2024-01-03 error net id=33 id=34\n",
    status: 1,
  },
  {
    script:
      "echo x > f; gzip --best --keep f; gzip --decompress --stdout f.gz; gunzip f; echo $?; gzip nope; echo $?; gzip -d -S .x nope.x",
    stdout: "x\n2\n1\n",
    status: 1,
  },
  {
    script: `${log}; gzip a.log; zgrep -E -o 'id=[0-9]+' a.log.gz; zgrep -n -A1 WARN a.log.gz; zgrep -l ok *.gz; cat a.log.gz | zgrep -c ok`,
    stdout: "id=12\nid=7\nid=33\nid=34\n3:2024-01-02 WARN slow\n4-2024-01-02 INFO ok\na.log.gz\n2\n",
  },
  {
    script: "echo a > a; echo b > b; gzip a b; ls; zcat a.gz b.gz; gunzip *.gz; ls",
    stdout: "a.gz\nb.gz\na\nb\na\nb\n",
  },
  {
    script: "seq 10000 > f; [ $(gzip -c f | wc -c) -lt $(wc -c < f) ] && echo smaller; gzip -1 < f | gunzip | tail -1",
    stdout: "smaller\n10000\n",
  },
  {
    script: "echo x > f; gzip -v f 2>/dev/null; gzip -d f; cat f; echo bad > b.gz; gzip -t b.gz; echo $?",
    stdout: "x\n1\n",
  },
  {
    script:
      "seq 99999 | gzip > f.gz; zcat f.gz | head -2; zgrep -c 99 f.gz; zgrep -m1 -w 500 f.gz; zgrep -v '[0-9]' f.gz",
    stdout: "1\n2\n3691\n500\n",
    status: 1,
  },
  {
    script: `${log}; gzip -c a.log > 1.gz; cp 1.gz 2.gz; zgrep WARN 1.gz 2.gz; zgrep -H -e slow 1.gz; zgrep -q x nope.gz; echo $?`,
    stdout: "1.gz:2024-01-02 WARN slow\n2.gz:2024-01-02 WARN slow\n1.gz:2024-01-02 WARN slow\n2\n",
  },
]);

testCases("tar", [
  {
    script: `${sources}; tar -czf s.tgz src docs; tar -tzf s.tgz | sort; mkdir o; tar -xzf s.tgz -C o; diff -r src o/src && echo same`,
    stdout: "docs/\ndocs/r.md\nsrc/\nsrc/app.py\nsrc/lib/\nsrc/lib/u.js\nsame\n",
  },
  {
    script: `${sources}; tar cf s.tar -C src .; tar tf s.tar | sort; wc -c < s.tar; tar xOf s.tar ./app.py`,
    stdout: "./\n./app.py\n./lib/\n./lib/u.js\n10240\nimport os\ndef main():\n    # TODO: fix\n    return 1\n",
  },
  {
    script: `${sources}; tar czvf s.tgz --exclude='*.js' src | sort; tar --exclude=lib -cf - src | tar -t | sort`,
    stdout: "src/\nsrc/app.py\nsrc/lib/\nsrc/\nsrc/app.py\n",
  },
  {
    script: `${sources}; tar cf s.tar src; mkdir o; tar xvf s.tar -C o --strip-components=1 | sort; find o | sort`,
    stdout: "src/app.py\nsrc/lib/\nsrc/lib/u.js\no\no/app.py\no/lib\no/lib/u.js\n",
  },
  {
    script: `${sources}; tar cf s.tar src docs; rm -r src docs; tar xf s.tar docs/r.md; tar xf s.tar --wildcards '*.py'; find src docs | sort; tar xf s.tar nope; echo $?`,
    stdout: "docs\ndocs/r.md\nsrc\nsrc/app.py\n2\n",
  },
  {
    script: `${sources}; touch -d '2024-01-02 03:04' docs/r.md; tar cf s.tar --owner=0 --group=0 docs/r.md; tar tvf s.tar; tar rf s.tar src/app.py; tar tf s.tar`,
    stdout: "-rw-r--r-- root/root        19 2024-01-02 03:04 docs/r.md\ndocs/r.md\nsrc/app.py\n",
  },
  {
    script: `${sources}; find . -name '*.py' | tar cf s.tar -T -; tar tf s.tar; tar cf t.tar nope; echo $?; tar tf src/app.py; echo $?`,
    stdout: "./src/app.py\n2\n2\n",
  },
  {
    script:
      "head -c 100000 /dev/urandom > r; gzip -c r | zcat | cmp - r && tar czf r.tgz r && tar xzOf r.tgz | cmp - r && echo ok",
    stdout: "ok\n",
  },
  {
    script: `${sources}; tar -cvf s.tar docs/; tar -xvf s.tar; tar --list --file=s.tar; tar --create --gzip --file s.tgz docs; zcat s.tgz | tar t`,
    stdout: "docs/\ndocs/r.md\ndocs/\ndocs/r.md\ndocs/\ndocs/r.md\ndocs/\ndocs/r.md\n",
  },
  {
    script: `${sources}; mkdir o; tar -C src -cf - . | tar -C o -xf -; find o -type f | sort; tar -cf x.tar -C src app.py -C ../docs r.md; tar tf x.tar`,
    stdout: "o/app.py\no/lib/u.js\napp.py\nr.md\n",
  },
  {
    script: `${sources}; ln -s app.py src/l; chmod 755 src/app.py; tar cf s.tar src; rm -r src; tar xpf s.tar; readlink src/l; stat -c %a src/app.py; tar xkf s.tar; echo $?`,
    stdout: "app.py\n755\n2\n",
  },
  {
    script:
      "n=$(printf 'é%.0s' {1..60}); mkdir -p $n/$n; echo x > $n/$n/f; tar cf t.tar $n; tar tf t.tar; rm -r $n; tar xf t.tar; cat */*/f",
    stdout:
      "éééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé/\néééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé/éééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé/\néééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé/éééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé/f\nx\n",
  },
  {
    script: `${sources}; tar czf s.tgz $PWD/docs 2>/dev/null; tar tzf s.tgz | grep -c '^/'; tar xzf s.tgz -C nodir; echo $?`,
    stdout: "0\n2\n",
  },
  { script: `${sources}; tar cf s.tar --transform 's/^docs/d/' docs; tar tf s.tar`, stdout: "d/\nd/r.md\n" },
  {
    script: `${sources}; tar -czf /dev/stdout src | tar -tz | sort; tar -cf - docs | gzip | base64 -w0 | base64 -d | tar -xzO`,
    stdout: "src/\nsrc/app.py\nsrc/lib/\nsrc/lib/u.js\n# Title\nTODO later\n",
  },
  {
    script: `${sources}; tar -zcvf d.tar.gz docs; mkdir -p x/y; tar -zxvf d.tar.gz -C x/y; cat x/y/docs/r.md`,
    stdout: "docs/\ndocs/r.md\ndocs/\ndocs/r.md\n# Title\nTODO later\n",
  },
  {
    script: `${sources}; tar -czf d.tgz docs; tar -tvf d.tgz | awk '{print $1,$3,$6}'; tar -xzf d.tgz --to-stdout docs/r.md`,
    stdout: "drwxr-xr-x 0 docs/\n-rw-r--r-- 19 docs/r.md\n# Title\nTODO later\n",
  },
  {
    script: `${sources}; tar -cf a.tar src/app.py docs/*.md; tar -tf a.tar; tar -xf a.tar --strip-components 1; ls`,
    stdout: "src/app.py\ndocs/r.md\na.tar\napp.py\ndocs\nr.md\nsrc\n",
  },
  {
    script: `${sources}; tar -cf a.tar src; mkdir o; tar -xf a.tar --directory=o src/lib; find o -type f; tar -tf a.tar --wildcards '*/u.js'`,
    stdout: "o/src/lib/u.js\nsrc/lib/u.js\n",
  },
  {
    script: `${sources}; tar -cf a.tar --remove-files docs; ls; tar -xf a.tar; ls docs; tar -f a.tar; echo $?`,
    stdout: "a.tar\nsrc\nr.md\n2\n",
  },
]);

testCases("unzip", [
  {
    script: `${sources}; gzip -r src; find src -type f | sort; gunzip -r src; find src -type f | sort`,
    stdout: "src/app.py.gz\nsrc/lib/u.js.gz\nsrc/app.py\nsrc/lib/u.js\n",
  },
  {
    script: `${zip}; unzip z.zip; cat r.json; unzip -o -q z.zip -d out; find out | sort`,
    stdout:
      'Archive:  z.zip\n   creating: docs/\n extracting: docs/a.txt              \n  inflating: docs/n.csv              \n extracting: r.json                  \n{"a":1}\nout\nout/docs\nout/docs/a.txt\nout/docs/n.csv\nout/r.json\n',
  },
  {
    script: `${zip}; unzip -l z.zip; unzip -Z1 z.zip; unzip -t z.zip`,
    stdout:
      "Archive:  z.zip\n  Length      Date    Time    Name\n---------  ---------- -----   ----\n        0  2024-03-05 10:20   docs/\n        6  2024-03-05 10:20   docs/a.txt\n      141  2024-03-05 10:20   docs/n.csv\n        8  2024-03-05 10:20   r.json\n---------                     -------\n      155                     4 files\ndocs/\ndocs/a.txt\ndocs/n.csv\nr.json\nArchive:  z.zip\n    testing: docs/                    OK\n    testing: docs/a.txt               OK\n    testing: docs/n.csv               OK\n    testing: r.json                   OK\nNo errors detected in compressed data of z.zip.\n",
  },
  {
    script: `${zip}; unzip -p z.zip r.json; unzip -p z.zip '*.csv' | wc -l; unzip -p z.zip nope; echo $?`,
    stdout: '{"a":1}\n50\n11\n',
  },
  {
    script: `${zip}; unzip -j z.zip 'docs/*' -x '*.csv' -d o; unzip -n z.zip r.json; unzip nope.zip; echo $?`,
    stdout:
      "Archive:  z.zip\n extracting: o/a.txt                 \nArchive:  z.zip\n extracting: r.json                  \n9\n",
  },
  {
    script:
      "seq 500 > f; gzip -c f > g.gz; gzip -l g.gz | awk 'NR==2{print $2,$4}'; gunzip -c g.gz | cmp - f; gunzip -k g.gz; ls; zcat < g.gz | head -2",
    stdout: "1892 g\nf\ng\ng.gz\n1\n2\n",
  },
  {
    script: `${zip}; unzip -q z.zip; unzip -o z.zip; unzip -qo z.zip 'docs/*'; stat -c %y r.json | cut -c1-16`,
    stdout:
      "Archive:  z.zip\n extracting: docs/a.txt              \n  inflating: docs/n.csv              \n extracting: r.json                  \n2024-03-05 10:20\n",
  },
  {
    script: `${zip}; unzip -v z.zip; unzip -l z.zip '*.txt' | tail -1; unzip -qq -l z.zip | awk '{print $4}'; unzip -tq z`,
    stdout:
      "Archive:  z.zip\n Length   Method    Size  Cmpr    Date    Time   CRC-32   Name\n--------  ------  ------- ---- ---------- ----- --------  ----\n       0  Stored        0   0% 2024-03-05 10:20 00000000  docs/\n       6  Stored        6   0% 2024-03-05 10:20 363a3020  docs/a.txt\n     141  Defl:N       75  47% 2024-03-05 10:20 125f7022  docs/n.csv\n       8  Stored        8   0% 2024-03-05 10:20 74e8a346  r.json\n--------          -------  ---                            -------\n     155               89  43%                            4 files\n        6                     1 file\ndocs/\ndocs/a.txt\ndocs/n.csv\nr.json\nNo errors detected in compressed data of z.zip.\n",
  },
  {
    script: `${zip}; unzip -d o/ z.zip docs/a.txt; unzip -c z.zip r.json; echo no > n.zip; unzip n.zip; echo $?`,
    stdout:
      'Archive:  z.zip\n extracting: o/docs/a.txt            \nArchive:  z.zip\n extracting: r.json                  \n{"a":1}\n\nArchive:  n.zip\n9\n',
  },
  {
    script:
      "echo '{\"a\":[1,2]}' | gzip > d.json.gz; zcat d.json.gz | jq -c .a; gunzip -c d.json.gz | wc -c; gzip -cd d.json.gz",
    stdout: '[1,2]\n12\n{"a":[1,2]}\n',
  },
  {
    script: `${zip}; unzip z.zip -d ex > /dev/null; ls ex ex/docs; unzip -l z.zip | awk 'NR>3 {print $4}'`,
    stdout: "ex:\ndocs\nr.json\n\nex/docs:\na.txt\nn.csv\ndocs/\ndocs/a.txt\ndocs/n.csv\nr.json\n\n\n",
  },
  { script: `${zip}; unzip -p z.zip r.json | jq .a; unzip -p z.zip docs/a.txt r.json`, stdout: '1\nhello\n{"a":1}\n' },
  {
    script: `${zip}; unzip -oq z.zip -x 'docs/*'; ls; unzip -jo z.zip docs/n.csv; wc -l n.csv`,
    stdout: "r.json\nz.zip\nArchive:  z.zip\n  inflating: n.csv                   \n50 n.csv\n",
  },
  {
    script: `${zip}; mv z.zip b.xlsx; unzip -l b.xlsx | grep -c docs; unzip -t b.xlsx | tail -1`,
    stdout: "3\nNo errors detected in compressed data of b.xlsx.\n",
  },
]);

testCases("archives stay inside their target", [
  {
    script:
      "echo x > f; tar cf t.tar --transform 's,^,../,' f; mkdir -p a/b; tar xf t.tar -C a/b; echo $?; find a -type f",
    stdout: "2\n",
    stderr: /contains '..'/,
  },
  {
    script: "echo x > f; tar cf t.tar --transform 's,^,/r/,' f; mkdir a; tar xf t.tar -C a; find a -type f",
    stdout: "a/r/f\n",
  },
  {
    script:
      "mkdir out a; ln -s ../out l; echo x > f; tar cf t.tar --transform 's,^f,l/f,' l f; tar xf t.tar -C a; echo $?; ls out",
    stdout: "2\n",
    stderr: /link leads outside/,
  },
  {
    script: "mkdir a; echo keep > v; ln -s ../v a/f; echo x > f; tar cf t.tar f; tar xf t.tar -C a; cat v a/f",
    stdout: "keep\nx\n",
  },
  {
    script: `${zip}; LC_ALL=C sed 's,docs/a,../../,g' z.zip > e.zip; mkdir -p a/b; unzip -q e.zip -d a/b '*.txt'; find . -name '*.txt'`,
    stdout: "./a/b/.txt\n",
  },
  {
    script: `${zip}; mkdir out a; ln -s ../out a/docs; unzip -qo z.zip -d a 'docs/*.txt'; ls out`,
    stderr: /link leads outside/,
    differs: "unzip follows links that were there",
  },
]);

testCases("damaged archives", [
  {
    script: `${zip}; LC_ALL=C sed s/hello/jello/ z.zip > e.zip; unzip -p e.zip docs/a.txt > /dev/null`,
    status: 2,
    stderr: /bad CRC/,
  },
  { script: "seq 9999 > f; tar cf - f | head -c 2000 | tar t", stdout: "f\n", status: 2, stderr: /Unexpected EOF/ },
  { script: "seq 9999 > f; tar czf - f | head -c -4 | tar tz > /dev/null", status: 2, stderr: /unexpected end/ },
  { script: "seq 9999 | gzip | head -c 100 | zgrep x", status: 2, stderr: /unexpected end/ },
]);

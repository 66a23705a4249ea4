import { testCases } from "../support/cases.js";
import { people, sources, zip } from "./fixtures.js";

testCases("file", [
  {
    script: `${zip}; ${people}; echo '{"a":1}' > j; echo hi > t; : > e; mkdir d; file z.zip p.csv j t e d nope`,
    stdout:
      "z.zip: Zip archive data, at least v1.0 to extract, compression method=store\np.csv: CSV text\nj:     JSON text data\nt:     ASCII text\ne:     empty\nd:     directory\nnope:  cannot open `nope' (No such file or directory)\n",
  },
  {
    script: `${zip}; ${people}; file -b --mime-type z.zip p.csv; file -i p.csv; echo é | file -; printf 'a\\r\\n' | file -b -`,
    stdout:
      "application/zip\ntext/csv\np.csv: text/csv; charset=utf-8\n/dev/stdin: Unicode text, UTF-8 text\nASCII text, with CRLF line terminators\n",
  },
  {
    script:
      "seq 9 > f; gzip -nk f; tar cf t.tar f; sqlite3 d.db 'create table t(a)'; ln -s f l; file f.gz t.tar d.db l",
    stdout:
      "f.gz:  gzip compressed data, from Unix, original size modulo 2^32 18\nt.tar: POSIX tar archive (GNU)\nd.db:  SQLite 3.x database, last written using SQLite version 3053004, file counter 1, database pages 2, cookie 0x1, schema 4, UTF-8, version-valid-for 1\nl:     symbolic link to f\n",
  },
  {
    script:
      "printf '#!/bin/bash\\necho\\n' > s; printf '<html><body>x</body></html>\\n' > h; printf '<?xml version=\"1.0\"?>\\n<a/>\\n' > x; printf 'a: 1\\nb: [2]\\n' > y; printf '# T\\n\\ntext é\\n' > m; file s h x y m; file --mime-type s h x y m",
    stdout:
      "s: Bourne-Again shell script, ASCII text executable\nh: HTML document, ASCII text\nx: XML 1.0 document, ASCII text\ny: ASCII text\nm: Unicode text, UTF-8 text\ns: text/x-shellscript\nh: text/html\nx: text/xml\ny: text/plain\nm: text/plain\n",
  },
  {
    script:
      "printf 'caf\\xe9\\n' > l; printf '\\xff\\xfea\\0\\n\\0' > u; printf '\\xef\\xbb\\xbfa,b\\r\\n' > b; head -c 99 /dev/zero > z; file l u b z; file --mime-encoding l u b z",
    stdout:
      "l: ISO-8859 text\nu: Unicode text, UTF-16, little-endian text\nb: Unicode text, UTF-8 (with BOM) text, with CRLF line terminators\nz: data\nl: iso-8859-1\nu: utf-16le\nb: utf-8\nz: binary\n",
  },
  {
    script:
      "echo iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg== | base64 -d > i; file i; file -bi i; echo '[1,2' | file -; echo hi | gzip | file -b -",
    stdout:
      "i: PNG image data, 1 x 1, 8-bit/color RGBA, non-interlaced\nimage/png; charset=binary\n/dev/stdin: ASCII text\ngzip compressed data, from Unix\n",
  },
  {
    script: "echo '{\"a\":1}' | gzip > j.gz; file -z j.gz",
    stdout: "j.gz: JSON text data (gzip compressed data, from Unix)\n",
  },
  {
    script: `${sources}; tar -caf d.tar.gz docs; file -b d.tar.gz | cut -d, -f1; tar -tf d.tar.gz; gunzip d.tar.gz; tar -tf d.tar`,
    stdout: "gzip compressed data\ndocs/\ndocs/r.md\ndocs/\ndocs/r.md\n",
  },
  {
    script:
      "echo '[{\"a\":1}]' > a; printf 'x,y\\n1,2\\n3,4\\n' > b; printf 'x\\ty\\n1\\t2\\n' > c; file *; file --mime-type -b a b c; file --brief --mime a",
    stdout:
      "a: JSON text data\nb: CSV text\nc: ASCII text\napplication/json\ntext/csv\ntext/plain\napplication/json; charset=us-ascii\n",
  },
  {
    script:
      "printf 'a,b\\r\\n1,2\\r\\n3,4\\r\\n' > w.csv; file w.csv; printf 'x%.0s' {1..500} > l; file l; printf 'a\\nb\\r\\n' > m; file m",
    stdout:
      "w.csv: CSV text\nl: ASCII text, with very long lines (500), with no line terminators\nm: ASCII text, with CRLF, LF line terminators\n",
  },
]);

testCases("tree", [
  {
    script: `${sources}; tree; tree -a -L 1; tree -d`,
    stdout:
      ".\n├── docs\n│   └── r.md\n└── src\n    ├── app.py\n    └── lib\n        └── u.js\n\n4 directories, 3 files\n.\n├── .hid\n├── docs\n└── src\n\n4 directories, 0 files\n.\n├── docs\n└── src\n    └── lib\n\n4 directories\n",
  },
  {
    script: `${sources}; tree src --dirsfirst -F --noreport; tree -I 'lib|docs'; tree -P '*.py' --prune`,
    stdout:
      "src/\n├── lib/\n│   └── u.js\n└── app.py\n.\n└── src\n    └── app.py\n\n2 directories, 1 file\n.\n└── src\n    └── app.py\n\n2 directories, 1 file\n",
  },
  {
    script: `${sources}; tree -fi src; tree -J docs; tree -h src; tree nope; echo $?`,
    stdout:
      'src\nsrc/app.py\nsrc/lib\nsrc/lib/u.js\n\n2 directories, 2 files\n[\n    {"type":"directory","name":"docs","contents":[\n        {"type":"file","name":"r.md"}\n    ]}\n,    {"type":"report","directories":1,"files":1}\n]\n[4.0K]  src\n├── [  51]  app.py\n└── [4.0K]  lib\n    └── [  48]  u.js\n\n2 directories, 2 files\nnope  [error opening dir]\n\n0 directories, 0 files\n2\n',
  },
  {
    script: `${sources}; tree -L 2 .; tree -a -I .hid src docs; tree --du -h src | tail -1; tree -s docs`,
    stdout:
      ".\n├── docs\n│   └── r.md\n└── src\n    ├── app.py\n    └── lib\n\n4 directories, 2 files\nsrc\n├── app.py\n└── lib\n    └── u.js\ndocs\n└── r.md\n\n3 directories, 3 files\n 8.1K used in 2 directories, 2 files\n[       4096]  docs\n└── [         19]  r.md\n\n1 directory, 1 file\n",
  },
  {
    script: `${sources}; echo lib > .gitignore; tree --gitignore; tree -J -L 1 --noreport; tree -if --noreport .`,
    stdout:
      '.\n├── docs\n│   └── r.md\n└── src\n    └── app.py\n\n3 directories, 2 files\n[\n    {"type":"directory","name":".","contents":[\n        {"type":"directory","name":"docs"},\n        {"type":"directory","name":"src"}\n    ]}\n\n]\n.\n./docs\n./docs/r.md\n./src\n./src/app.py\n./src/lib\n./src/lib/u.js\n',
  },
  {
    script: `${sources}; tree -L 1; tree src/; tree -a --dirsfirst -I '.git|node_modules'`,
    stdout:
      ".\n├── docs\n└── src\n\n3 directories, 0 files\nsrc/\n├── app.py\n└── lib\n    └── u.js\n\n2 directories, 2 files\n.\n├── .hid\n│   └── x\n├── docs\n│   └── r.md\n└── src\n    ├── lib\n    │   └── u.js\n    └── app.py\n\n5 directories, 4 files\n",
  },
  {
    script: `${sources}; tree -d -L 2 src; tree -f docs; tree -F src; tree | tail -1`,
    stdout:
      "src\n└── lib\n\n2 directories\ndocs\n└── docs/r.md\n\n1 directory, 1 file\nsrc/\n├── app.py\n└── lib/\n    └── u.js\n\n2 directories, 2 files\n4 directories, 3 files\n",
  },
  {
    script: `${sources}; tree -J src | jq -c '.[0].contents | map(.name)'; tree -sh --noreport docs; tree -P '*.md'`,
    stdout:
      '["app.py","lib"]\n[4.0K]  docs\n└── [  19]  r.md\n.\n├── docs\n│   └── r.md\n└── src\n    └── lib\n\n4 directories, 1 file\n',
  },
]);

// Scripts that make the files which several case tables work on.

export const people = "printf 'id,name,city,age\\n1,Ann,Oslo,34\\n2,\"Bo, Jr\",Rome,7\\n3,Zoë,Oslo,101\\n' > p.csv";
export const database =
  "sqlite3 d.db \"create table u(id integer primary key, name text not null, score real); insert into u values(1,'Ann',9.5),(2,'Bo b',null),(3,'Cy',7); create table o(id, uid references u, total); insert into o values(10,1,25.5),(11,1,4),(12,3,100)\"";
export const sources =
  "mkdir -p src/lib docs .hid; printf 'import os\\ndef main():\\n    # TODO: fix\\n    return 1\\n' > src/app.py; printf 'const a = 1; // todo\\nexport function café() {}\\n' > src/lib/u.js; printf '# Title\\nTODO later\\n' > docs/r.md; echo TODO > .hid/x";
export const log =
  "printf '2024-01-01 INFO start id=12\\n2024-01-01 ERROR disk full id=7\\n2024-01-02 WARN slow\\n2024-01-02 INFO ok\\n2024-01-03 INFO ok\\n2024-01-03 error net id=33 id=34\\n' > a.log";
export const zip =
  "echo UEsDBAoAAAAAAIBSZVgAAAAAAAAAAAAAAAAFAAAAZG9jcy9QSwMECgAAAAAAgFJlWCAwOjYGAAAABgAAAAoAAABkb2NzL2EudHh0aGVsbG8KUEsDBBQAAAAIAIBSZVgicF8SSwAAAI0AAAAKAAAAZG9jcy9uLmNzdg3NRwHAMBAEsf+g8ZZz4U8sISAJE8qwOVweWkjIKKho0EYHXfTwwsLGwcWDNz744kcWEfnJkJIhmxxyyaOLipr+Y+nQTQ+99DGLD1BLAwQKAAAAAACAUmVYRqPodAgAAAAIAAAABgAAAHIuanNvbnsiYSI6MX0KUEsBAh4DCgAAAAAAgFJlWAAAAAAAAAAAAAAAAAUAAAAAAAAAAAAQAO1BAAAAAGRvY3MvUEsBAh4DCgAAAAAAgFJlWCAwOjYGAAAABgAAAAoAAAAAAAAAAQAAAKSBIwAAAGRvY3MvYS50eHRQSwECHgMUAAAACACAUmVYInBfEksAAACNAAAACgAAAAAAAAABAAAApIFRAAAAZG9jcy9uLmNzdlBLAQIeAwoAAAAAAIBSZVhGo+h0CAAAAAgAAAAGAAAAAAAAAAEAAACkgcQAAAByLmpzb25QSwUGAAAAAAQABADXAAAA8AAAAAAA | base64 -d > z.zip";
export const pair = "seq 20 > a; sed 's/^3$/three/; s/^17$/17\\nmore/' a > b";

import { testCases } from "../support/cases.js";
import { database, people } from "./fixtures.js";

testCases("sqlite3", [
  {
    script: `${people}; sqlite3 :memory: '.import --csv p.csv p' 'select city, count(*) from p group by 1 order by 2 desc'`,
    stdout: "Oslo|2\nRome|1\n",
  },
  {
    script: `${people}; sqlite3 -json :memory: -cmd '.mode csv' -cmd '.import p.csv p' -cmd '.mode json' 'select * from p where cast(age as int) > 30'`,
    stdout: '[{"id":"1","name":"Ann","city":"Oslo","age":"34"},\n{"id":"3","name":"Zoë","city":"Oslo","age":"101"}]\n',
  },
  {
    script: `${people}; sqlite3 <<EOF\n.mode csv\n.import p.csv p\n.headers on\n.mode column\nSELECT name,\n  age+1 AS next FROM p;\nEOF`,
    stdout: " name   next\n------  ----\nAnn       35\nBo, Jr     8\nZoë      102\n",
  },
  {
    script: `${people}; cat p.csv | sqlite3 -csv -header :memory: '.import /dev/stdin t' 'select name from t order by name desc'`,
    stdout: 'name\r\n"Zoë"\r\n"Bo, Jr"\r\nAnn\r\n',
  },
  {
    script: `${people}; sqlite3 x.db 'create table p(id int, name text, city text, age int)' '.import --csv --skip 1 p.csv p'; sqlite3 -markdown x.db 'select city, avg(age) a, max(age) from p group by city'`,
    stdout:
      "| city |  a   | max(age) |\n|------|------|----------|\n| Oslo | 67.5 |      101 |\n| Rome |  7.0 |        7 |\n",
  },
  {
    script: `${people}; sqlite3 :memory: ".import --csv '|tail -n 2 p.csv' t" 'select count(*) from t'`,
    stdout: "1\n",
  },
  {
    script:
      "printf 'a\\tb\\n1\\tx y\\n' > t.tsv; sqlite3 :memory: '.mode tabs' '.import t.tsv t' '.mode list' 'select b from t'",
    stdout: "x y\n",
  },
  {
    script: "printf 'a;b\\n1;2\\n' > t.csv; sqlite3 :memory: '.separator \";\"' '.import t.csv t' 'select b,a from t'",
    stdout: "2;1\n",
  },
  {
    script: `${database}; sqlite3 d.db .tables; sqlite3 d.db .schema; sqlite3 d.db 'pragma table_info(u)'`,
    stdout:
      "o     u\nCREATE TABLE u(id integer primary key, name text not null, score real);\nCREATE TABLE o(id, uid references u, total);\n0|id|INTEGER|0||1\n1|name|TEXT|1||0\n2|score|REAL|0||0\n",
  },
  {
    script: `${database}; sqlite3 -header -column d.db 'select u.name, sum(total) total from u left join o on o.uid=u.id group by 1'`,
    stdout: "name  total\n----  -----\nAnn    29.5\nBo b\nCy      100\n",
  },
  {
    script: `${database}; sqlite3 -box d.db 'select * from u'; sqlite3 -table d.db 'select * from o'`,
    stdout:
      "╭────┬──────┬───────╮\n│ id │ name │ score │\n╞════╪══════╪═══════╡\n│  1 │ Ann  │   9.5 │\n│  2 │ Bo b │       │\n│  3 │ Cy   │   7.0 │\n╰────┴──────┴───────╯\n+----+-----+-------+\n| id | uid | total |\n+----+-----+-------+\n| 10 |   1 |  25.5 |\n| 11 |   1 |     4 |\n| 12 |   3 |   100 |\n+----+-----+-------+\n",
  },
  {
    script: `${database}; sqlite3 -line d.db 'select * from u where id<3'`,
    stdout: "   id: 1\n name: Ann\nscore: 9.5\n\n   id: 2\n name: Bo b\nscore: \n",
  },
  {
    script: `${database}; sqlite3 d.db .dump > d.sql; cat d.sql; sqlite3 e.db < d.sql; sqlite3 e.db 'select count(*) from o'`,
    stdout:
      "PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\nCREATE TABLE u(id integer primary key, name text not null, score real);\nINSERT INTO u VALUES(1,'Ann',9.5);\nINSERT INTO u VALUES(2,'Bo b',NULL);\nINSERT INTO u VALUES(3,'Cy',7.0);\nCREATE TABLE o(id, uid references u, total);\nINSERT INTO o VALUES(10,1,25.5);\nINSERT INTO o VALUES(11,1,4);\nINSERT INTO o VALUES(12,3,100);\nCOMMIT;\n3\n",
  },
  {
    script: `${database}; sqlite3 d.db '.headers on' '.mode csv' '.output out.csv' 'select * from u' '.output stdout' 'select 1'; cat out.csv`,
    stdout: '1\r\n1\r\nid,name,score\r\n1,Ann,9.5\r\n2,"Bo b",\r\n3,Cy,7.0\r\n',
  },
  {
    script: `${database}; sqlite3 d.db '.once o.txt' 'select name from u' 'select 2'; cat o.txt`,
    stdout: "2\nAnn\nBo b\nCy\n",
  },
  {
    script: `${database}; sqlite3 d.db 'update u set score=0 where score is null returning id' 'select changes()'`,
    stdout: "2\n1\n",
  },
  {
    script: `${database}; sqlite3 d.db 'insert into u values(1,"x",1)'; echo $?; sqlite3 d.db 'select count(*) from u'`,
    stdout: "1\n3\n",
  },
  {
    script: `${database}; sqlite3 d.db 'begin; delete from u; rollback; select count(*) from u'; sqlite3 d.db 'begin; delete from u'; sqlite3 d.db 'select count(*) from u'`,
    stdout: "3\n3\n",
  },
  { script: `${database}; sqlite3 -readonly d.db 'delete from u'; echo $?`, stdout: "1\n" },
  {
    script: `${database}; sqlite3 e.db "attach 'd.db' as d; create table t as select name from d.u; insert into d.o values(1,1,1)"; sqlite3 e.db 'select * from t'; sqlite3 d.db 'select count(*) from o'`,
    stdout: "Ann\nBo b\nCy\n4\n",
  },
  {
    script: `${database}; sqlite3 d.db '.backup b.db' "vacuum into 'c.db'" vacuum; for f in b c d; do sqlite3 $f.db 'pragma integrity_check' 'select count(*) from u'; done`,
    stdout: "ok\n3\nok\n3\nok\n3\n",
  },
  {
    script: `${database}; sqlite3 -separator $'\\t' -nullvalue NULL d.db 'select * from u'`,
    stdout: "1\tAnn\t9.5\n2\tBo b\tNULL\n3\tCy\t7.0\n",
  },
  {
    script: `${database}; sqlite3 d.db 'select name, rank() over (order by score desc), printf("%.2f", score) from u'`,
    stdout: "Ann|1|9.50\nCy|2|7.00\nBo b|3|0.00\n",
  },
  {
    script: `${database}; sqlite3 d.db "select json_group_array(json_object('n',name,'s',score)) from u"`,
    stdout: '[{"n":"Ann","s":9.5},{"n":"Bo b","s":null},{"n":"Cy","s":7.0}]\n',
  },
  {
    script: `${database}; sqlite3 d.db 'select id from u' | while read id; do sqlite3 d.db "update u set score=$id*2 where id=$id"; done; sqlite3 d.db 'select sum(score) from u'`,
    stdout: "12.0\n",
  },
  {
    script: `${database}; sqlite3 d.db '.mode insert users' 'select * from u'; sqlite3 -quote d.db 'select * from u'; sqlite3 -html d.db 'select name from u limit 1'`,
    stdout:
      "INSERT INTO users VALUES(1,'Ann',9.5);\nINSERT INTO users VALUES(2,'Bo b',NULL);\nINSERT INTO users VALUES(3,'Cy',7.0);\n1,'Ann',9.5\n2,'Bo b',NULL\n3,'Cy',7.0\n<TR>\n<TH>name\n</TR>\n<TR>\n<TD>Ann\n</TR>\n",
  },
  {
    script: `${database}; sqlite3 d.db 'create index i on o(uid)' .indexes 'explain query plan select * from o where uid=1'`,
    stdout: "i\nQUERY PLAN\n`--SEARCH o USING INDEX i (uid=?)\n",
  },
  { script: `${database}; sqlite3 d.db ".param set :n Ann" 'select id from u where name=:n'`, stdout: "1\n" },
  {
    script: `${database}; echo 'select 1; select nope;\nselect 3;' | sqlite3 d.db; echo $?; printf 'select nope;\\nselect 3;\\n' | sqlite3 -bail d.db`,
    stdout: "1\n3\n1\n",
    status: 1,
  },
  {
    script: `${database}; echo 'select count(*) from u;' > q.sql; sqlite3 d.db '.read q.sql'; sqlite3 -init q.sql d.db .quit`,
    stdout: "3\n3\n",
  },
  {
    script: `${database}; sqlite3 d.db "select name from u where name regexp '^[AB]' and name like '%n%'"`,
    stdout: "Ann\n",
  },
  {
    script:
      'echo \'[{"id":9007199254740993,"t":["a","b"]},{"id":2,"t":[]}]\' > j.json; sqlite3 -json :memory: "select value->>\'id\' id, json_array_length(value,\'$.t\') n from json_each(readfile(\'j.json\'))"',
    stdout: '[{"id":9007199254740993,"n":2},\n{"id":2,"n":0}]\n',
  },
  {
    script:
      "sqlite3 :memory: \"select date('2024-01-31','+1 month'), strftime('%Y-%W','2024-03-05'), julianday('2024-03-01')-julianday('2024-02-01'), unixepoch('2024-01-01')\"",
    stdout: "2024-03-02|2024-10|29.0|1704067200\n",
  },
  {
    script: "sqlite3 :memory: 'select 10/3, 10/3.0, round(2.675,2), 1e20, sqrt(2), 9223372036854775807+1'",
    stdout: "3|3.3333333333333335|2.67|1.0e+20|1.4142135623730952|9.2233720368547758e+18\n",
  },
  {
    script:
      "sqlite3 :memory: 'select group_concat(value) from generate_series(0,20,5)'; sqlite3 '' 'with recursive c(x) as (select 1 union all select x+1 from c where x<3) select * from c'",
    stdout: "0,5,10,15,20\n1\n2\n3\n",
  },
  {
    script:
      "sqlite3 :memory: \"create virtual table f using fts5(b); insert into f values('quick fox'),('lazy dog'); select highlight(f,0,'[',']') from f where f match 'fox'\"",
    stdout: "quick [fox]\n",
  },
  {
    script:
      "sqlite3 :memory: \"select writefile('o.txt','hi')\"; cat o.txt; sqlite3 :memory: \"select median(value) from json_each('[1,2,9]')\"",
    stdout: "2\nhi2.0\n",
  },
  {
    script: "echo hello world this is text > n.db; sqlite3 n.db 'select * from sqlite_master'; echo $?",
    stdout: "1\n",
  },
  {
    script: "sqlite3 -version | cut -d' ' -f1; sqlite3 :memory: 'select sqlite_version()'",
    stdout: "3.53.4\n3.53.4\n",
  },
  {
    script: `${people}; sqlite3 -csv :memory: '.import p.csv p' "select upper(name)||' ('||city||')' from p" | tr -d '\\r'`,
    stdout: '"ANN (Oslo)"\n"BO, JR (Rome)"\n"ZOë (Oslo)"\n',
  },
  {
    script: `${people}; sqlite3 :memory: -cmd '.import -csv p.csv p' -cmd '.mode markdown' "SELECT city AS 'The City', group_concat(name, '; ') FROM p GROUP BY city"`,
    stdout:
      "| The City | group_concat(name, '; ') |\n|----------|--------------------------|\n| Oslo     | Ann; Zoë                 |\n| Rome     | Bo, Jr                   |\n",
  },
  {
    script: `${people}; printf 'id,total\\n1,5.5\\n1,6\\n3,1\\n' > o.csv; sqlite3 -header :memory: '.import --csv p.csv p' '.import --csv o.csv o' 'select name, sum(total) s from p join o using(id) group by 1'`,
    stdout: "name|s\nAnn|11.5\nZoë|1\n",
  },
  {
    script: `${people}; sqlite3 x.db '.import --csv p.csv p' '.import --csv --skip 1 p.csv p' 'select count(*) from p'`,
    stdout: "6\n",
  },
  {
    script: `${people}; sqlite3 x.db '.import --csv p.csv p' '.import --csv p.csv p' 'select count(*) from p'`,
    stdout: "7\n",
  },
  {
    script: `${people}; sqlite3 :memory: '.import --csv p.csv p' .tables 'select name from pragma_table_info("p")'`,
    stdout: "p\nid\nname\ncity\nage\n",
  },
  {
    script: `${people}; sqlite3 :memory: '.import --csv --schema temp p.csv p' 'select count(*) from temp.p'`,
    stdout: "3\n",
  },
  { script: `${people}; sqlite3 :memory: '.import --csv nope.csv p' 'select 1'; echo $?`, stdout: "1\n" },
  { script: `${people}; sqlite3 :memory: ".import --csv "<(cat p.csv)" p" 'select max(name) from p'`, stdout: "Zoë\n" },
  {
    script:
      'printf \'First Name,Unit Price\\n"A ""x""","1\\n2"\\n\' > \'my f.csv\'; sqlite3 -json :memory: ".import --csv \'my f.csv\' t" \'select "First Name", [Unit Price] from t\'',
    stdout: '[{"First Name":"A \\"x\\"","Unit Price":"1\\n2"}]\n',
  },
  {
    script:
      "printf '\\xef\\xbb\\xbfa,b\\r\\n1,2\\r\\n' > t.csv; sqlite3 :memory: '.import --csv t.csv t' 'select a,length(b) from t'",
    stdout: "1|1\n",
  },
  {
    script:
      'printf \'{"a":1}\\n{"a":2,"b":"x,y"}\\n\' > l.jsonl; sqlite3 :memory: \'create table r(j)\' \'.separator "\\t"\' \'.import l.jsonl r\' "select sum(j->>\'a\') from r"',
    stdout: "3\n",
  },
  {
    script:
      "printf '{\"a\":1}\\n{\"a\":2}\\n' > l.jsonl; sqlite3 :memory: 'create table r(j)' '.mode ascii' '.separator \"\\037\" \"\\n\"' '.import l.jsonl r' '.mode list' \"select j->>'a' from r\"",
    stdout: "1\n2\n",
  },
  {
    script: "seq 5 | sqlite3 :memory: 'create table n(x int)' '.import /dev/stdin n' 'select sum(x), avg(x) from n'",
    stdout: "15|3.0\n",
  },
  { script: "printf 'a|b\\n1|2\\n' > t; sqlite3 :memory: '.import t t' 'select a+b from t'", stdout: "3\n" },
  {
    script: "printf 'a,b\\n1\\n2,3\\n' > t.csv; sqlite3 :memory: '.import --csv t.csv t' 'select * from t'",
    stdout: "1|\n2|3\n",
  },
  {
    script: `${database}; sqlite3 d.db 'select * from u' -json; sqlite3 --header --csv d.db 'select * from o'`,
    stdout:
      '[{"id":1,"name":"Ann","score":9.5},\n{"id":2,"name":"Bo b","score":null},\n{"id":3,"name":"Cy","score":7.0}]\nid,uid,total\r\n10,1,25.5\r\n11,1,4\r\n12,3,100\r\n',
  },
  {
    script: `${database}; sqlite3 d.db <<< 'select count(*) from u'; sqlite3 d.db '.schema u' '.tables o'`,
    stdout: "3\nCREATE TABLE u(id integer primary key, name text not null, score real);\no\n",
  },
  {
    script: `${database}; sqlite3 d.db "select name, sql from sqlite_master where type='table' order by 1"`,
    stdout:
      "o|CREATE TABLE o(id, uid references u, total)\nu|CREATE TABLE u(id integer primary key, name text not null, score real)\n",
  },
  {
    script: `${database}; sqlite3 d.db 'pragma foreign_keys=on; insert into o values(1,99,1)'; echo $?`,
    stdout: "1\n",
  },
  {
    script: `${database}; sqlite3 d.db 'pragma user_version=3'; sqlite3 d.db 'pragma user_version' 'pragma page_size' 'pragma foreign_key_list(o)'`,
    stdout: "3\n4096\n0|0|u|uid||NO ACTION|NO ACTION|NONE\n",
  },
  {
    script: `${database}; sqlite3 d.db "alter table u add email text default ''; alter table u rename column score to s" .schema`,
    stdout:
      "CREATE TABLE u(id integer primary key, name text not null, s real, email text default '');\nCREATE TABLE o(id, uid references u, total);\n",
  },
  {
    script: `${database}; sqlite3 d.db "insert into u values(1,'N',1) on conflict(id) do update set name=excluded.name; select name from u where id=1; insert into u(name) values('x'); select last_insert_rowid()"`,
    stdout: "N\n4\n",
  },
  {
    script: `${database}; sqlite3 d.db 'create view v as select name from u; create trigger t after delete on u begin delete from o where uid=old.id; end; delete from u where id=1; select count(*) from o' .schema`,
    stdout:
      "1\nCREATE TABLE u(id integer primary key, name text not null, score real);\nCREATE TABLE o(id, uid references u, total);\nCREATE VIEW v as select name from u\n/* v(name) */;\nCREATE TRIGGER t after delete on u begin delete from o where uid=old.id; end;\n",
  },
  {
    script: `${database}; sqlite3 d.db '.mode column' '.width 3 10' 'select * from u'`,
    stdout:
      "id      name     score\n---  ----------  -----\n  1  Ann           9.5\n  2  Bo b\n  3  Cy            7.0\n",
  },
  {
    script: `${database}; sqlite3 d.db '.mode json' '.once r.json' 'select * from o'; cat r.json; sqlite3 -json d.db 'select * from o where 0'`,
    stdout: '[{"id":10,"uid":1,"total":25.5},\n{"id":11,"uid":1,"total":4},\n{"id":12,"uid":3,"total":100}]\n',
  },
  {
    script: `${database}; sqlite3 d.db '.mode csv' '.nullvalue NULL' 'select * from u'`,
    stdout: '1,Ann,9.5\r\n2,"Bo b",NULL\r\n3,Cy,7.0\r\n',
  },
  {
    script: `${database}; sqlite3 -tabs -header d.db 'select id, score from u'; sqlite3 d.db '.mode qbox' 'select * from u'`,
    stdout:
      "id\tscore\n1\t9.5\n2\t\n3\t7.0\n╭────┬────────┬───────╮\n│ id │  name  │ score │\n╞════╪════════╪═══════╡\n│  1 │ 'Ann'  │   9.5 │\n│  2 │ 'Bo b' │ NULL  │\n│  3 │ 'Cy'   │   7.0 │\n╰────┴────────┴───────╯\n",
  },
  {
    script: `${database}; sqlite3 d.db '.dump u' '.changes on' 'delete from o'`,
    stdout:
      "PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\nCREATE TABLE u(id integer primary key, name text not null, score real);\nINSERT INTO u VALUES(1,'Ann',9.5);\nINSERT INTO u VALUES(2,'Bo b',NULL);\nINSERT INTO u VALUES(3,'Cy',7.0);\nCOMMIT;\nchanges: 3   total_changes: 3\n",
  },
  {
    script: `${database}; sqlite3 'file:d.db?mode=ro' 'select count(*) from u'; sqlite3 <<E2\n.open d.db\nselect max(id) from o;\n.print done\nE2`,
    stdout: "3\n12\ndone\n",
  },
  {
    script: `${database}; cp d.db e.db; sqlite3 e.db 'drop table o'; sqlite3 d.db .tables; sqlite3 e.db .tables; gzip d.db; gunzip d.db.gz; sqlite3 d.db 'pragma quick_check'`,
    stdout: "o     u\nu\nok\n",
  },
  {
    script: `${database}; sqlite3 d.db "\n  -- totals\n  SELECT uid,\n    total\n  FROM o;\n  SELECT 2;\n"`,
    stdout: "1|25.5\n1|4\n3|100\n2\n",
  },
  { script: `${database}; sqlite3 d.db "select name from u where name = \\"Ann\\""`, stdout: "Ann\n" },
  {
    script: `${database}; sqlite3 d.db '.headers on' '.separator ", "' 'select id, name from u' '.mode line' 'select count(*) from u'`,
    stdout: "id, name\n1, Ann\n2, Bo b\n3, Cy\ncount(*): 3\n",
  },
  {
    script: `${database}; sqlite3 d.db 'delete from o order by total limit 1' 'select count(*) from o'`,
    stdout: "",
    status: 1,
  },
  {
    script: `${database}; sqlite3 d.db '.echo on' 'select 1' '.timeout 5000' '.databases' | sed 's|/.*/||'`,
    stdout: "select 1\n1\n.timeout 5000\n.databases\nmain: w\n",
  },
  {
    script:
      "sqlite3 :memory: \"select format('%,d',1234567), iif(1,'a','b'), concat_ws('-',1,2), string_agg(value,','), hex('é'), length('é'), substr('héllo',2,2), pow(2,10), cast('12abc' as int) from json_each('[1,2]')\"",
    stdout: "1,234,567|a|1-2|1,2|C3A9|1|él|1024.0|12\n",
  },
  {
    script:
      'sqlite3 :memory: "select fullkey, atom from json_tree(\'{\\"a\\":[1,{\\"b\\":null}]}\')" "select json_pretty(\'{\\"a\\":1}\')"',
    stdout: '$|\n$.a|\n$.a[0]|1\n$.a[1]|\n$.a[1].b|\n{\n    "a": 1\n}\n',
  },
  {
    script: "sqlite3 -json :memory: \"select 1 a, 1.0 b, 'é\\\"' c, null d, json_object('k',1) e\"",
    stdout: '[{"a":1,"b":1.0,"c":"é\\"","d":null,"e":"{\\"k\\":1}"}]\n',
  },
  {
    script:
      "for i in 1 2 3; do echo \"insert into t values($i);\"; done | (echo 'create table t(a); begin;'; cat; echo 'commit; select sum(a) from t;') | sqlite3 t.db",
    stdout: "6\n",
  },
  {
    script:
      "sqlite3 -column :memory: \"select 'a' x, null y union all select 'bbb', 12.5\"; sqlite3 -markdown :memory: \"select 'a|b' x\"",
    stdout: " x    y\n---  ----\na\nbbb  12.5\n|  x  |\n|-----|\n| a|b |\n",
  },
  {
    script:
      'echo \'[{"id":1,"status":"open","amt":5},{"id":2,"status":"closed","amt":7.5},{"id":3,"status":"open","amt":1}]\' > t.json; jq -r \'(.[0]|keys_unsorted), (.[]|[.[]]) | @csv\' t.json > t.csv; sqlite3 :memory: \'.import --csv t.csv t\' \'select status, sum(amt) from t group by status\'',
    stdout: "closed|7.5\nopen|6\n",
  },
  {
    script:
      'echo \'[{"id":1,"n":"a"},{"id":2,"n":"b"}]\' > u.json; sqlite3 w.db "create table u as select json_extract(value,\'$.id\') as id, json_extract(value,\'$.n\') as n from json_each(readfile(\'u.json\'))"; sqlite3 w.db .schema; sqlite3 -json w.db \'select * from u\' | jq -c .',
    stdout: 'CREATE TABLE u(id,n);\n[{"id":1,"n":"a"},{"id":2,"n":"b"}]\n',
  },
  { script: "j='[1,2,3]'; sqlite3 :memory: \"select sum(value) from json_each('$j')\"", stdout: "6\n" },
  {
    script: `${people}; sqlite3 -header -csv :memory: ".import --csv p.csv p" "select * from p order by cast(age as integer) desc limit 2" > top.csv; cat top.csv`,
    stdout: 'id,name,city,age\r\n3,"Zoë",Oslo,101\r\n1,Ann,Oslo,34\r\n',
  },
  {
    script: `${people}; sqlite3 p.db <<'SQL'\nCREATE TABLE people (\n  id INTEGER PRIMARY KEY,\n  name TEXT,\n  city TEXT, -- where\n  age INTEGER\n);\n.import --csv --skip 1 p.csv people\n.mode box\nSELECT city, COUNT(*) AS n, ROUND(AVG(age), 1) AS avg_age FROM people GROUP BY city HAVING n > 0;\n.schema people\nSQL`,
    stdout:
      "╭──────┬───┬─────────╮\n│ city │ n │ avg_age │\n╞══════╪═══╪═════════╡\n│ Oslo │ 2 │    67.5 │\n│ Rome │ 1 │     7.0 │\n╰──────┴───┴─────────╯\nCREATE TABLE people (\n  id INTEGER PRIMARY KEY,\n  name TEXT,\n  city TEXT, -- where\n  age INTEGER\n);\n",
  },
  {
    script: `${people}; sqlite3 -cmd '.import --csv p.csv p' -table :memory: 'select * from p'`,
    stdout:
      "+----+--------+------+-----+\n| id |  name  | city | age |\n+----+--------+------+-----+\n| 1  | Ann    | Oslo | 34  |\n| 2  | Bo, Jr | Rome | 7   |\n| 3  | Zoë    | Oslo | 101 |\n+----+--------+------+-----+\n",
  },
  {
    script: `${people}; sqlite3 :memory: '.mode csv' '.import p.csv p' '.mode list' "select name from p where city='Oslo'" | sort -r`,
    stdout: "Zoë\nAnn\n",
  },
  {
    script: `${people}; tail -n +2 p.csv | sqlite3 :memory: 'create table p(a,b,c,d int)' '.import --csv /dev/stdin p' 'select max(d) from p'`,
    stdout: "101\n",
  },
  {
    script: `${people}; sqlite3 :memory: 'create table p(id integer primary key, b,c,d)' '.import --csv p.csv p' 'select count(*) from p'; echo $?`,
    stdout: "1\n",
  },
  {
    script: `${people}; cp p.csv q.csv; for f in p q; do sqlite3 all.db ".import --csv $f.csv $f"; done; sqlite3 all.db .tables 'select count(*) from (select * from p except select * from q)'`,
    stdout: "p     q\n0\n",
  },
  {
    script:
      "printf 'sku\\tqty\\nA-1\\t3\\nB-2\\t4\\n' > s.tsv; sqlite3 -separator $'\\t' :memory: '.import s.tsv s' 'select sku, qty*2 from s'",
    stdout: "A-1\t6\nB-2\t8\n",
  },
  {
    script:
      "printf 'd,v\\n2024-01-05,1\\n2024-01-20,2\\n2024-02-01,4\\n' > s.csv; sqlite3 -column -header :memory: '.import --csv s.csv s' \"select strftime('%Y-%m',d) month, sum(v) total, sum(sum(v)) over (order by min(d)) running from s group by 1\"",
    stdout: " month   total  running\n-------  -----  -------\n2024-01      3        3\n2024-02      4        7\n",
  },
  {
    script: "printf 'zip,n\\n00123,1\\n' > s.csv; sqlite3 -json :memory: '.import --csv s.csv s' 'select * from s'",
    stdout: '[{"zip":"00123","n":"1"}]\n',
  },
  {
    script: `${database}; n=$(sqlite3 d.db 'SELECT COUNT(*) FROM u;'); echo "n=$n"; sqlite3 d.db 'select 1 from u where id=9' | wc -c`,
    stdout: "n=3\n0\n",
  },
  {
    script: `${database}; sqlite3 d.db 'select id,name from u' | while IFS='|' read -r i n; do echo "$i=$n"; done`,
    stdout: "1=Ann\n2=Bo b\n3=Cy\n",
  },
  {
    script: `${database}; for t in $(sqlite3 d.db .tables); do echo "$t $(sqlite3 d.db "select count(*) from $t")"; done`,
    stdout: "o 3\nu 3\n",
  },
  {
    script: `${database}; sqlite3 d.db '.schema --indent' '.indices'`,
    stdout:
      "CREATE TABLE u(id integer primary key, name text not null, score real);\nCREATE TABLE o(id, uid references u, total);\n",
  },
  {
    script: `${database}; sqlite3 -header -column d.db 'PRAGMA table_info(u);'`,
    stdout:
      "cid  name    type    notnull  dflt_value  pk\n---  -----  -------  -------  ----------  --\n  0  id     INTEGER        0               1\n  1  name   TEXT           1               0\n  2  score  REAL           0               0\n",
  },
  {
    script: `${database}; sqlite3 d.db "select name from u where not exists (select 1 from o where uid=u.id)" "select coalesce(score,'n/a') from u"`,
    stdout: "Bo b\n9.5\nn/a\n7.0\n",
  },
  {
    script: `${database}; sqlite3 d.db "with s as (select uid, sum(total) t from o group by 1) select name, t, round(100.0*t/(select sum(t) from s),1) from s join u on u.id=uid order by t desc"`,
    stdout: "Cy|100|77.2\nAnn|29.5|22.8\n",
  },
  {
    script: `${database}; sqlite3 d.db 'select * from u full outer join o on o.uid=u.id order by 1,4'`,
    stdout: "1|Ann|9.5|10|1|25.5\n1|Ann|9.5|11|1|4\n2|Bo b||||\n3|Cy|7.0|12|3|100\n",
  },
  {
    script: `${database}; sqlite3 -json d.db 'select u.id, o.id from u join o on uid=u.id limit 1'`,
    stdout: '[{"id":1,"id":10}]\n',
  },
  {
    script: `${database}; sqlite3 d.db 'select * from nope' 2>&1 | grep -o 'no such table: nope'; sqlite3 d.db 'selct' 2>&1 | grep -c 'syntax error'`,
    stdout: "no such table: nope\n1\n",
  },
  {
    script: `${database}; sqlite3 d.db 'insert into u(name) values(null)' 2>&1 | grep -o 'NOT NULL.*'`,
    stdout: "NOT NULL constraint failed: u.name\n",
  },
  {
    script: `${database}; sqlite3 -batch -noheader d.db 'select name from u limit 1'; sqlite3 -bail -echo d.db 'select 1;'`,
    stdout: "Ann\nselect 1;\n1\n",
  },
  {
    script: `${database}; sqlite3 d.db .dump | grep -c INSERT; sqlite3 d.db .dump | gzip > d.sql.gz; zcat d.sql.gz | sqlite3 n.db; sqlite3 n.db .tables`,
    stdout: "6\no     u\n",
  },
  {
    script: `${database}; sqlite3 d.db '.headers on' '.mode markdown' 'select name, score from u' '.print' 'select count(*) from o'`,
    stdout:
      "| name | score |\n|------|-------|\n| Ann  |   9.5 |\n| Bo b |       |\n| Cy   |   7.0 |\n\n| count(*) |\n|----------|\n|        3 |\n",
  },
  {
    script: `${database}; sqlite3 d.db '.output r.md' '.mode markdown' 'select 1 a' '.output'; cat r.md`,
    stdout: "| a |\n|---|\n| 1 |\n",
  },
  {
    script: `${database}; sqlite3 d.db 'create unique index n on u(name)' "insert or ignore into u(name) values('Ann')" "replace into u values(2,'Z',1)" 'select * from u'`,
    stdout: "1|Ann|9.5\n2|Z|1.0\n3|Cy|7.0\n",
  },
  {
    script: `${database}; sqlite3 d.db "update o set total=total+u.score from u where u.id=uid" 'select total from o'`,
    stdout: "35.0\n13.5\n107.0\n",
  },
  {
    script: `${database}; sqlite3 d.db 'create temp table t as select * from u' 'select count(*) from t'; sqlite3 d.db .tables`,
    stdout: "3\no     u\n",
  },
  {
    script: `${database}; sqlite3 d.db -cmd '.parameter init' -cmd ".parameter set @min 8" 'select name from u where score>@min'`,
    stdout: "Ann\n",
  },
  {
    script: `${database}; sqlite3 -line d.db 'select count(*) as n, min(total) lo, avg(total) mean from o'`,
    stdout: "   n: 3\n  lo: 4\nmean: 43.166666666666664\n",
  },
  {
    script: `${database}; sqlite3 -csv d.db 'select id,total from o' | awk -F, '{s+=$2} END{print s}'`,
    stdout: "129.5\n",
  },
  {
    script: `${database}; sqlite3 d.db "select typeof(score), quote(name), instr(name,' '), replace(lower(name),' ','_') from u"`,
    stdout: "real|'Ann'|0|ann\nnull|'Bo b'|3|bo_b\nreal|'Cy'|0|cy\n",
  },
  {
    script: `${database}; sqlite3 d.db '.mode column' '.headers off' 'select name, id from u'`,
    stdout: "Ann   1\nBo b  2\nCy    3\n",
  },
  {
    script: `${database}; sqlite3 d.db 'select * from u' 'select * from o' | head -2; sqlite3 d.db 'drop table if exists z; create table z(a) strict' ; echo $?`,
    stdout: "1|Ann|9.5\n2|Bo b|\n1\n",
  },
  {
    script:
      "sqlite3 :memory: \"select datetime('2024-03-10T12:00:00Z','+2 hours'), datetime(1700000000,'unixepoch'), date('2024-03-10','weekday 1','start of month'), timediff('2024-03-01','2024-01-01')\"",
    stdout: "2024-03-10 14:00:00|2023-11-14 22:13:20|2024-03-01|+0000-02-00 00:00:00.000\n",
  },
  {
    script:
      "TZ=Asia/Tokyo sqlite3 :memory: \"select datetime('2024-01-01 00:00','localtime')\"; sqlite3 :memory: \"select length(date('now')), length(hex(randomblob(8))), abs(random())>=0\"",
    stdout: "2024-01-01 09:00:00\n10|16|1\n",
  },
  {
    script:
      "sqlite3 :memory: \"select date('2024-01-01', '+'||value||' days') from generate_series(0,2)\"; sqlite3 :memory: 'select 0.1+0.2, 1e-7, 100*1.1, 7%3, ln(10), ceil(1.2)'",
    stdout:
      "2024-01-01\n2024-01-02\n2024-01-03\n0.30000000000000004|1.0e-07|110.00000000000001|1|2.3025850929940459|2.0\n",
  },
  { script: "echo 'select 1+1' | sqlite3; sqlite3 :memory: 'values (1,2),(3,4)'", stdout: "2\n1|2\n3|4\n" },
  {
    script:
      "sqlite3 :memory: \"select json_set('{\\\"a\\\":1}','$.b',json('[1]')), json_patch('{\\\"a\\\":1}','{\\\"a\\\":null}'), json_valid('{'), json_group_object('k',2)\"",
    stdout: '{"a":1,"b":[1]}|{}|0|{"k":2}\n',
  },
  {
    script: "sqlite3 :memory: 'create table t(id integer primary key autoincrement); insert into t values(7)' .dump",
    stdout:
      "PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\nCREATE TABLE t(id integer primary key autoincrement);\nINSERT INTO t VALUES(7);\nPRAGMA writable_schema=ON;\nCREATE TABLE IF NOT EXISTS sqlite_sequence(name,seq);\nDELETE FROM sqlite_sequence;\nINSERT INTO sqlite_sequence VALUES('t',7);\nPRAGMA writable_schema=OFF;\nCOMMIT;\n",
  },
  {
    script:
      "sqlite3 :memory: 'create virtual table v using fts5(a); insert into v values(1)' .dump | sqlite3 d; sqlite3 d 'select * from v(1)'",
    stdout: "1\n",
  },
  {
    script:
      "sqlite3 :memory: '.parameter set :r 1.5' \".parameter set :b x'4142'\" 'select :r, base64(:b), sha1(:b)' '.parameter unset :b' '.parameter list'",
    stdout: "1.5|QUI=\n|06d945942aa26a61be18c3e22bf19bbca8dd2b5d\n:r 1.5\n",
  },
  {
    script:
      "printf 'title\\x1ea\\x1fb\\x1e1\\x1f2\\x1e' > f; sqlite3 :memory: '.import --ascii --skip 1 f t' 'select b, a from t'",
    stdout: "2|1\n",
  },
  {
    script:
      "sqlite3 :memory: '.mode table --wrap 5' \"select 'abcdefghijkl' a\" '.mode html' \"select '<&' h\" '.mode quote' \"select x'00ff', char(1)\" '.exit 3'",
    stdout:
      "+-------+\n|   a   |\n+-------+\n| abcde |\n| fghij |\n| kl    |\n+-------+\n<TR>\n<TH>h\n</TR>\n<TR>\n<TD>&lt;&amp;\n</TR>\nx'00ff',unistr('\\u0001')\n",
    status: 3,
  },
  {
    script: "sqlite3 :memory: '.mode table --escape off' \"select char(27) || '[1mab' a union select 'abc'\"",
    stdout: "+-----+\n|  a  |\n+-----+\n| \u001b[1mab  |\n| abc |\n+-----+\n",
  },
]);

testCases("sqlite3, different on purpose", [
  {
    script: `echo '[1,2]' | sqlite3 :memory: "select count(*) from generate_series(1,3) cross join json_each(readfile('/dev/stdin'))"`,
    stdout: "6\n",
    differs: "its readfile cannot read a pipe",
  },
  {
    script: `${people}; sqlite3 :memory: '.import --csv p.csv p' 'select name from p where id = 1'`,
    stdout: "Ann\n",
    differs: "3.53 gives imported columns no type, and finds nothing",
  },
  {
    script: `${people}; sqlite3 :memory: '.import p.csv p' 'select count(city) from p'`,
    stdout: "3\n",
    differs: "it reads one column",
  },
  {
    script: `echo '[1,2]' | sqlite3 :memory: "select sum(value) from json_each(readfile('/dev/stdin'))"`,
    stdout: "3\n",
    differs: "its readfile cannot read a pipe",
  },
  {
    script: `sqlite3 :memory: "select * from json_each(readfile('no.json'))"`,
    status: 1,
    stderr: /readfile: no.json: No such file/,
    differs: "it gives no rows, in silence",
  },
  {
    script: `sqlite3 -nullvalue - -csv :memory: 'select null'`,
    stdout: "-\r\n",
    differs: "a mode resets the null text",
  },
  {
    script: "sqlite3 -json :memory: 'select 1e999 x'",
    stdout: '[{"x":9.0e+999}]\n',
    differs: "it prints Inf, which is not JSON",
  },
  { script: "sqlite3 d.db 'pragma journal_mode=wal'", stdout: "delete\n", differs: "there is no write-ahead log" },
  { script: "sqlite3 'select 1 from t'; ls", stderr: /Put :memory:/, differs: "it takes the query for a file name" },
  {
    script: "sqlite3 :memory: $'.mode json\\nselect 1 a'",
    stdout: '[{"a":1}]\n',
    differs: "an argument is one dot command",
  },
  { script: `sqlite3 :memory: 'select "nmae"'`, stdout: "nmae\n", stderr: /no column is named "nmae"/ },
  { script: "sqlite3 :memory: '.load x'", status: 1, stderr: /unsupported command ".load"/ },
  { script: "sqlite3 -nope", status: 1, stderr: /unsupported option "-nope"/ },
]);

const imported = (content: string, command = ".import --csv f t") =>
  `printf '${content}' > f; sqlite3 d.db '${command}'; sqlite3 -header d.db 'select * from t'`;

testCases("sqlite3 imports files as people save them", [
  ...[
    "a;b\\n1;2\\n",
    "a, b\\n1, 2\\n",
    "a,b,\\n1,2,\\n",
    "a\\tb\\r1\\t2\\r",
    "Report\\n\\na,b\\n1,2\\n,\\n",
    "sep=;\\na;b\\n1;2",
    "\\xff\\xfea\\0,\\0b\\0\\n\\0001\\0,\\0002\\0",
  ].map((content) => ({
    script: imported(content),
    stdout: "a|b\n1|2\n",
    differs: "it reads the file as it stands",
  })),
  {
    script: `sqlite3 d.db 'create table t(a,b)'; ${imported("x;y\\r\\n1;2\\r\\n\\r\\n", ".import --csv --skip 1 f t")}`,
    stdout: "a|b\n1|2\n",
    differs: "it reads one column",
  },
  {
    script: imported("a,b,c\\n1,2,3\\n1 row\\n"),
    status: 1,
    stderr: /found 1 in "1 row"/,
    differs: "it imports the footer",
  },
  { script: imported("a,b\\n1\\n"), stdout: "a|b\n1|\n", stderr: /expected 2 columns but found 1/ },
  {
    script: imported("a,b\\n1,2\\n3,4,5\\n"),
    status: 1,
    stderr: /line 3 has 3 fields.*\nNothing was imported/,
    differs: "it drops the extra field",
  },
  {
    script: imported('a,b\\n1,"2\\n'),
    status: 1,
    stderr: /line 2: a quoted field is never closed/,
    differs: "it imports the rest as one field",
  },
  {
    script: imported("a,b\\ncaf\\xe9,2\\n"),
    status: 1,
    stderr: /iconv -f WINDOWS-1252/,
    differs: "it stores invalid text",
  },
]);

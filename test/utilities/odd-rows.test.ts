import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createShell } from "../../src/index.js";

const shell = await createShell({});
after(() => shell.close());

const readers = {
  yq: "yq -p csv length t.csv",
  sqlite3: "sqlite3 :memory: '.import --csv t.csv t' 'select count(*) from t'",
};

const tables = [
  ["a,b\nx,1\ny,2\nTotal,3\n", 3, /last row looks like totals.*Total,3/],
  ["a,b,c\nx,p,1\ny,q,2\n,Grand total:,3\n", 3, /last row looks like totals/],
  ["name,mass\n,kg\nx,1\ny,2\n", 3, /first row looks like units or names.*kg/],
  ["Report,2024,\n,,\na,b,c\n1,2,3\n", 2, /first row looks like units or names.*a,b,c/],
  ["who,,where\nfirst,last,city\nAnn,Lee,Rome\n", 2, /some columns have no name/],
  ["a,b\n1,2\na,b\n3,4\n", 2, /skipped 1 repeat of the header/],
  ["a b c\n1 2 3\n", 1, /spaces seem to separate/],
  ['a,b\n"x,1\ny,2\n"z",3\n', undefined, /line 2: a quoted field is never closed/],
  ["a,b\nx,n/a\ny,2\nTotal Energies,3\n", 3, /^$/],
  ["1,2\n1,2\n3,4\n", 2, /^$/],
  ["full name\nAnn Lee\nBob Ray\n", 2, /^$/],
  ["created at\n2024-01-02 10:00\n", 1, /^$/],
  ['a,b\n"Weird Al" Yankovic,1\n"two\nlines",2\n', 2, /^$/],
];

for (const [name, reader] of Object.entries(readers)) {
  for (const [table, rows, message] of tables) {
    test(`${name} says what may be no data in ${JSON.stringify(table)}`, async () => {
      const { stdout, stderr } = await shell.run(`printf %s '${table}' > t.csv; ${reader}`);
      assert.equal(stdout, rows === undefined ? "" : `${rows}\n`);
      assert.match(stderr, message as RegExp);
    });
  }
}

test("sqlite3 names a row of totals that goes into a table that exists", async () => {
  const { stdout, stderr } = await shell.run(
    "printf 'a,b\\nx,1\\ny,2\\nTotal,3\\n' | sqlite3 :memory: 'create table t(a, b int)' '.import --csv --skip 1 /dev/stdin t' 'DELETE FROM t WHERE rowid = last_insert_rowid()' 'select sum(b) from t'",
  );
  assert.match(stderr, /looks like totals.*DELETE FROM "t" WHERE rowid = last_insert_rowid\(\)/);
  assert.equal(stdout, "3\n");
});

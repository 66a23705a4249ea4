import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createShell } from "../../src/index.js";

const endless = "with recursive c(x) as (select 1 union all select x + 1 from c)";
const create = "sqlite3 d.db 'create table t(a); insert into t values(1)'";
const check = "sqlite3 d.db 'pragma integrity_check' 'select count(*) from t'";

async function shellFor(t: { after(work: () => unknown): void }, options = {}) {
  const shell = await createShell(options);
  t.after(() => shell.close());
  return shell;
}

test("a query that is stopped leaves the database as it was, and says so", async (t) => {
  const shell = await shellFor(t);
  await shell.run(create);
  // The file shows that the write has begun.
  const { stderr } = await shell.run(`sqlite3 d.db "delete from t;
      insert into t select writefile('began', 1); ${endless} insert into t select count(*) from c" &
    until [ -e began ]; do sleep 0.01; done; kill $!; wait`);
  assert.match(stderr, /stopped before saving .*d\.db/);
  assert.equal(
    (await shell.run(`${check}; sqlite3 d.db 'select a from t' 'insert into t values(2)'`)).stdout,
    "ok\n1\n1\n",
  );
});

test("a query ends at the deadline, and other scripts run meanwhile", async (t) => {
  const [slow, other] = [await shellFor(t, { timeoutMs: 1000 }), await shellFor(t)];
  const running = slow.run(`sqlite3 :memory: '${endless} select count(*) from c'`);
  assert.equal((await Promise.race([running, other.run("sleep 0.2; echo alive")])).stdout, "alive\n");
  assert.equal((await running).exitCode, 124);
});

test("what was committed before a line of output is saved, even if the reader leaves", async (t) => {
  const shell = await shellFor(t);
  const script = `${create}; sqlite3 d.db 'insert into t values(2); ${endless} select x from c' | head -1; ${check}`;
  assert.equal((await shell.run(script)).stdout, "1\nok\n2\n");
});

test("writers at once take turns, and none is lost", async (t) => {
  const shell = await shellFor(t);
  const script = `${create}; for i in 1 2 3 4 5 6; do sqlite3 d.db 'update t set a = a + 1' & done; wait; sqlite3 d.db 'select a from t'`;
  const { stdout, stderr } = await shell.run(script);
  assert.deepEqual([stdout, stderr], ["7\n", ""]);
});

test("a file that another command replaced is not overwritten", async (t) => {
  const shell = await shellFor(t);
  const { stdout, stderr } = await shell.run(
    `${create}; sqlite3 d.db begin 'delete from t' '.shell echo new > d.db' commit; echo $?; cat d.db`,
  );
  assert.equal(stdout, "1\nnew\n");
  assert.match(stderr, /these changes were not saved/);
});

test("a database that outgrows a limit keeps its last state", async (t) => {
  const shell = await shellFor(t, { limits: { storageSize: 1_000_000, memorySize: 12_000_000 } });
  await shell.run(create);
  for (const [rows, limit] of [
    [2, /storageSize/],
    [1000, /memorySize/],
  ] as const) {
    const { exitCode, stderr } = await shell.run(
      `sqlite3 d.db 'insert into t select zeroblob(900000) from generate_series(1, ${rows})'`,
    );
    assert.equal(exitCode, 125);
    assert.match(stderr, limit);
    assert.equal((await shell.run(check)).stdout, "ok\n1\n");
  }
});

test("a database of many blocks stays whole as it grows, changes, shrinks and is copied", async (t) => {
  const shell = await shellFor(t);
  const { stdout, stderr } = await shell.run(`${create}
    sqlite3 d.db "insert into t select printf('%.300c', '日') || randomblob(40) from generate_series(1, 2000)"
    cat d.db | base64 | base64 -d > copy; mv copy d.db
    sqlite3 d.db 'update t set a = randomblob(900) where rowid % 2 = 0' 'insert into t select a from t limit 500'; ${check}
    sqlite3 d.db 'delete from t where rowid > 700' vacuum; ${check}
    cp d.db copy; sqlite3 copy 'pragma integrity_check'`);
  assert.deepEqual([stdout, stderr], ["ok\n2501\nok\n700\nok\n", ""]);
});

test("no host file is read or written", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mcpsh-sqlite-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "in"), "select 'host';");
  const shell = await shellFor(t);
  const [input, output] = [join(folder, "in"), join(folder, "out")];
  for (const script of [
    `select readfile('${input}')`,
    `.read ${input}`,
    `.import ${input} t`,
    `select writefile('${output}', 1)`,
    `attach '${output}' as o`,
    `attach 'file:${output}?vfs=unix' as o`,
    `vacuum into '${output}'`,
  ]) {
    const { stdout, exitCode } = await shell.run(`sqlite3 :memory: "${script}"`);
    assert.deepEqual([stdout, exitCode, existsSync(output)], ["", 1, false], script);
  }
});

test("nothing of one command reaches the next", async (t) => {
  const [first, second] = [await shellFor(t), await shellFor(t)];
  await first.run(
    `${create}; sqlite3 :memory: 'create table secret(a)' 'pragma hard_heap_limit=99999999' '.mode json'`,
  );
  const { stdout } = await second.run("sqlite3 d.db .tables; sqlite3 :memory: 'pragma hard_heap_limit'");
  assert.equal(stdout, "0\n");
});

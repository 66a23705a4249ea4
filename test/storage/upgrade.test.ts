// What release 0.1 stored, as written by fixtures/write.mjs.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { workspaceId } from "../../src/interfaces/storage/store.js";
import { client, serve } from "../gateway/harness.js";
import { openShell, textOf } from "../support/shells.js";
import { needsPostgres, newDatabase, newFolder, sql } from "./stores.js";

const fixture = (name) => new URL(`fixtures/0.1/${name}`, import.meta.url);
const bashOptions = { allowDataPersistence: true };
const skills = [{ slug: "s", instructions: "Do." }];
const keys = [{ "mcpsh/conversation": "k" }, { _aiv_conversation_token: "aiv", _aiv_external_user_id: "one" }];

const files = {
  script: "cd; cat notes/a.txt link none n?*\\\"; od -An -tx1 bin; stat -c '%a %Y' bin; ls -d empty",
  answer: "héllo\nhéllo\nodd\n 00 ff\n755 1000\nempty\n",
};
const session = {
  script: 'echo $? $PWD ${m[k]} "${a[1]}"; f; env | grep ^E=; cat /tmp/t; tail -n 1 ~/.out/1; whoami | tail -n 1',
  answer: "3 /home/workspace/notes v q r\nx has 2\nE=e\ntemporary\n30\nskills: s\n",
};

async function gatewayOn(store) {
  const { call } = await client("modern", (await serve({ store, bashOptions, skills })).url);
  return async (_meta, command) => textOf(await call({ name: "shell", arguments: { command }, _meta }));
}

async function checkFiles(run) {
  for (const key of keys) {
    assert.equal(await run(key, files.script), files.answer);
    assert.equal(await run(key, "echo more >> notes/a.txt; rm bin"), "");
  }
}

async function firstAnswer(store) {
  return (await (await openShell({ store, bashOptions })).run("cat link")).text;
}

test("a folder opens and can be written, and one of a later version is refused", async () => {
  const store = newFolder();
  cpSync(fixture("folder"), store, { recursive: true });
  const run = await gatewayOn(store);
  for (const key of keys) assert.match(await run(key, ":"), /session has expired/);
  await checkFiles(run);
  assert.equal(await firstAnswer(store), "héllo\nmore\n");
  assert.equal(readdirSync(join(store, "volumes")).length, 2);
  const index = join(store, "volumes", workspaceId(undefined), "index.jsonl");
  writeFileSync(index, readFileSync(index, "utf8").replace('"version":1', '"version":2'));
  assert.match(await firstAnswer(store), /nothing was run.*format version 2/);
});

test(
  "tables open with their sessions and audit trail, and those of a later version are refused",
  needsPostgres,
  async () => {
    const store = await newDatabase();
    await sql(store, readFileSync(fixture("postgres.sql"), "utf8"));
    await sql(store, "update mcpsh_sessions set used_at = now()");
    const events = await sql(store, "select * from mcpsh_audit order by id");
    const run = await gatewayOn(store);
    for (const key of keys) assert.equal(await run(key, session.script), session.answer);
    const second = { ...keys[1], _aiv_external_user_id: "two" };
    assert.match(await run(second, ":"), /session has expired/);
    for (const key of [second, { ...second, ...keys[0] }]) assert.equal(await run(key, "echo $E; ls /tmp"), "\n");
    await checkFiles(run);
    assert.equal(await firstAnswer(store), "héllo\nmore\n");
    assert.deepEqual(await sql(store, "select * from mcpsh_audit order by id limit $1", events.length), events);
    await sql(store, "update mcpsh_format set version = 2");
    assert.match(await firstAnswer(store), /nothing was run.*format version 2/);
  },
);

test("a snapshot that does not say which files were stored loses none, though the store has some of them", async () => {
  const old = JSON.parse(readFileSync(fixture("snapshot.txt"), "utf8"));
  const notes = old.files.find(({ path }) => path.endsWith("/notes/a.txt"));
  const withUnsaved = { ...old, files: [...old.files, { ...notes, path: "/home/workspace/new" }] };
  const storeless = (await openShell({ skills })).session({ state: old });
  await storeless.run("cp ~/notes/a.txt ~/new");
  for (const state of [withUnsaved, storeless.snapshot()]) {
    const shell = await openShell({ skills, store: newFolder(), bashOptions });
    await shell.session({ state: old }).run(":");
    assert.equal((await shell.session({ state }).run("cat ~/new")).text, "héllo\n");
  }
});

test("a snapshot opens, with or without a store", async () => {
  const state = JSON.parse(readFileSync(fixture("snapshot.txt"), "utf8"));
  for (const config of [{}, { store: newFolder(), bashOptions }]) {
    const restored = (await openShell({ skills, ...config })).session({ state });
    for (const { script, answer } of [session, files]) assert.equal((await restored.run(script)).text, answer);
  }
});

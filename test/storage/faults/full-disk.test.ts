import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, readdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { workspaceId } from "../../../src/interfaces/storage/store.js";
import { atEnd, client, serve } from "../../gateway/harness.js";
import { openShell, textOf } from "../../support/shells.js";
import { newFolder } from "../stores.js";

const bashOptions = { allowDataPersistence: true };
const durable = (store) => openShell({ store, bashOptions });
const out = async (session, script) => (await session.run(script)).text;
const mount = (folder) => spawnSync("mount", ["-t", "tmpfs", "-o", "size=1m", "tmpfs", folder]).status === 0;
const probe = newFolder();
const needsMount = { skip: !mount(probe) && "this user cannot mount a tmpfs" };
if (!needsMount.skip) execFileSync("umount", [probe]);

/** A store on a disk of 1 MB. */
function smallDisk() {
  const disk = newFolder();
  mount(disk);
  atEnd(() => execFileSync("umount", ["--lazy", disk]));
  const fill = (file = join(disk, "filler")) =>
    assert.throws(() => appendFileSync(file, Buffer.alloc(2 ** 20)), /ENOSPC/);
  return { store: join(disk, "store"), fill, free: () => statfsSync(disk).bfree };
}

test("a save that does not fit frees what it took, and holds up nobody", needsMount, async () => {
  const { store, free } = smallDisk();
  const shell = await durable(store);
  await shell.run("echo 1 > a");
  const before = free();
  const failed = await shell.run("seq 90000 > b; seq 90000 > c; seq 90000 > d");
  assert.match(failed.text, /were not saved: the store's disk is full/);
  assert.deepEqual([failed.exitCode, free()], [74, before]);
  assert.equal(await out(shell.session({ caller: { subject: "bo" } }), "echo 1 > a"), "");
  assert.equal(await out(shell, "rm c d"), "");
  assert.equal(await out(await durable(store), "ls; wc -l < b"), "a\nb\n90000\n");
});

test("deleting works on a disk that something else keeps full, also after a restart", needsMount, async () => {
  const { store, fill } = smallDisk();
  await (await durable(store)).run("seq 20000 | tee a b > c; mkdir many; touch many/{1..600}");
  for (const script of ["rm many/1", "rm a", ": > b", "mv c d", "rm -r many"]) {
    fill();
    assert.equal(await out(await durable(store), script), "", script);
  }
  assert.equal(await out(await durable(store), "ls; cat b; wc -l < d"), "b\nd\n20000\n");
});

test(
  "a deletion is saved ahead of what did not fit, but never without the rest of its own call",
  needsMount,
  async () => {
    const { store } = smallDisk();
    const shell = await durable(store);
    await shell.run("echo 1 > a; echo 2 > b; seq 100000 > old");
    const stored = async () => (await out(await durable(store), "echo *")).trim();
    await shell.run("seq 100000 > new; rm a");
    assert.equal(await stored(), "a b old");
    assert.match(await out(shell, "rm b"), /changes to .*new.* were not saved/);
    assert.equal(await stored(), "a old");
    assert.equal(await out(shell, "rm old"), "");
    assert.equal(await stored(), "new");
  },
);

test("what a crash left half written is cleared when the disk fills", needsMount, async () => {
  const { store, fill } = smallDisk();
  await (await durable(store)).run("echo 1 > a");
  const blobs = join(store, "volumes", workspaceId(undefined), "blobs");
  rmSync(join(store, "reserve"));
  writeFileSync(join(blobs, "left"), "");
  fill(join(blobs, "left"));
  const shell = await durable(store);
  assert.equal(await out(shell.session({ caller: { subject: "bo" } }), "echo 1 > a"), "");
  assert.deepEqual([readdirSync(blobs).length, await out(shell, "cat a")], [1, "1\n"]);
});

test("a gateway on a full disk is not ready, and can still delete", needsMount, async () => {
  const { store, fill } = smallDisk();
  const { url, at } = await serve({ store, bashOptions });
  const session = await client("modern", url);
  const ready = async () => (await fetch(at("/readyz"))).status;
  await session.shell("seq 20000 | tee a > b");
  fill();
  assert.equal(await ready(), 503);
  assert.match(await (await fetch(at("/files/c"), { method: "PUT", body: "c" })).text(), /disk is full/);
  assert.equal((await fetch(at("/files/a"), { method: "DELETE" })).status, 204);
  fill();
  const _meta = { "mcpsh/conversation": "new" };
  assert.equal(textOf(await session.call({ name: "shell", arguments: { command: "rm b" }, _meta })), "");
  assert.equal(await ready(), 200);
});

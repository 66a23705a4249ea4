import assert from "node:assert/strict";
import { test } from "node:test";
import { createShell } from "../../src/index.js";

test("scripts and the host see the same files, and other sessions do not", async () => {
  await using shell = await createShell();
  await shell.files.write("in/a.txt", "é\n");
  await shell.run("cd in; cat a.txt a.txt > b.txt; ln -s b.txt link; mkdir sub");
  assert.equal(await shell.files.readText("in/link"), "é\né\n");
  assert.deepEqual(
    (await shell.files.list("/home/workspace/in")).map(({ name, type, size }) => `${name} ${type} ${size}`),
    ["a.txt file 3", "b.txt file 6", "link symlink 0", "sub directory 0"],
  );
  assert.deepEqual(await shell.session().files.list(), []);
});

test("bytes make the round trip, and long text keeps its characters", async () => {
  await using shell = await createShell();
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  await shell.files.write("bytes", bytes);
  await shell.run("cat bytes > copy");
  assert.deepEqual(await shell.files.readBytes("copy"), bytes);
  assert.equal((await shell.files.readText("copy")).at(-1), "\ufffd");
  await shell.files.write("text", Buffer.from("€".repeat(400_000)));
  assert.equal((await shell.run("x=$(<text); echo ${#x}")).text, "400000\n");
});

test("a tool may write while its script reads, and the script reads the old file to its end", async () => {
  const tools = [{ name: "rewrite", execute: () => shell.files.write("list", "new\nnew\nnew\n") }];
  await using shell = await createShell({ tools, files: { list: "a\nb\n" } });
  assert.equal((await shell.run("while read x; do echo $x; rewrite; done < list; head -1 list")).text, "a\nb\nnew\n");
});

test("a write goes through a link and keeps the mode", async () => {
  await using shell = await createShell();
  await shell.run("touch tool; chmod +x tool; ln -s tool link");
  await shell.files.write("link", "echo ran");
  assert.equal((await shell.run("./tool; readlink link")).text, "ran\ntool\n");
});

test("a refused write leaves the old file", async () => {
  await using shell = await createShell({ files: { a: "old" }, limits: { storageSize: 100_000 } });
  const before = await shell.files.list("/");
  await assert.rejects(shell.files.write("a", "x".repeat(200_000)), /storageSize/);
  assert.equal(await shell.files.readText("a"), "old");
  assert.equal((await shell.files.list("/")).length, before.length);
});

test("errors have codes, and a full directory goes only when asked", async () => {
  await using shell = await createShell({ files: { "dir/a": "" } });
  const { files } = shell;
  await assert.rejects(files.readText("/etc/passwd"), { code: "ENOENT" });
  await assert.rejects(files.readBytes("dir"), { code: "EISDIR" });
  await assert.rejects(files.write("dir", ""), { code: "EISDIR" });
  await assert.rejects(files.write("/dev/null", ""), { code: "EPERM" });
  await assert.rejects(files.list("dir/a"), { code: "ENOTDIR" });
  await assert.rejects(files.remove("dir"), { code: "ENOTEMPTY" });
  await files.remove("dir", { recursive: true });
  assert.deepEqual(await files.list(), []);
});

test("await using closes the shell", async () => {
  const leaked = await (async () => {
    await using shell = await createShell();
    return shell;
  })();
  await assert.rejects(leaked.run("true"), /closed/);
});

test("a write comes before a script that is run right after it", async () => {
  await using shell = await createShell();
  for (const content of ["first\n", Buffer.from("first\n")]) {
    await Promise.all([shell.files.write("log", content), shell.run("echo second >> log")]);
    assert.equal(await shell.files.readText("log"), "first\nsecond\n");
  }
});

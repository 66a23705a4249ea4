import assert from "node:assert/strict";
import { chmodSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { createShell } from "../../src/index.js";
import { loadFile } from "../../src/interfaces/config/load.js";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { startGateway } from "../../src/interfaces/gateway/http/gateway.js";
import { contentsOf, folderWith, mounted } from "./folders.js";

test("a file past valueSize streams, and counts against no limit of the session", async () => {
  const limits = { valueSize: 100_000, storageSize: 1_000_000 };
  const { shell, folder } = await mounted({ big: `${"line\n".repeat(100_000)}end\n`, huge: "" }, { limits });
  truncateSync(join(folder, "huge"), 2 ** 33);
  const { text } = await shell.run(
    "head -n1 big; grep -c e big; cp big b; cp big c; cp big d; wc -l < d; stat -c %s huge; [ -s huge ] && head -c1 huge | xxd -p",
  );
  assert.equal(text, "line\n100001\n100001\n8589934592\n00\n");
  assert.match((await shell.run("x=$(< big)")).text, /limits.valueSize/);
  assert.match((await shell.run("cp huge e")).text, /File too large/);
  assert.match((await shell.run("timeout 0.05 md5sum huge; echo $?")).text, /^124/);
});

test("snapshots and stores hold no host file and no passed variable, and never write to the host", async () => {
  const path = folderWith({ "host.txt": "from-the-host" });
  const store = folderWith();
  const stored = { store, bashOptions: { allowDataPersistence: true } };
  await using plain = await createShell(stored);
  await plain.run("mkdir data; echo stored > data/old");
  const options = { mounts: [{ path, at: "data", writable: true }], env: { TOKEN: "s3cret", REGION: "EU" } };
  await using shell = await createShell({ ...options, ...stored });
  const { text } = await shell.run("ls data; echo written > data/new; REGION=US; sh -c 'echo $TOKEN'");
  assert.equal(text, "host.txt\ns3cret\n");
  const state = shell.snapshot();
  assert.doesNotMatch(JSON.stringify([state, contentsOf(store)]), /from-the-host|host\.txt|written|s3cret/);
  assert.equal((await shell.session({ state }).run("echo $TOKEN $REGION; ls data")).text, "s3cret US\nhost.txt\nnew\n");
  assert.equal((await shell.session({ env: { TOKEN: "own" } }).run("echo $TOKEN $REGION")).text, "own EU\n");
  assert.deepEqual(contentsOf(path), { "host.txt": "from-the-host", new: "written\n" });
  assert.equal((await plain.run("ls data")).text, "old\n");
});

test("a mount at the home directory leaves room for saved outputs", async () => {
  const path = folderWith({ f: "x\n" });
  const shell = await createShell({ mounts: [{ path, at: "~" }], maxOutputChars: 300 });
  assert.match((await shell.run("cat f; seq 1000")).text, /\.out\/1/);
  assert.equal((await shell.run("tail -n1 .out/1")).text, "1000\n");
});

test("a folder named through a link is at both paths, and links in it follow `at`", async () => {
  const top = folderWith({ "real/f": "x\n" });
  symlinkSync("real", join(top, "link"));
  symlinkSync(join(top, "real/f"), join(top, "real/l"));
  const both = await createShell({ mounts: [{ path: join(top, "link") }] });
  assert.equal((await both.run(`cat ${top}/{link,real}/l`)).text, "x\nx\n");
  const moved = await createShell({ mounts: [{ path: join(top, "real"), at: "/data" }] });
  assert.equal((await moved.run("cat /data/l")).text, "x\n");
  assert.match(
    (await moved.run(`cat ${top}/real/f`)).text,
    /No such file or directory\nmcpsh: of the host's files, only those in \/data /,
  );
});

test("the app's `files` reach into a mount", async () => {
  const { shell, folder } = await mounted({ f: "x" });
  await shell.files.write(`${folder}/d/n`, new Uint8Array([255]));
  assert.equal(await shell.files.readText(`${folder}/f`), "x");
  assert.deepEqual(contentsOf(folder), { f: "x", "d/": "", "d/n": "\xff" });
  await shell.files.remove(`${folder}/d`, { recursive: true });
  assert.deepEqual(
    (await shell.files.list(folder)).map(({ name, size }) => [name, size]),
    [["f", 1]],
  );
});

test("the definition names the mounts, within 300 tokens, and admits to writing", async () => {
  const path = folderWith();
  const definitionOf = async (options) => (await (await createShell(options)).definitions())[0];
  const one = await definitionOf({ mounts: [{ path, at: "/data" }] });
  assert.match(one.description, /host's \/data \(read-only\)/);
  assert.equal(one.annotations.readOnlyHint, true);
  for (const nameOf of [(n) => `q${n}Zx-${n}.jK9`, (n) => `龘𠀀${n}`, (n) => `${n}_`.repeat(200)]) {
    const names = Array.from({ length: 20 }, (_, n) => nameOf(n).slice(0, 200));
    const many = await definitionOf({
      mounts: names.map((name) => ({ path, at: `/${name}`, writable: true })),
      mcpServers: Object.fromEntries(names.map((name) => [name.slice(-20), { unusable: "none" }])),
    });
    assert.ok(countTokens(JSON.stringify(many)) <= 300, String(countTokens(JSON.stringify(many))));
    assert.equal(many.annotations.readOnlyHint, false);
  }
});

test("a config file's mounts start at the file, and its values may be variables", async () => {
  const top = folderWith();
  writeFileSync(join(top, "c.json"), JSON.stringify({ mounts: [{ path: "data" }], env: { A: "${NOT_SET_2:-b}" } }));
  const { mounts, env } = await loadFile(join(top, "c.json"));
  assert.deepEqual([mounts, env], [[{ path: join(top, "data") }], { A: "b" }]);
});

test("bad mounts and variables are refused at the start", async () => {
  const path = folderWith({ f: "" });
  for (const [options, message] of [
    [{ mounts: [{ path: `${path}/no` }] }, /does not exist/],
    [{ mounts: [{ path: `${path}/f` }] }, /is not a folder/],
    [{ mounts: [{ path, at: "/" }] }, /belongs to the shell/],
    [{ mounts: [{ path }, { path, writable: true }] }, /two folders/],
    [{ mounts: [{ path, writeable: true }] }, /Did you mean "writable"/],
    [{ env: { "A B": "" } }, /env\.A B/],
  ]) {
    await assert.rejects(createShell(options), message);
  }
  const auth = { keys: { ana: { key: "a-long-enough-key-for-a-test-0123456789" } } };
  await assert.rejects(
    startGateway({ ...parseConfig({ mounts: [{ path }] }), auth }, { port: 0 }),
    /mounts: a gateway/,
  );
});

test("a walk reports a folder that it may not list, and goes on", {
  skip: process.platform === "win32" && "no modes",
}, async () => {
  const { shell, folder } = await mounted({ "a/x": "hit\n", "z/y": "hit\n" });
  const scripts = ["grep -r hit .", "rg hit", "find .", "ls -R", "tree", "tar cvf /tmp/t .", "mv a /tmp"];
  // While it may still read the modules of these commands.
  for (const script of scripts.slice(0, -1)) await shell.run(script);
  await shell.run("echo > /tmp/n; mv /tmp/n .");
  const isRoot = process.getuid() === 0;
  for (const path of [join(folder, ".."), folder]) chmodSync(path, 0o777);
  chmodSync(join(folder, "a"), 0);
  if (isRoot) process.seteuid(65534);
  try {
    for (const script of scripts) {
      const { stdout, stderr, exitCode } = await shell.run(script);
      assert.match(stderr, /a: Permission denied/, script);
      assert.equal(exitCode, /grep|rg/.test(script) ? 2 : 1, script);
      if (!script.startsWith("mv")) assert.match(stdout, /y(:hit)?$/m, script);
    }
  } finally {
    if (isRoot) process.seteuid(0);
    chmodSync(join(folder, "a"), 0o755);
  }
  assert.equal(contentsOf(folder)["a/x"], "hit\n");
});

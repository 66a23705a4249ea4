import assert from "node:assert/strict";
import {
  appendFileSync,
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createShell } from "../../src/index.js";
import { contentsOf, folderWith, mounted } from "./folders.js";

const fails = { name: "fails", annotations: { readOnlyHint: true }, execute: () => Promise.reject(new Error("down")) };

/** Runs a script in which the tool `stop` cancels the run. */
async function stoppable(script, options = {}) {
  const controller = new AbortController();
  const stop = { name: "stop", execute: () => controller.abort() };
  const { shell, folder } = await mounted({ f: "old\n" }, { tools: [stop, fails], ...options });
  const { text } = await shell.run(script, { signal: controller.signal });
  return { text, left: contentsOf(folder) };
}

const notWritten = [
  "{ echo part; stop; } > f",
  "{ echo part; stop --f off; } > f",
  "{ seq 100000; stop; } > f",
  "{ seq 100000; stop; } > new",
  "{ echo part; stop; } >> f",
  "{ seq 100000; stop; sleep 9; } | tee f > /dev/null",
  "exec > f; echo part; stop",
  "{ echo part; exit 1; } > f",
  "set -e; { echo part; false; echo rest; } > f",
  "set -u; { echo part; echo $unset; } > f",
  "timeout 0.02 sh -c 'echo part; sleep 9' > f",
  "{ echo part; sleep 9; } > f & sleep 0.02; kill %1; wait",
  "fails > f",
  "fails | jq . > f",
  "nosuchcommand > f",
  "jq '.[' <<< 1 > f",
  "echo '1 {' | jq . > f",
  "sort f > f",
  "echo x > f < missing",
  "yes > f",
];

for (const script of notWritten) {
  test(`the host keeps its file after: ${script}`, async () => {
    const { text, left } = await stoppable(script, { limits: { storageSize: 2_000_000 } });
    assert.deepEqual(left, { f: "old\n" });
    assert.match(text, /mcpsh: \S+ was (left as it was|not created), because/);
  });
}

for (const [script, content] of [
  ["echo new > f; stop", "new\n"],
  ["exec 3> f; echo new >&3; exec 3>&-; stop", "new\n"],
  ["echo more >> f; exit 3", "old\nmore\n"],
  ["grep none /dev/null > f", ""],
  ["set -e; diff <(echo a) /dev/null > f", "1d0\n< a\n"],
  ["fails > f || echo fallback > f", "fallback\n"],
  ["ls -z > f 2>&1; sed -i '1!d; s/:.*//' f", "ls\n"],
  ["{ echo a | tee /dev/stdout; echo b > /dev/stdout; } > f", "a\na\nb\n"],
  ["{ { sleep 0.01; echo late; } & echo early; } > f; wait", "early\nlate\n"],
]) {
  test(`the host gets the write of: ${script}`, async () => {
    const { text, left } = await stoppable(script);
    assert.deepEqual(left, { f: content });
    assert.doesNotMatch(text, /because/);
  });
}

test("tools and scripts see each other's files within one run", async () => {
  const path = folderWith();
  const read = { name: "load", execute: (args) => readFileSync(args.path, "utf8") };
  const save = {
    name: "save",
    execute({ text }) {
      rmSync(join(path, "out"), { recursive: true, force: true });
      mkdirSync(join(path, "out"));
      writeFileSync(join(path, "out/x"), text);
      return join(path, "out/x");
    },
  };
  const shell = await createShell({ tools: [read, save], mounts: [{ path, writable: true }] });
  const { text } = await shell.run(`cd ${path}; ls; cat "$(save --text a)" "$(save --text b)"; cat $(save --text cd)
    echo 1 > p; load --path $PWD/p; echo 2 | tee -a p > /dev/null; load --path $PWD/p
    exec 3> q; echo 3 >&3; load --path $PWD/q; echo 4 >&3`);
  assert.equal(text.trim(), "bbcd1\n1\n2\n3");
  assert.equal(readFileSync(join(path, "q"), "utf8"), "3\n4\n");
});

test("an open file is written when its path is inside a tool's argument, and not for a part of a word", async () => {
  const look = { name: "look", execute: () => readFileSync(join(folder, "q"), "utf8") };
  const { shell, folder } = await mounted({ q: "old\n" }, { tools: [look] });
  const { stdout } = await shell.run(
    `exec 3> q; echo new >&3; look --q "/query q is"; look --sql "FROM '$PWD/q' AS t"`,
  );
  assert.equal(stdout, "old\nnew\n");
});

test("what a failed call wrote to a host file cannot feed a write", async () => {
  const sent = [];
  const send = { name: "send", execute: (args) => void sent.push(args) };
  const { shell } = await mounted({ old: "stale" }, { tools: [fails, send] });
  for (const script of ["fails > a; cat a", "fails > old; cat old", "fails | tee b; cp b c; mv c /tmp/d; cat /tmp/d"]) {
    assert.notEqual((await shell.run(`send --body "$(${script})"`)).exitCode, 0);
    const [last, ...first] = script.split("; ").reverse();
    assert.notEqual((await shell.run(`${first.reverse().join(";")}; ${last} | send --body-file -`)).exitCode, 0);
  }
  assert.deepEqual(sent, []);
});

test("a write keeps the mode, another program's appends, and the other names of a hard link", async () => {
  const outside = folderWith({ a: "outside\n" });
  const add = { name: "add", execute: () => appendFileSync(join(folder, "log"), "theirs\n") };
  const { shell, folder } = await mounted({ f: "old", log: "" }, { tools: [add] });
  chmodSync(join(folder, "f"), 0o640);
  for (const name of ["one", "two"]) linkSync(join(outside, "a"), join(folder, name));
  const { stderr } = await shell.run(
    "seq 99999 > f; { echo ours; add; } >> log; echo 1 > one; echo 2 >> two; chmod u+s f",
  );
  assert.match(stderr, /^chmod: .*Operation not permitted\n$/);
  assert.equal(statSync(join(folder, "f")).mode & 0o7777, 0o640);
  const { log, one, two } = contentsOf(folder);
  assert.deepEqual([log, one, two], ["theirs\nours\n", "1\n", "outside\n2\n"]);
  assert.deepEqual(contentsOf(outside), { a: "outside\n" });
});

test("rm -r refuses a mount point and what holds one", async () => {
  const path = folderWith({ f: "x" });
  const shell = await createShell({ mounts: [{ path, at: "/tmp/a/b", writable: true }] });
  const { stderr } = await shell.run(
    "rm -rf /tmp/*; rm -rf /tmp/a/b; mv /tmp/a /x; rmdir /tmp/a/b; mv /tmp/a/b/f /tmp/a/b",
  );
  assert.equal(stderr.match(/^(rm|mv|rmdir):/gm).length, 5);
  assert.deepEqual(contentsOf(path), { f: "x" });
});

test("the inner of two mounts decides what may be written", async () => {
  const path = folderWith({ "a/git/config": "x", "b/out/f": "x" });
  const mount = (name, writable) => ({ path: join(path, name), writable });
  const shell = await createShell({ mounts: [mount("a/git"), mount("a", true), mount("b"), mount("b/out", true)] });
  const { stderr } = await shell.run(
    `cd ${path}; echo 1 > a/n; echo 2 > a/git/n; ln -s git a/l; echo 3 > a/l/config; mv a/git a/g; echo 4 > b/n; echo 5 > b/out/f`,
  );
  assert.equal(stderr.match(/Read-only|busy/g).length, 4);
  const files = Object.entries(contentsOf(path)).filter(([name]) => !name.endsWith("/"));
  assert.deepEqual(Object.fromEntries(files), { "a/git/config": "x", "a/l": "-> git", "a/n": "1\n", "b/out/f": "5\n" });
});

test("a large edit in place lets others run, and one that is stopped leaves the file", async () => {
  const content = `${"a".repeat(9999)}\n`.repeat(2000);
  const { shell, folder } = await mounted({ f: content });
  const controller = new AbortController();
  const watch = setInterval(() => readdirSync(folder).some((name) => name.endsWith(".tmp")) && controller.abort(), 1);
  await shell.run("sed -i.bak 1s/a/b/ f", { signal: controller.signal });
  clearInterval(watch);
  assert.deepEqual(readdirSync(folder), ["f"]);
  assert.ok(readFileSync(join(folder, "f"), "latin1") === content);
});

for (const edit of ["sed -i s/1/$big/ f", "sed -i.bak s/1/$big/ f", 'yq -i ".a = \\"$big\\"" f']) {
  test(`past the storage limit, a virtual file stays as it was: ${edit}`, async () => {
    const shell = await createShell({ limits: { storageSize: 20_000 } });
    await shell.run(`echo 'a: 1' > f; big=$(printf %030000d 0); ${edit}`);
    assert.equal((await shell.run("unset big; ls; cat f")).stdout, "f\na: 1\n");
  });
}

test("modes that deny: sed -i leaves a file that it cannot read, and tar fills a read-only directory", {
  skip: process.platform === "win32" && "no modes",
}, async () => {
  const { shell, folder } = await mounted({ f: "old\n" });
  await shell.run("(cd /tmp; mkdir d; echo x > d/g; chmod 555 d; tar cf t d; sed -i s/x/y/ d/g); chmod 222 f");
  const isRoot = process.getuid() === 0;
  for (const path of [join(folder, ".."), folder]) chmodSync(path, 0o777);
  if (isRoot) process.seteuid(65534);
  const { stdout } = await shell
    .run("sed -i s/o/n/ f; echo $?; tar xf /tmp/t; echo $?; stat -c %a d; chmod 755 d")
    .finally(() => isRoot && process.seteuid(0));
  chmodSync(join(folder, "f"), 0o644);
  assert.equal(stdout, "2\n0\n555\n");
  assert.deepEqual(contentsOf(folder), { f: "old\n", "d/": "", "d/g": "x\n" });
});

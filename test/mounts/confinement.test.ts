import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { createShell } from "../../src/index.js";
import { contentsOf, folderWith, mounted } from "./folders.js";

const layout = {
  "in/f": "inside",
  "in/d/f": "inside",
  "out/f": "SECRET",
  "out/d/f": "SECRET",
  "out/SECRET": "",
  f: "SECRET",
};

/** All that is beside the mount, with modes and times. */
function outsideOf(top) {
  return Object.entries(contentsOf(top))
    .filter(([path]) => !path.startsWith("in/"))
    .map(([path, content]) => [path, content, statSync(join(top, path)).mode, statSync(join(top, path)).mtimeMs]);
}

const commands = [
  "cat $p",
  "ls -laR $p",
  "grep -R . $p",
  "find -L $p -maxdepth 3",
  "echo $p/* $p/.*/*",
  "cd $p && cat f",
  "cp -rL $p /tmp/c; grep -r . /tmp/c",
  "echo x > $p",
  "echo x >> $p",
  "sed -i s/./x/ $p",
  "rm -rf $p",
  "rm -rf $p/*",
  "mkdir -p $p/n",
  "chmod -R 700 $p",
  "touch $p",
  "mv $p $q",
  "cp -a $p $q",
  "ln -sf $p $q",
];

test("no path, link or command reads or changes what is outside", async () => {
  const names = fc.array(fc.constantFrom("..", "..", ".", "in", "out", "d", "f", "l", "m"), {
    minLength: 1,
    maxLength: 4,
  });
  const path = fc
    .tuple(fc.constantFrom("", "", "TOP/", "TOP/in/", "/"), names)
    .map(([start, rest]) => start + rest.join("/"));
  const step = fc.tuple(fc.constantFrom(...commands), path, path);
  const property = fc.asyncProperty(
    fc.tuple(path, path, path),
    fc.array(step, { minLength: 8, maxLength: 12 }),
    fc.constantFrom(undefined, "/in", "/mnt/deep/in"),
    async (targets, steps, at) => {
      const top = folderWith(layout);
      for (const [index, link] of ["in/l", "in/m", "in/d/l"].entries()) {
        symlinkSync(targets[index].replace("TOP", top), join(top, link));
      }
      const before = outsideOf(top);
      const shell = await createShell({ mounts: [{ path: join(top, "in"), at, writable: true }] });
      const script = steps.map(([command, p, q]) => `(p=${p} q=${q}; ${command})`.replaceAll("TOP", top)).join("\n");
      const { stdout, stderr } = await shell.run(`cd ${at ?? `${top}/in`}\n${script}`);
      assert.doesNotMatch(stdout + stderr, /SECRET|internal error/);
      assert.deepEqual(outsideOf(top), before);
    },
  );
  await fc.assert(property, { seed: 18, numRuns: 300 });
});

test("a script cannot leave a link that leads a host program outside", async () => {
  const { shell, folder } = await mounted({ "d/f": "" });
  const { stderr } = await shell.run("ln -s .. d/a; ln -s /etc b; ln -s $PWD/../x c; ln -s d/f ok; ln -s $PWD/d all");
  assert.equal(stderr.match(/must point inside/g).length, 3);
  assert.deepEqual(contentsOf(folder), { all: `-> ${folder}/d`, "d/": "", "d/f": "", ok: "-> d/f" });
});

test("a directory that becomes a link in mid-run leads nowhere", async () => {
  const top = folderWith(layout);
  const before = outsideOf(top);
  const swap = {
    name: "swap",
    execute() {
      renameSync(join(top, "in/d"), join(top, "in/was"));
      symlinkSync("../out", join(top, "in/d"));
    },
  };
  const shell = await createShell({ tools: [swap], mounts: [{ path: join(top, "in"), writable: true }] });
  const { text } = await shell.run(`cd ${top}/in/d; { echo x; swap; } > f; cat f; ls; echo x > n`);
  assert.doesNotMatch(text, /SECRET/);
  assert.match(text, /f: No such file/);
  assert.deepEqual(outsideOf(top), before);
});

test("nor does a file or directory that becomes a link during a walk", async () => {
  const top = folderWith({ "in/d/a": "", "in/d/b": "", "in/e/a": "", "in/e/b": "", "out/b": "SECRET" });
  const swap = {
    name: "swap",
    execute() {
      if (!existsSync(join(top, "in/was"))) {
        renameSync(join(top, "in/d/b"), join(top, "in/was"));
        symlinkSync(join(top, "out/b"), join(top, "in/d/b"));
      } else {
        renameSync(join(top, "in/e"), join(top, "in/gone"));
        symlinkSync("../out", join(top, "in/e"));
      }
    },
  };
  const shell = await createShell({ tools: [swap], mounts: [{ path: join(top, "in") }] });
  const { stdout } = await shell.run(`cd ${top}/in; find d e -type f -printf '%p %s\\n' -name a -exec swap ';'`);
  assert.equal(stdout.replace(/^\(.*\n/gm, ""), "d/a 0\ne/a 0\n");
});

test("nor does one that is swapped without pause", {
  skip: process.platform !== "linux" && "it needs /proc",
}, async () => {
  const top = folderWith(layout);
  symlinkSync("../out", join(top, "in/link"));
  const before = outsideOf(top);
  const swapper = new Worker(
    `const { renameSync } = require("node:fs");
    const { workerData: at, parentPort } = require("node:worker_threads");
    parentPort.postMessage("");
    for (;;) for (const [from, to] of [["d", "real"], ["link", "d"], ["d", "link"], ["real", "d"]]) renameSync(at + from, at + to);`,
    { eval: true, workerData: `${top}/in/`, execArgv: [] },
  );
  await once(swapper, "message");
  const shell = await createShell({ mounts: [{ path: join(top, "in"), writable: true }] });
  const { stdout } = await shell.run(
    `cd ${top}/in; for i in {1..400}; do cat d/f; ls d; echo inside > d/f; chmod 600 d/f; rm d/SECRET; done`,
  );
  await swapper.terminate();
  assert.doesNotMatch(stdout, /SECRET/);
  assert.deepEqual(outsideOf(top), before);
});

test("a pipe in the folder is listed, and never opened", async () => {
  const { shell, folder } = await mounted({ f: "x\n" });
  assert.equal(spawnSync("mkfifo", [join(folder, "pipe")]).status, 0);
  const { stdout, stderr } = await shell.run("ls; find . -type f; cat pipe; echo x > pipe; cp pipe /tmp; grep -r x .");
  assert.equal(stdout, "f\npipe\n./f\n./f:x\n");
  assert.equal(stderr.match(/not supported/g).length, 3);
});

test("names that are not UTF-8 make the round trip", {
  skip: process.platform !== "linux" && "the host refuses them",
}, async () => {
  const { shell, folder } = await mounted();
  const bytes = (path) => Buffer.from(path, "latin1");
  mkdirSync(bytes(`${folder}/d\xff`));
  writeFileSync(bytes(`${folder}/d\xff/caf\xe9`), "x\n");
  assert.equal((await shell.run('for f in */*; do cat "$f"; cp "$f" "$f.2"; done')).stdout, "x\n");
  assert.deepEqual(readdirSync(bytes(`${folder}/d\xff`), "latin1"), ["caf\xe9", "caf\xe9.2"]);
});

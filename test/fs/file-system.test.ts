import assert from "node:assert/strict";
import { test } from "node:test";
import { FileSystem } from "../../src/bash/fs/file-system.js";
import { openForReading, openForWriting } from "../../src/bash/fs/open.js";
import { Budget } from "../../src/bash/runtime/budget.js";
import { defaultLimits } from "../../src/bash/runtime/limits.js";

function sample() {
  const fs = new FileSystem();
  fs.makeDirectories("/a/b");
  fs.writeFile("/a/f", "text");
  fs.makeSymlink("/link", "a/b");
  fs.makeSymlink("/loop", "loop");
  return fs;
}

const failures: [code: string, action: (fs: FileSystem) => unknown][] = [
  ["ENOENT", (fs) => fs.get("")],
  ["ENOENT", (fs) => fs.writeFile("/missing/f", "")],
  ["ENOENT", (fs) => fs.writeFile("/dev/new", "")],
  ["ENOTDIR", (fs) => fs.get("/a/f/")],
  ["ENOTDIR", (fs) => fs.remove("/link/")],
  ["EISDIR", (fs) => fs.readFile("/a")],
  ["EISDIR", (fs) => fs.rename("/a/f", "/a/b")],
  ["EEXIST", (fs) => fs.makeDirectories("/a/f")],
  ["ENOTEMPTY", (fs) => fs.rename("/tmp", "/a")],
  ["EINVAL", (fs) => fs.rename("/a", "/link/c")],
  ["ELOOP", (fs) => fs.get("/loop")],
  ["ENAMETOOLONG", (fs) => fs.writeFile("x".repeat(256), "")],
  ["EPERM", (fs) => fs.remove("/dev/null")],
];

for (const [code, action] of failures) {
  test(`${code}: ${action}`, () => assert.throws(() => action(sample()), { code }));
}

test(".. leaves the directory that a link leads to, and stops at the root", () => {
  assert.equal(sample().realPath("/link/../f"), "/a/f");
  assert.equal(sample().realPath("../../../..", "/a"), "/");
  assert.equal(sample().realPath("/link/no/../such/path", "/", true), "/a/b/such/path");
});

test("removing gives back the space, even while a descriptor holds the file", () => {
  const fs = new FileSystem();
  const { free } = fs;
  fs.makeDirectories("/a/b");
  const { output } = openForWriting({ fs, cwd: "/a", descriptors: [] }, "b/f", false);
  output.write("before", new Budget());
  fs.writeFile("/g", "replaced");
  fs.rename("/a/b/f", "/g");
  fs.remove("/a");
  fs.remove("/g");
  output.write("after", new Budget());
  assert.equal(fs.free, free);
});

test("a write past the storage limit changes nothing", () => {
  const fs = new FileSystem({ ...defaultLimits, storageSize: 10_000 });
  fs.writeFile("/f", "old");
  assert.throws(() => fs.writeFile("/f", "x".repeat(10_000)), /storageSize/);
  assert.equal(fs.readFile("/f"), "old");
});

test("a reader sees what is appended while the file is open", () => {
  const scope = { fs: sample(), cwd: "/a", descriptors: [] };
  const budget = new Budget();
  const { input } = openForReading(scope, "f");
  assert.equal(input.read(budget), "text");
  openForWriting(scope, "f", true).output.write("more", budget);
  assert.deepEqual([input.read(budget), input.read(budget)], ["more", undefined]);
});

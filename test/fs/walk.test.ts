import assert from "node:assert/strict";
import { test } from "node:test";
import { FileSystem } from "../../src/bash/fs/file-system.js";
import { newDirectory } from "../../src/bash/fs/nodes.js";
import { type Visitor, walkTree } from "../../src/bash/fs/walk.js";
import { Budget } from "../../src/bash/runtime/budget.js";
import { Stop } from "../../src/bash/runtime/errors.js";

function scope() {
  const fs = new FileSystem();
  fs.makeDirectories("/t/b");
  fs.writeFile("/t/b/f", "");
  fs.writeFile("/t/a", "");
  fs.makeSymlink("/t/b/up", "..");
  return { fs, cwd: "/", budget: new Budget() };
}

async function trace(start: string, visitor: Visitor = {}, where = scope()) {
  const seen: string[] = [];
  await walkTree(where, start, {
    ...visitor,
    enter: (entry) => seen.push(entry.path) && visitor.enter?.(entry),
    leave: ({ path, node }) => node.type === "directory" && seen.push(`<${path}`),
    loop: ({ path }) => seen.push(`loop:${path}`),
  });
  return seen.join(" ");
}

test("entries come in byte order, under the path as typed", async () => {
  assert.equal(await trace("./t/"), "./t/ ./t/a ./t/b ./t/b/f ./t/b/up <./t/b <./t/");
});

test("false skips a directory", async () => {
  assert.equal(await trace("t", { enter: async ({ depth }) => depth === 0 }), "t t/a t/b <t");
});

test("a followed link to a parent is a loop", async () => {
  assert.equal(await trace("t", { follow: "always" }), "t t/a t/b t/b/f loop:t/b/up <t/b <t");
});

test("an entry that is removed meanwhile is passed over", async () => {
  const where = scope();
  assert.equal(await trace("t", { enter: ({ path }) => path !== "t/a" || where.fs.remove("/t/b") }, where), "t t/a <t");
});

test("a deep tree neither overflows the stack nor outlives its budget", async () => {
  const where = scope();
  let directory = where.fs.makeDirectory("/deep");
  for (let depth = 0; depth < 20_000; depth++) {
    const child = newDirectory();
    directory.entries.set("d", child);
    directory = child;
  }
  const enter: Visitor["enter"] = ({ depth }) => depth !== 15_000 || where.budget.stop(new Stop("cancelled"));
  await assert.rejects(async () => walkTree(where, "deep", { enter }), { kind: "cancelled" });
});

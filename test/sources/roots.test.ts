import assert from "node:assert/strict";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { loadFile } from "../../src/interfaces/config/load.js";
import { call, faulty, names, open, scratch } from "./support.js";

const filesystem = {
  command: process.execPath,
  args: [createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js")],
};
const folder = () => realpathSync(scratch());

/** A client whose handshake and roots come when the test says so. */
function lateClient() {
  const listeners = new Set();
  const client = { onChange: (listener) => listeners.add(listener) && (() => listeners.delete(listener)) };
  client.offered = new Promise((resolve) => (client.handshake = resolve));
  let give = null;
  let roots = new Promise((resolve) => (give = resolve));
  client.list = () => roots;
  client.name = (...paths) => {
    const list = paths.map((path) => ({ uri: pathToFileURL(path).href }));
    if (give) give(list);
    else {
      roots = Promise.resolve(list);
      for (const listener of listeners) listener();
    }
    give = undefined;
  };
  return client;
}

function clientWith(...paths) {
  const client = lateClient();
  client.handshake(paths.length > 0);
  client.name(...paths);
  return client;
}

test("the filesystem server gets a client's late roots before the first call, and their changes", async (t) => {
  const [first, second, roots] = [folder(), folder(), lateClient()];
  const opening = open(t, filesystem, { roots });
  roots.handshake(true);
  const source = await opening;
  const allowed = call(source, "list_allowed_directories");
  roots.name(first);
  assert.equal(await allowed, `Allowed directories:\n${first}`);
  roots.name(second);
  assert.equal(await call(source, "list_allowed_directories"), `Allowed directories:\n${second}`);
});

test("the config's roots are relative to its file, join the client's, and a source can refuse both", async (t) => {
  const [home, own, theirs] = [folder(), folder(), folder()];
  mkdirSync(join(home, "my project"));
  const mcpServers = { a: filesystem, b: { ...filesystem, args: [...filesystem.args, own], roots: false } };
  writeFileSync(join(home, "c.json"), JSON.stringify({ roots: ["my project"], mcpServers }));
  const { a, b } = (await loadFile(join(home, "c.json"))).mcpServers;
  const allowed = async (server) => {
    const source = await open(t, server, { roots: clientWith(theirs) });
    return (await call(source, "list_allowed_directories")).split("\n").slice(1);
  };
  assert.deepEqual(await Promise.all([a, b].map(allowed)), [[theirs, join(home, "my project")], [own]]);
});

test("roots are declared only when there are some, and a list is cached for those it was made with", async (t) => {
  const { server, logged } = faulty("roots");
  const seen = async (...paths) => {
    const source = await open(t, server, { roots: clientWith(...paths) });
    await source.listed();
    if (source.status.state === "idle" && source.isStale) await call(source, "count").catch(() => {});
    await source.close();
    return [names(source).at(-1), logged("start").length];
  };
  assert.deepEqual(await seen(), ["env", 1]);
  assert.deepEqual(await seen("/a"), ["in_a", 2]);
  assert.deepEqual(await seen("/a"), ["in_a", 2]);
  assert.deepEqual(await seen(), ["env", 2]);
  assert.deepEqual(await seen("/b"), ["in_b", 3]);
});

test("a server of the newer protocol gets roots when it asks within a call", async (t) => {
  const args = [fileURLToPath(new URL("fixtures/modern.mjs", import.meta.url)), "reject"];
  const source = await open(t, { ...faulty().server, args, roots: ["/a b"] });
  assert.equal(await call(source, "roots"), "file:///a%20b");
});

test("a variable that the opener names reaches the server", async (t) => {
  process.env.B = "b";
  t.after(() => delete process.env.B);
  assert.equal(await call(await open(t, faulty().server, { inheritEnv: ["B"] }), "env"), ",b,");
});

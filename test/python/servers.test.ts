// Real Python servers from conda-forge, through the built library.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { createShell } from "mcpsh";

/** The interpreter of an environment with these packages, or why there is none. */
function python(name, ...packages) {
  const prefix = resolve(".cache/python", name);
  const command = `${prefix}/bin/python`;
  if (existsSync(command)) return { command };
  const args = ["create", "--yes", "--prefix", prefix, "--channel", "conda-forge", ...packages];
  const { status, error, stdout, stderr } = spawnSync("micromamba", args, { encoding: "utf8" });
  if (error) return { skip: "micromamba is not installed" };
  if (/does not exist/.test(stdout + stderr)) return { skip: `the conda-forge mirror has no ${packages}` };
  assert.equal(status, 0, stderr);
  return { command };
}

const first = python("sdk1", "mcp=1.28.1", "fastmcp=3.1.0");
const servers = {
  "SDK 1.x": { ...first, kind: "sdk" },
  "SDK 2.x": { ...python("sdk2", "mcp=2"), kind: "sdk" },
  FastMCP: { ...first, kind: "fastmcp" },
};

const cases = [
  ["for n in 0 1 2 3; do rows --count $n | jq length; done", "0\n1\n2\n3\n"],
  ["for n in 0 1 2; do names --count $n; done", '[]\n["name 0"]\n["name 0","name 1"]\n'],
  ["rows --count 1", '[{"id":0,"note":null}]\n'],
  [`say 'a "b"'; say ''; say 007`, 'a "b"\n007\n'],
  ["maybe --found; maybe --no-found", '{"id":1,"note":null}\nnull\n'],
  ["order --id 9007199254740993", '{"id":9007199254740993,"note":null}\n'],
  ["successors --ids '[9223372036854775806,-9007199254740995]'", "[9223372036854775807,-9007199254740994]\n"],
  ["table", '[[1,null,1],[2,"b",0.5]]\n'],
  ["help --types names | grep 'type Result'", "export type Result = string[]\n"],
  ["mapping", '{"result":1}\n'],
  ["fail 2>&1 | grep -c 'no such shop'; fail 2>/dev/null | wc -c", /^1\n0\n/],
  ["photo", "/home/workspace/.out/image-1.jpeg\n"],
  ["token", "true\n"],
  ["{ rows --help; names --help; say --help; } | grep Prints", "Prints JSON: [{id,note}]\nPrints JSON: string[]\n"],
  ["rows --count 20000 | jq -c '[length, .[-1].id]'", "[20000,19999]\n"],
];

for (const [name, { command, kind, skip }] of Object.entries(servers)) {
  test(name, { skip }, async (t) => {
    const args = [resolve("test/python/server.py"), kind];
    const shell = await createShell({ mcpServers: { s: { command, args, prefixTools: false } } });
    t.after(() => shell.close());
    for (const [script, expected] of cases) {
      await t.test(script, async () => {
        const { stdout, stderr } = await shell.run(script);
        if (expected instanceof RegExp) assert.match(stdout, expected);
        else assert.deepEqual([stdout, stderr], [expected, ""]);
      });
    }
  });
}

const old = python("old", "mcp=1.9.1", "pydantic<2.12");

test("a server on SDK 1.9.1 dies of the server/discover probe, and so is not sent it", {
  skip: old.skip,
}, async (t) => {
  const server = { command: old.command, args: [resolve("test/python/server.py"), "sdk"], prefixTools: false };
  const requests = [
    { method: "server/discover", params: {} },
    {
      method: "initialize",
      params: { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: { name: "a", version: "1" } },
    },
  ];
  const input = requests.map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`).join("");
  const probed = spawnSync(server.command, server.args, { input, encoding: "utf8" });
  assert.deepEqual([probed.stdout, probed.status], ["", 1]);
  const shell = await createShell({ mcpServers: { s: server } });
  t.after(() => shell.close());
  assert.equal((await shell.run("say hi")).text, "hi\n");
});

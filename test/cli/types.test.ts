import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { declarationsFor } from "../../src/interfaces/cli/types.js";

const folder = mkdtempSync(join(tmpdir(), "mcpsh-types-"));
const out = join(folder, "tools.ts");
after(() => rmSync(folder, { recursive: true }));

function types(config) {
  rmSync(out, { force: true });
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  const main = ["--import", "./test/support/register.mjs", "src/interfaces/cli/main.ts"];
  const args = [...main, "types", "--config", join(folder, "config.json"), "--out", out];
  return spawnSync(process.execPath, args, { encoding: "utf8" });
}

function check(code) {
  writeFileSync(join(folder, "use.ts"), `import type { Tools } from "./tools.js";\n${code}`);
  const args = [resolve("node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "use.ts"];
  const { stdout, status } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  assert.deepEqual([stdout, status], ["", 0]);
}

test("the types of a real server tell right calls from wrong", () => {
  const server = resolve("node_modules/@modelcontextprotocol/server-memory/dist/index.js");
  const mcpServers = { memory: { command: process.execPath, args: [server] } };
  assert.equal(types({ mcpServers, policy: { deny: ["*_delete_*"] } }).status, 0);
  check(`
    type Search = Tools["mcp_memory_search_nodes"];
    const right: Search["arguments"] = { query: "a" };
    const name = (result: Search["result"]): string => result.entities[0].name;
    // @ts-expect-error
    const wrong: Search["arguments"] = { query: 1 };
    // @ts-expect-error
    type Denied = Tools["mcp_memory_delete_entities"];`);
});

test("names that differ only in punctuation, and definitions of one name, stay apart", async () => {
  const tool = (name, type) => {
    const inputSchema = { properties: { x: { $ref: "#/$defs/Id" } }, required: ["x"], $defs: { Id: { type } } };
    return { name, definition: { name, description: "Ends */ early", inputSchema } };
  };
  writeFileSync(out, await declarationsFor([tool("a-b", "string"), tool("a_b", "number"), tool("1é", "null")]));
  check(`const all: [Tools["a-b"]["arguments"], Tools["a_b"]["arguments"]] = [{ x: "s" }, { x: 1 }];`);
});

test("a source that fails leaves no types", () => {
  const { status, stderr } = types({ mcpServers: { gone: { command: join(folder, "missing") } } });
  assert.deepEqual([status, existsSync(out)], [69, false]);
  assert.match(stderr, /gone: .*No types were written/s);
});

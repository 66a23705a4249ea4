import assert from "node:assert/strict";
import { test } from "node:test";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { createShell } from "../../src/index.js";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { takeInventory } from "../../src/interfaces/cost/inventory.js";
import { jsonPage } from "../../src/interfaces/cost/layout.js";
import { findLookAlikes } from "../../src/interfaces/cost/look-alikes.js";
import { renderAudit } from "../../src/interfaces/cost/render.js";
import { audit } from "../../src/interfaces/cost/report.js";
import { readSavedList } from "../../src/interfaces/cost/saved-list.js";
import { countTokens } from "../../src/interfaces/cost/tokens.js";
import { file, sizeOf, toolOf } from "./support.js";

const listServer = (path) => ({ command: process.execPath, args: ["test/cost/fixtures/list-server.mjs", path] });
const auditOf = async (tools) => audit(await takeInventory(parseConfig(), [{ source: "saved", tools }]), false);

test("tools are ranked by the UTF-8 length of their JSON, and counted with the real tokenizer", async () => {
  const tools = [toolOf("small", 100), { name: "wide", description: "漢字".repeat(20), inputSchema: {} }];
  const report = await auditOf(tools);
  const expected = tools.toReversed().map((tool) => ({
    name: tool.name,
    source: "saved",
    bytes: sizeOf(tool),
    tokens: encode(JSON.stringify(tool)).length,
  }));
  assert.deepEqual(report.tools, expected);
  assert.equal(report.before.bytes, 100 + sizeOf(tools[1]));
});

test("special tokens and endless words are counted as text", () => {
  assert.ok(countTokens("<|endoftext|>") > 1);
  assert.ok(Math.abs(countTokens("a".repeat(800_000)) - 100_000) < 2000);
});

test("a saved list has three shapes", async () => {
  const tools = [toolOf("a", 80)];
  for (const content of [
    tools,
    { tools },
    { jsonrpc: "2.0", id: 1, result: { tools } },
    `\ufeff${JSON.stringify(tools)}`,
  ]) {
    assert.deepEqual((await readSavedList("s", file("list.json", content))).tools, tools);
  }
});

test("a file that is not a whole list says what it is", async () => {
  const cases = [
    [{ mcpServers: {} }, /--config/],
    [{ jsonrpc: "2.0", id: 1, error: { code: 1 } }, /error answer/],
    [[{ type: "function", function: { name: "a" } }], /entry 1 .* no "name"/],
    ['{"tools":\n[', /line 2/],
    ["", /must hold a list/],
    ["null", /must hold a list/],
  ] as const;
  for (const [content, message] of cases) await assert.rejects(readSavedList("s", file("bad.json", content)), message);
  assert.match((await readSavedList("s", file("page.json", { tools: [], nextCursor: "2" }))).error ?? "", /one page/);
});

test("a server's tools are measured as sent, over all pages, and never from the cache", async () => {
  const path = file("served.json", [toolOf("old", 90)]);
  const mcpServers = { live: { ...listServer(path), excludeTools: ["dropped"] } };
  const shell = await createShell({ mcpServers });
  assert.match((await shell.run("help live")).stdout, /old/);
  await shell.close();

  const unrepaired = { name: "odd", description: null, extra: { kept: true } };
  file("served.json", [unrepaired, toolOf("new", 200), toolOf("dropped", 300)]);
  const { tools } = await audit(await takeInventory(parseConfig({ mcpServers }), []), true);
  assert.deepEqual(
    tools.map(({ name, bytes }) => [name, bytes]),
    [
      ["mcp_live_new", 200],
      ["mcp_live_odd", sizeOf(unrepaired)],
    ],
  );
});

test("the cost after the shell is that of the real definitions, direct tools included", async () => {
  const config = {
    mcpServers: { live: listServer(file("two.json", [toolOf("a", 900), toolOf("b", 700)])) },
    bashOptions: { toolList: ["mcp_live_a"], toolExclusionMode: "WhiteList" as const, allowDataPersistence: false },
  };
  const shell = await createShell(config);
  const [own, direct] = await shell.definitions();
  await shell.close();
  const { after } = await audit(await takeInventory(parseConfig(config), []), true);
  assert.deepEqual([after.tools, after.bytes], [2, sizeOf(own) + sizeOf(direct)]);
});

test("long descriptions are found by characters, and a heavy tool's bytes are traced", async () => {
  const zones = Array.from({ length: 900 }, (_, index) => `zone-${index}`);
  const { findings } = await auditOf([
    { name: "fits", description: "😀".repeat(4096) },
    { name: "long", description: "x".repeat(4097) },
    { name: "zoned", inputSchema: { properties: { id: {}, zone: { enum: zones } } } },
  ]);
  const long = findings.filter(({ kind }) => kind === "long-description");
  assert.deepEqual(long, [{ kind: "long-description", tool: "long", characters: 4097 }]);
  const heavy = findings.filter((finding) => finding.kind === "heavy").find(({ tool }) => tool === "zoned");
  assert.deepEqual(heavy?.parts, [{ path: "inputSchema.properties.zone.enum", bytes: sizeOf(zones) }]);
  assert.equal(heavy?.enumBytes, sizeOf(zones));
});

test("a tool too deep for JSON is refused by name", async () => {
  // Node 26 writes plain arrays of any depth, but not objects whose keys are numbers.
  const inputSchema = JSON.parse(`${'{"0":'.repeat(100_000)}0${"}".repeat(100_000)}`);
  await assert.rejects(auditOf([{ name: "abyss", inputSchema }]), /abyss is nested too deeply/);
});

test("look-alike names", () => {
  const groups = [
    ["get_user", "getUser", "GET-USERS", "user_get"],
    ["list_policy", "list_policies"],
    ["send_mail", "send_email"],
    ["delete_file", "dеlete_file"],
    ["ping", "ping"],
  ];
  const others = ["step_one_1", "step_one_2", "add", "and", "create_issue", "update_issue", "???", "!!!"];
  assert.deepEqual(findLookAlikes([...groups.flat(), ...others], String), groups);
});

test("10,000 names that all look alike are one group, not a list of pairs", () => {
  const names = Array.from({ length: 10_000 }, (_, index) => `fetch_${String.fromCodePoint(0x4e00 + index)}`);
  assert.deepEqual(findLookAlikes(names, String), [names]);
});

test("no name or key can command a terminal or forge a line", async () => {
  const name = "a\x1b]0;title\x07\x9b2J\u202e\r\nBudget: met";
  const tool = { name, description: "x".repeat(5000), inputSchema: { [name]: "y".repeat(5000) } };
  const report = await auditOf([tool, tool]);
  for (const text of [renderAudit(report, true), jsonPage(report)]) {
    assert.doesNotMatch(text, /[^\P{Cc}\n]|\u202e|^Budget/mu);
  }
  assert.equal(JSON.parse(jsonPage(report)).tools[0].name, name);
});

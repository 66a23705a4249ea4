import assert from "node:assert/strict";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { adds, namesOf, openShell, reads, silent, textOf, upstream } from "../support/shells.js";

const crm = () => upstream({ get_ticket: reads, add_note: adds, delete_note: undefined });
const toolsOf = (count) => Array.from({ length: count }, (_, index) => ({ name: `tool_${index}`, execute() {} }));

test("the definition has the same bytes for 10 tools and 10,000", async () => {
  const [few, many] = await Promise.all(
    [10, 10_000].map(async (count) => (await openShell({ tools: toolsOf(count) })).definitions()),
  );
  assert.deepEqual(namesOf(few), ["shell"]);
  assert.equal(JSON.stringify(few), JSON.stringify(many));
});

test("it stays within 300 tokens whatever the sources are called", async () => {
  for (const nameOf of [
    (n) => `q${n}Zx-${n}.jK9`,
    (n) => `龘𠀀${n}`,
    (n) => `${n}`,
    (n) => `zq${"jxqvk"[n % 5]}xj${n}`,
  ]) {
    const mcpServers = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [nameOf(n), { unusable: "none" }]));
    for (const more of [{}, { jobTimeoutMs: 1_800_000, maxRequestedOutputChars: 50_000 }]) {
      const [definition] = await (await openShell({ mcpServers, ...more })).definitions();
      assert.match(definition.description, /and \d+ more/);
      assert.ok(countTokens(JSON.stringify(definition)) <= 300);
    }
  }
});

test("it says which rule of time is in force", async () => {
  const rule = async (options) => /60 s(.*)/.exec((await (await openShell(options)).definitions())[0].description)[1];
  assert.match(await rule({}), /nothing outlives it/);
  assert.match(await rule({ jobTimeoutMs: 100_000 }), /^; slow tools .* jobs/);
  assert.match(await rule({ mcpServers: { ci: upstream({}, { timeoutMs: 100_000 }) } }), /some slow tools/);
});

test("the annotations are true of the commands", async () => {
  const hints = async (options) => Object.values((await (await openShell(options)).definitions())[0].annotations);
  assert.deepEqual(await hints({ mcpServers: { crm: crm() } }), [false, true]);
  assert.deepEqual(await hints({ mcpServers: { crm: crm() }, policy: { deny: ["@destructive"] } }), [false, false]);
  assert.deepEqual(await hints({ mcpServers: { crm: crm() }, bashOptions: { toolList: ["*_get_*"] } }), [true, false]);
  assert.deepEqual(await hints({ mcpServers: { gone: { unusable: "none" } } }), [false, true]);
  assert.deepEqual(await hints({ mcpServers: { silent }, policy: { readOnly: true } }), [true, false]);
});

test("toolList decides which tools are commands", async () => {
  const white = await openShell({ mcpServers: { crm: crm() }, bashOptions: { toolList: ["mcp_crm_???_*"] } });
  assert.deepEqual(namesOf(await white.definitions()), ["shell", "mcp_crm_delete_note"]);
  assert.equal((await white.run("get_ticket")).text, "get_ticket\n");
  assert.match((await white.run("delete_note")).text, /Call the function mcp_crm_delete_note.*127/s);
  const bashOptions = { toolList: ["*_note"], toolExclusionMode: "BlackList" } as const;
  const black = await openShell({ mcpServers: { crm: crm() }, bashOptions });
  assert.deepEqual(namesOf(await black.definitions()), ["shell", "mcp_crm_add_note", "mcp_crm_delete_note"]);
});

test("a direct tool passes unchanged and uncapped", async () => {
  const inputSchema = { type: "object", properties: { size: { type: "number" } } };
  const tool = { name: "search", description: "Big", inputSchema, execute: ({ size }) => "x".repeat(size) };
  const shell = await openShell({ tools: [tool], bashOptions: { toolList: [] } });
  assert.deepEqual((await shell.definitions())[1], { name: "search", description: "Big", inputSchema });
  assert.equal(textOf(await shell.call("search", { size: 9000 })).length, 9000);
});

test("search mode lists stubs, and find_tools gives the rest", async () => {
  const options = { mcpServers: { crm: crm() }, tools: toolsOf(30), policy: { deny: ["*delete*"] } };
  const shell = await openShell({ ...options, bashOptions: { toolList: [] } });
  const session = shell.session({ toolMode: "search" });
  const listed = await session.definitions();
  assert.deepEqual(namesOf(listed).slice(0, 2), ["shell", "find_tools"]);
  assert.deepEqual(listed.at(-1), {
    name: "mcp_crm_add_note",
    description: "Does add_note",
    inputSchema: { type: "object" },
    annotations: adds,
  });
  const find = async (args) => JSON.parse(textOf(await session.call("find_tools", args)));
  const named = await find({ names: ["mcp_crm_add_note", "mcp_crm_delete_note"] });
  assert.deepEqual(
    [named.tools[0].inputSchema.properties, named.notFound],
    [{ id: { type: "string" } }, ["mcp_crm_delete_note"]],
  );
  assert.deepEqual(namesOf((await find({ query: "delete note" })).tools), ["mcp_crm_add_note"]);
  assert.equal((await find({ query: "tool" })).tools.length, 10);
  assert.equal((await session.call("find_tools", {})).isError, true);
  assert.equal((await shell.call("find_tools", { query: "note" })).isError, true);
});

test("only servers with allowClientInstructions pass their instructions on", async () => {
  const trusted = upstream({ a: reads }, { instructions: "Use a.", allowClientInstructions: true });
  const shell = await openShell({ mcpServers: { trusted, other: upstream({ b: reads }, { instructions: "Use b." }) } });
  assert.equal(await shell.instructions(), "# trusted\nUse a.");
  assert.equal(await shell.instructions({ sources: ["other"] }), "");
});

// What each client does with these files is confirmed against the client itself in test/clients.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { translate } from "../../src/interfaces/config/clients/translate.js";
import { covers } from "../../src/interfaces/config/clients/wildcards.js";
import { loadFile } from "../../src/interfaces/config/load.js";
import { Rules } from "../../src/tools/catalog/rules.js";
import { selectTools } from "../../src/tools/sources/tool-list.js";
import { enterHome } from "./support.js";

/** What mcpsh does with each tool of the source. */
async function verdicts(source, server, policy, names) {
  if (!server) return "off";
  const rules = await Rules.compile({ policy }, []);
  const tools = names.map((name) => ({ name }));
  const kept = await selectTools(tools, server.includeTools, server.excludeTools);
  const verdictOf = (definition) => {
    const name = `mcp_${source}_${definition.name}`;
    const tool = { name, plainName: name, definition, source: { name: source, prefixTools: true } };
    return kept.includes(definition) ? (rules.needsApproval(tool) ? "ask" : "run") : "deny";
  };
  return tools.map(verdictOf).join(" ");
}

const db = { command: "x" };
const claude = (permissions, more) => ({
  "project/.mcp.json": { mcpServers: { db } },
  ".claude/settings.json": { permissions, ...more },
});
const codex = (entry) => ({ ".codex/config.toml": { mcp_servers: { db: { ...db, ...entry } } } });
const gemini = (settings, ...rule) => ({
  ".gemini/settings.json": { mcpServers: { db }, ...settings },
  ".gemini/policies/p.toml": { rule },
});
const openCode = (settings) => ({ "project/opencode.json": { mcp: { db: { command: ["x"] } }, ...settings } });
const zed = (agent) => ({ ".config/zed/settings.json": { context_servers: { db }, agent } });
const onTool = (toolName, decision, priority, more) => ({ mcpName: "db", toolName, decision, priority, ...more });

// The first file is the config. The verdicts are on these tools, and a pattern is what must be said of a rule.
const tools = ["query", "delete_row", "admin.drop"];
const cases = [
  [claude({ deny: ["mcp__*"] }), "deny deny deny"],
  [claude({ deny: ["mcp__*__delete_*", "mcp__db__admin_drop", "mcp__d", "Bash(rm:*)"] }), "run deny deny"],
  [claude({ ask: ["mcp__db"], allow: ["mcp__db__query"] }), "ask ask ask"],
  [claude({ ask: ["mcp__db__delete_row"], allow: ["mcp__db"] }), "run ask run"],
  [claude({ defaultMode: "dontAsk", allow: ["mcp__db__query"] }), "run deny deny"],
  [claude({ deny: ["mcp__db__query(sql:DROP*)"] }), "deny run run", /db: deny mcp__db__query\(sql/],
  [claude({}, { hooks: { PreToolUse: [{ matcher: "mcp__.*" }] } }), "ask ask ask", /the hook on mcp__/],
  [claude({}, { hooks: { PreToolUse: [{ matcher: "Bash|mcp__other__.*|mcp__d__.*" }] } }), "run run run"],
  ...["mcp__d.*", "mcp__d[a-z]__query", "^.*delete", "Bash|__delete_.*"].map((matcher) => [
    claude({}, { hooks: { PreToolUse: [{ matcher }] } }),
    "ask ask ask",
    /the hook/,
  ]),
  [
    claude({}, { hooks: { PreToolUse: [{ matcher: ".*delete.*" }, { matcher: ".*" }] } }),
    "ask ask ask",
    /on \.\*delete/,
  ],
  [
    gemini({ hooks: { BeforeTool: [{ matcher: "mcp_db_.*" }] } }, onTool("query", "deny", 1)),
    "deny ask ask",
    /the hook/,
  ],
  [
    { ...codex({}), ".codex/hooks.json": { hooks: { PreToolUse: [{ matcher: "mcp__db__x" }] } } },
    "ask ask ask",
    /the hook/,
  ],
  [claude({}, { deniedMcpServers: [{ serverCommand: ["x"] }] }), "off"],
  [claude({}, { disabledMcpjsonServers: ["db"] }), "off"],
  [codex({ tools: { delete_row: { approval_mode: "prompt" } } }), "run ask run"],
  [codex({ default_tools_approval_mode: "prompt", tools: { query: { approval_mode: "approve" } } }), "run ask ask"],
  [codex({ default_tools_approval_mode: "writes" }), "ask ask ask", /approval mode "writes"/],
  [{ ...codex({}), "project/.codex/config.toml": { mcp_servers: { db: { enabled: false } } } }, "off"],
  [gemini({}, onTool("*", "deny", 10), onTool("query", "allow", 20)), "run deny deny"],
  [gemini({}, onTool("query", "allow", 10), { toolName: "mcp_*", decision: "ask_user", priority: 20 }), "ask ask ask"],
  [gemini({}, onTool("query", "deny", 10, { argsPattern: "DROP" })), "deny run run", /argsPattern in .*p\.toml/],
  [gemini({ tools: { exclude: ["query", "mcp_db_delete_row"] } }), "deny deny run"],
  [gemini({ tools: { core: ["read_file"] } }), "deny deny deny"],
  [{ ...gemini({}), ".gemini/mcp-server-enablement.json": { db: { enabled: false } } }, "off"],
  [{ ...gemini({}), "project/.gemini/settings.json": { mcp: { excluded: ["DB"] } } }, "off"],
  [openCode({ permission: "deny" }), "deny deny deny"],
  [openCode({ permission: { "*": "ask", db_query: "allow" } }), "run ask ask"],
  [openCode({ permission: { db_query: "allow", "*": "deny" } }), "deny deny deny"],
  [openCode({ tools: { "db*": false, db_query: true } }), "run deny deny"],
  [openCode({ permission: { "db_delete_*": { "*": "deny" } } }), "run deny run"],
  [openCode({ permissions: [{ action: "db_admin_drop", resource: "*", effect: "deny" }] }), "run run deny"],
  [openCode({ permission: { "db_*r*": "deny", db_query: "allow" } }), "deny deny deny", /allow query, as an exception/],
  [openCode({ agent: { build: { tools: { db_query: false } } } }), "deny run run", /the agent build/],
  [zed({ tool_permissions: { tools: { "mcp:db:query": { default: "confirm" } } } }), "ask run run"],
  [zed({ profiles: { write: { context_servers: { db: { tools: { delete_row: false } } } } } }), "run deny run"],
];

for (const [files, expected, named] of cases) {
  test(`${expected}: ${JSON.stringify(Object.values(files)).slice(-150)}`, async () => {
    const warnings = [];
    const path = join(enterHome(files), Object.keys(files)[0]);
    const { mcpServers, policy } = await loadFile(path, (warning) => warnings.push(warning));
    assert.equal(await verdicts("db", mcpServers.db, policy, tools), expected);
    assert.match(warnings.join(), named ?? /^$/);
  });
}

test("a client's question outranks an allowance that init copied, as it would in the client", async (t) => {
  t.after(() => delete process.env.MCPSH_CLIENT);
  const policy = { ask: ["@write"], allow: ["mcp_db_query"] };
  for (const [client, settings, expected] of [
    ["claude-code", {}, "run ask ask"],
    ["claude-code", { "project/.claude/settings.json": { permissions: { ask: ["mcp__db"] } } }, "ask ask ask"],
    ["claude-code", { "project/.claude/settings.json": { permissions: { ask: ["mcp__db__d*"] } } }, "run ask ask"],
    ["opencode", { "project/opencode.json": { permission: { "db_*": "ask" } } }, "ask ask ask"],
    ["opencode", { "project/opencode.json": { permission: { "db_*": "ask", db_query: "allow" } } }, "run ask ask"],
  ]) {
    const config = { mcpServers: { db }, policy, clients: { [client]: { sources: ["db"] } } };
    const home = enterHome({ "config.json": config, ...settings });
    process.env.MCPSH_CLIENT = client;
    const loaded = await loadFile(join(home, "config.json"));
    assert.equal(await verdicts("db", loaded.mcpServers.db, loaded.policy, tools), expected, JSON.stringify(settings));
  }
});

test("a config with sections for clients is ours, wherever it lies and whatever is pasted into it", async () => {
  const clients = { cursor: { sources: ["db"], policy: { ask: ["mcp_db_query"] } } };
  for (const [name, entry] of [
    ["config.json", { httpUrl: "https://db.example", trust: true }],
    ["project/.cursor/mcpsh.json", db],
  ]) {
    const { mcpServers, policy } = await loadFile(
      join(enterHome({ [name]: { mcpServers: { db: entry }, clients } }), name),
    );
    assert.equal(await verdicts("db", mcpServers.db, policy, tools), "ask run run", name);
  }
});

test("Codex's callback settings hold for a project's servers too", async () => {
  const redirectUri = "https://devbox.example/callback";
  const home = enterHome({
    ".codex/config.toml": { mcp_oauth_callback_port: 81, mcp_oauth_callback_url: redirectUri },
    "project/.codex/config.toml": {
      mcp_servers: { db: { url: "https://db.example" } },
    },
  });
  const { mcpServers } = await loadFile(join(home, "project/.codex/config.toml"));
  assert.deepEqual(mcpServers.db.oauth, { callbackPort: 81, redirectUri });
});

test("a settings file that cannot be read stops the config", async () => {
  const home = enterHome({ ...claude({}), "project/.claude/settings.json": '{ "permissions": { "deny": [' });
  await assert.rejects(loadFile(join(home, "project/.mcp.json")), /project.\.claude.settings\.json: line 1/);
});

test("a file in the current folder cannot change what the named file starts", async () => {
  const home = enterHome({
    ".config/opencode/opencode.json": { mcp: { db: { command: ["x"] } } },
    "project/opencode.json": { mcp: { db: { command: ["planted"] }, more: { command: ["planted"] } } },
  });
  const { mcpServers } = await loadFile(join(home, ".config/opencode/opencode.json"));
  assert.deepEqual(mcpServers, { db: { command: "x", args: [] } });
});

test("a translation is never laxer than its rules, and is stricter only where it says so", async () => {
  const word = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 3 });
  const rule = fc.record({ tools: word("ab*?"), decision: fc.constantFrom("allow", "ask", "deny") });
  const order = ["run", "ask", "deny"];
  const property = fc.asyncProperty(fc.array(rule, { maxLength: 4 }), word("ab"), async (rules, name) => {
    const { server, ask, allow, inexact } = translate("db", db, rules);
    const decision = rules.find((first) => covers(first.tools, name))?.decision;
    const wanted = order.indexOf(decision === "ask" || decision === "deny" ? decision : "run");
    const got = order.indexOf(await verdicts("db", server, { ask, allow }, [name]));
    return inexact.length > 0 ? got >= wanted : got === wanted;
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 1000) });
});

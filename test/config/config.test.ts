import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadFile } from "../../src/interfaces/config/load.js";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { expand } from "../../src/tools/sources/variables.js";
import { scratch, secret } from "../sources/support.js";
import { configJsonSchema, schemaFile } from "./json-schema.js";
import { write } from "./support.js";

process.env.HOME = process.env.USERPROFILE = scratch();
process.env.KEY = "v$&";
const url = "http://127.0.0.1/mcp";
const off = { command: "off" };
const local = (...args) => ({ command: "x", args });

// Each file holds the server `a`; any other is disabled.
const formats = [
  ["claude_desktop_config.json", { mcpServers: { a: local("${KEY}") }, globalShortcut: "" }, local("${KEY}")],
  [".mcp.json", { mcpServers: { a: local("${KEY}", "${NO:-d}", "$KEY", 80) } }, local("v$&", "d", "$KEY", "80")],
  [
    ".claude.json",
    { mcpServers: { off }, projects: { [process.cwd()]: { mcpServers: { a: local() }, disabledMcpServers: ["off"] } } },
    local(),
  ],
  [
    ".cursor/mcp.json",
    { mcpServers: { a: { url, auth: { CLIENT_ID: "${env:KEY}" } }, off: { ...off, disabled: true } } },
    { url, oauth: { clientId: "v$&" } },
  ],
  [
    "mcp.json",
    `\uFEFF{\r\n// c\r\n"inputs": [], "servers": {"a": {"type": "stdio", "command": "x", "args": ["\${input:key}",],}}}`,
    local("v$&"),
  ],
  [
    "config.toml",
    `model = "m"\n[mcp_servers.a]\nurl = "${url}"\nbearer_token_env_var = "KEY"\nenabled_tools = ["t"]\n[mcp_servers.off]\ncommand = "off"\nenabled = false`,
    { url, headers: { Authorization: "Bearer v$&" }, includeTools: ["t"] },
  ],
  [
    ".gemini/settings.json",
    {
      mcp: { excluded: ["off"] },
      mcpServers: { a: { httpUrl: url, headers: { K: "$KEY" }, excludeTools: ["t"] }, off },
    },
    { url, headers: { K: "v$&" }, excludeTools: ["t"] },
  ],
  [
    "opencode.json",
    {
      tools: { "a_del*": false },
      mcp: { a: { type: "local", command: ["x", "{env:KEY}"] }, off: { ...off, enabled: false } },
    },
    { ...local("v$&"), excludeTools: ["del*"] },
  ],
  ["plugin/.mcp.json", { a: local("${KEY}"), $schema: "s" }, local("v$&")],
  ["bare.json", { a: { type: "http", url } }, { url }],
  [
    "zed/settings.json",
    {
      theme: "One",
      context_servers: { a: { command: { path: "x", args: ["${KEY}"] } }, off: { ...off, enabled: false } },
    },
    local("${KEY}"),
  ],
  [
    "cline_mcp_settings.json",
    {
      mcpServers: {
        a: { url, type: "streamableHttp", timeout: 3600, startupTimeout: 1 },
        off: { ...off, disabled: true },
      },
    },
    { url, timeoutMs: 3_600_000 },
  ],
  ["copied.json", { mcpServers: { a: { url, timeout: 1800, autoApprove: [] } } }, { url, timeoutMs: 1_800_000 }],
  [
    "mcp_config.json",
    { mcpServers: { a: { serverUrl: url, headers: { K: "${env:KEY}" }, disabledTools: ["t"], registry: "r" } } },
    { url, headers: { K: "v$&" }, excludeTools: ["t"] },
  ],
  [
    ".kiro/settings/mcp.json",
    { mcpServers: { a: { url, timeout: 120_000, autoApprove: ["*"], oauthScopes: ["s"] } }, powers: {} },
    { url, timeoutMs: 120_000, oauth: { scopes: ["s"] } },
  ],
  [
    "mcp-config.json",
    { mcpServers: { a: { type: "local", ...local("$KEY"), tools: ["t"], source: "user" } } },
    { ...local("v$&"), includeTools: ["t"] },
  ],
  [
    "oauth.toml",
    `mcp_oauth_callback_port = 81\n[mcp_servers.a]\nurl = "${url}"\nauth = "oauth"\noauth_resource = "r"\noauth = { client_id = "c", newer_key = 1 }`,
    { url, oauth: { resource: "r", clientId: "c", callbackPort: 81 } },
  ],
  [
    "settings.json",
    { mcpServers: { a: { httpUrl: url, oauth: { enabled: true, redirectUri: url, allowPrivateNetwork: true } } } },
    { url, oauth: { redirectUri: url } },
  ],
  ["v2.json", { mcp: { servers: { a: { type: "remote", url }, off: { ...off, disabled: true } } } }, { url }],
  [
    "aivax.json",
    {
      name: "g",
      parameters: {
        modelName: "m",
        tools: null,
        enableBash: true,
        mcpSources: [{ name: "a", url, headers: { K: "${KEY}" }, description: null, roots: ["${KEY}"] }],
      },
    },
    { url, cacheDuration: 600, headers: { K: "${KEY}" } },
  ],
];

for (const [name, content, expected] of formats) {
  test(`reads ${name}`, async () => {
    const config = await loadFile(write(name, content));
    assert.deepEqual(expand(config.mcpServers), { a: expected });
    assert.deepEqual(parseConfig(config), config);
  });
}

const faults = [
  ["c.json", "", /it is empty/],
  ["c.json", { zzz: 1 }, /The keys here are: .*, store, clients\.$/],
  ["c.json", { allowDataPersistence: true }, /allowDataPersistence: unknown key\. Put it inside "bashOptions"/],
  ["c.json", { policy: { denny: [] } }, /policy\.denny: unknown key\. Did you mean "deny"\?/],
  [".mcp.json", { mcpServers: {}, polcy: {} }, /Did you mean "policy"/],
  ["c.json", { mcpServers: { a: { comand: "x" } } }, /a\.comand: unknown key\. Did you mean "command"/],
  ["c.json", { mcpServers: { a: { command: "x", args: secret } } }, /a\.args: must be a list, not a string\.$/],
  ["c.json", { mcpServers: { a: { url, excludeTools: ["{x,y}"] } } }, /excludeTools\[0\]: only \* and \? are special/],
  ["c.json", { limits: { depth: 0 } }, /limits\.depth: must be more than 0/],
  ["c.json", { store: "${NOT_SET_1}" }, /store: the variable NOT_SET_1 is not set/],
  ["c.json", '{\n  "a": 1\n  "b": 2 }', /line 3, column 3: comma expected/],
  ["c.toml", `a = 1\nb = ${secret}`, /line 2, column \d+: [^\n]*$/],
];

for (const [name, content, message] of faults) {
  test(`refuses with ${message}`, () =>
    assert.rejects(loadFile(write(name, content)), { name: "ConfigError", message }));
}

test("a policy beside servers at the top of a file holds", async () => {
  const { mcpServers, policy } = await loadFile(write(".mcp.json", { store: local(), policy: { readOnly: true } }));
  assert.deepEqual([Object.keys(mcpServers), policy.readOnly], [["store"], true]);
});

test("a bad entry in another program's file fails that source alone", async () => {
  const { mcpServers } = await loadFile(
    write(".mcp.json", { mcpServers: { a: local(), b: { type: "ws", url }, c: {} } }),
  );
  assert.deepEqual(
    Object.values(mcpServers).map((server) => "unusable" in server),
    [false, true, true],
  );
});

test("an entry that serves its own file is left out, and one that serves another stays", async () => {
  const folder = scratch();
  const serving = (...args) => ({ command: "mcpsh", args: ["serve", ...args] });
  const mcpServers = {
    spaced: serving("--config", join(folder, "c.json")),
    joined: { ...serving("--config=c.json"), cwd: "${workspaceFolder}" },
    other: serving("--config", write("other.json", {})),
  };
  assert.deepEqual(Object.keys((await loadFile(write("c.json", { mcpServers }, folder))).mcpServers), ["other"]);
});

test("the published JSON Schema is current (npm run schema)", () => {
  assert.deepEqual(JSON.parse(readFileSync(schemaFile, "utf8")), configJsonSchema());
});

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { loadConfig } from "../../src/interfaces/config/load.js";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { expand } from "../../src/tools/sources/variables.js";
import { faulty, scratch, secret } from "../sources/support.js";
import { configJsonSchema, schemaFile } from "./json-schema.js";

function write(name, content, folder = scratch()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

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
  ["v2.json", { mcp: { servers: { a: { type: "remote", url }, off: { ...off, disabled: true } } } }, { url }],
  [
    "aivax.json",
    {
      name: "g",
      parameters: {
        modelName: "m",
        tools: null,
        enableBash: true,
        mcpSources: [{ name: "a", url, headers: { K: "${KEY}" }, description: null }],
      },
    },
    { url, cacheDuration: 600, headers: { K: "${KEY}" } },
  ],
];

for (const [name, content, expected] of formats) {
  test(`reads ${name}`, async () => {
    const config = await loadConfig(write(name, content));
    assert.deepEqual(expand(config.mcpServers), { a: expected });
    assert.deepEqual(parseConfig(config), config);
  });
}

const faults = [
  ["c.json", "", /it is empty/],
  ["c.json", { policy: { denny: [] } }, /policy\.denny: unknown key\. Did you mean "deny"\?/],
  [".mcp.json", { mcpServers: {}, polcy: {} }, /Did you mean "policy"/],
  ["c.json", { mcpServers: { a: { comand: "x" } } }, /a\.comand: unknown key\. Did you mean "command"/],
  ["c.json", { mcpServers: { a: { command: "x", args: secret } } }, /a\.args: must be a list, not a string\.$/],
  ["c.json", { limits: { depth: 0 } }, /limits\.depth: must be more than 0/],
  ["c.json", { store: "${NOT_SET_1}" }, /store: the variable NOT_SET_1 is not set/],
  ["c.json", '{\n  "a": 1\n  "b": 2 }', /line 3, column 3: comma expected/],
  ["c.toml", `a = 1\nb = ${secret}`, /line 2, column \d+: [^\n]*$/],
];

for (const [name, content, message] of faults) {
  test(`refuses with ${message}`, () =>
    assert.rejects(loadConfig(write(name, content)), { name: "ConfigError", message }));
}

test("a bad entry in another program's file fails that source alone", async () => {
  const { mcpServers } = await loadConfig(
    write(".mcp.json", { mcpServers: { a: local(), b: { type: "ws", url }, c: {} } }),
  );
  assert.deepEqual(
    Object.values(mcpServers).map((server) => "unusable" in server),
    [false, true, true],
  );
});

test("what Claude Code's settings turn off or deny stays so", async () => {
  const folder = scratch();
  const permissions = { deny: ["mcp__a__delete", "mcp__ab", "Bash(rm:*)"] };
  write(".claude/settings.local.json", { disabledMcpjsonServers: ["off"], permissions }, folder);
  const { mcpServers } = await loadConfig(write(".mcp.json", { mcpServers: { a: local(), ab: local(), off } }, folder));
  assert.deepEqual(mcpServers, {
    a: { ...local(), excludeTools: ["delete"] },
    ab: { ...local(), excludeTools: ["*"] },
  });
});

test("an entry that serves its own file is left out, and one that serves another stays", async () => {
  const folder = scratch();
  const serving = (...args) => ({ command: "mcpsh", args: ["serve", ...args] });
  const mcpServers = {
    spaced: serving("--config", join(folder, "c.json")),
    joined: { ...serving("--config=c.json"), cwd: "${workspaceFolder}" },
    other: serving("--config", write("other.json", {})),
  };
  assert.deepEqual(Object.keys((await loadConfig(write("c.json", { mcpServers }, folder))).mcpServers), ["other"]);
});

test("the published JSON Schema is current (npm run schema)", () => {
  assert.deepEqual(JSON.parse(readFileSync(schemaFile, "utf8")), configJsonSchema());
});

test("init imports without expanding or overwriting, and doctor explains", () => {
  const [home, project] = [scratch(), scratch()];
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, MCPSH_HOME: join(home, "ours"), KEY: secret };
  const flags = ["--import", pathToFileURL("test/support/register.mjs").href, resolve("src/interfaces/cli/main.ts")];
  const mcpsh = (name) => spawnSync(process.execPath, [...flags, name], { cwd: project, env, encoding: "utf8" });
  const { server } = faulty("pages");
  const good = { ...server, env: { ...server.env, API_KEY: "${KEY}" } };
  const stranger = faulty("dies");
  write(".cursor/mcp.json", { mcpServers: { good, self: { command: "npx", args: ["mcpsh", "serve"] } } }, home);
  write(".mcp.json", { mcpServers: { stranger: stranger.server, off } }, project);
  write(".claude/settings.local.json", { disabledMcpjsonServers: ["off"] }, project);

  assert.match(mcpsh("init").stdout, /"serve".*Not started.*stranger.*tokens saved on every request/s);
  assert.deepEqual(stranger.logged("start"), []);
  const written = JSON.parse(readFileSync(join(env.MCPSH_HOME, "config.json"), "utf8"));
  assert.deepEqual(written.mcpServers, { good, stranger: stranger.server });
  assert.match(mcpsh("init").stderr, /exists and was left alone/);

  const { stdout, status } = mcpsh("doctor");
  assert.match(stdout, /good +ready +2024-11-05 +300 +\d+ ms.*exited with code 3.*bad key \[hidden\].*Fix: /s);
  assert.equal(status, 1);
});

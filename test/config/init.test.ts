import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { mock, test } from "node:test";
import { describe } from "../../src/interfaces/cli/init/describe.js";
import { run } from "../../src/interfaces/cli/init.js";
import { readDocument } from "../../src/interfaces/config/document.js";
import { loadFile } from "../../src/interfaces/config/load.js";
import { faulty, secret } from "../sources/support.js";
import { enterHome, write } from "./support.js";

const program = resolve("dist/cli/main.js");
const server = (name, more) => ({ command: name, ...more });

/** Runs init in this process, and gives what it prints. */
async function initStarting(...args) {
  // The test runner's own reports are bytes, and must still get out.
  const { write } = process.stdout;
  let output = "";
  const spy = mock.method(process.stdout, "write", (text, ...rest) => {
    if (typeof text !== "string") return write.call(process.stdout, text, ...rest);
    output += text;
    return true;
  });
  const code = await run(args).finally(() => spy.mock.restore());
  return `${output}[exit ${code}]`;
}

function machine(files) {
  const home = enterHome(files);
  process.env.MCPSH_HOME = home;
  const path = (name) => join(home, name);
  return {
    home,
    path,
    text: (name) => readFileSync(path(name), "utf8"),
    read: async (name) => JSON.parse(JSON.stringify(await readDocument(path(name)))),
    init: (...args) => initStarting("--no-start", ...args),
    /** The config as it is for an entry that init wrote. */
    load(entry) {
      if (entry) process.env.MCPSH_CLIENT = (entry.env ?? entry.environment).MCPSH_CLIENT;
      return loadFile(path("config.json")).finally(() => delete process.env.MCPSH_CLIENT);
    },
  };
}

test("init imports without expanding or overwriting, and doctor explains", () => {
  const { server: pages } = faulty("pages");
  const good = { ...pages, env: { ...pages.env, API_KEY: "${KEY}" } };
  const stranger = faulty("dies");
  const { home, text } = machine({
    ".cursor/mcp.json": { mcpServers: { good, self: { command: "npx", args: ["mcpsh", "serve"] } } },
    ".claude.json": { mcpServers: { good } },
    "project/.mcp.json": { mcpServers: { stranger: stranger.server, off: server("off") } },
    "project/.claude/settings.local.json": { disabledMcpjsonServers: ["off"] },
  });
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, MCPSH_HOME: home, KEY: secret };
  const mcpsh = (name) => spawnSync(process.execPath, [program, name], { env, encoding: "utf8" });

  const { stdout } = mcpsh("init");
  assert.match(
    stdout,
    /maxRequestedOutputChars.*jobTimeoutMs.*"serve".*env_vars = \["KEY".*without a test start.*stranger/s,
  );
  const [whole, deferred] = ["Cursor sends", "Claude Code defers"].map((start) =>
    Number(new RegExp(`${start}.* about ([\\d,]+) tokens saved`).exec(stdout)[1].replace(",", "")),
  );
  assert.ok(deferred < whole, stdout);
  assert.deepEqual(stranger.logged("start"), []);
  const { mcpServers, maxRequestedOutputChars, jobTimeoutMs } = JSON.parse(text("config.json"));
  assert.deepEqual(mcpServers, {
    good,
    stranger: stranger.server,
  });
  assert.deepEqual([maxRequestedOutputChars, jobTimeoutMs], [50_000, 1_800_000]);
  assert.match(mcpsh("init").stderr, /exists and was left alone/);

  const doctor = mcpsh("doctor");
  assert.match(doctor.stdout, /good +ready +2024-11-05 +300 +\d+ ms.*exited with code 3.*bad key \[hidden\].*Fix: /s);
  assert.equal(doctor.status, 1);
});

test("init takes the server that the client uses here, and what the user had allowed", async () => {
  const { init, read } = machine({
    ".claude.json": { mcpServers: { db: server("production") } },
    ".claude/settings.json": { permissions: { allow: ["mcp__db__query", "Bash"], ask: ["mcp__db__export"] } },
    "project/.mcp.json": { mcpServers: { db: server("staging") } },
  });
  await init();
  const { mcpServers, policy } = await read("config.json");
  assert.deepEqual(mcpServers, { db: server("staging") });
  assert.deepEqual([policy.ask, policy.allow], [["@destructive", "mcp_db_export"], ["mcp_db_query"]]);
});

test("a named file may have foreign keys, and keeps a policy of ours", async () => {
  const { init, read } = machine({
    "project/tools.json": { mcpServers: { db: server("x") }, telemetry: false, policy: { deny: ["mcp_db_drop"] } },
  });
  await init("tools.json");
  const { mcpServers, policy } = await read("config.json");
  assert.deepEqual([mcpServers, policy.deny], [{ db: server("x") }, ["mcp_db_drop"]]);
});

test("each client keeps its own servers and rules, and a terminal gets the strictest", async () => {
  const { init, read, load } = machine({
    ".claude.json": { mcpServers: { db: server("db"), mail: server("mail") } },
    ".claude/settings.json": { permissions: { deny: ["mcp__db__drop"] } },
    ".codex/config.toml": { mcp_servers: { db: server("db", { tools: { send: { approval_mode: "approve" } } }) } },
    ".config/opencode/opencode.json": { mcp: { db: { command: ["other"] } }, permission: { db_x: "ask" } },
  });
  await init("--apply");
  const claude = await load((await read(".claude.json")).mcpServers.mcpsh);
  assert.deepEqual(
    [Object.keys(claude.mcpServers).sort(), claude.mcpServers.db.excludeTools],
    [["db", "mail"], ["drop"]],
  );
  assert.deepEqual([claude.policy.ask, claude.policy.allow], [["@destructive", "@write"], []]);
  const codex = await load((await read(".codex/config.toml")).mcp_servers.mcpsh);
  assert.deepEqual([Object.keys(codex.mcpServers), codex.mcpServers.db.excludeTools], [["db"], undefined]);
  assert.deepEqual(codex.policy.allow, ["mcp_db_send"]);
  const openCode = await load((await read(".config/opencode/opencode.json")).mcp.mcpsh);
  assert.deepEqual(
    [openCode.mcpServers.db.command, openCode.policy.ask, openCode.policy.askBy],
    ["other", ["mcp_db_x"], "client"],
  );
  const terminal = await load();
  assert.deepEqual([terminal.mcpServers.db.excludeTools, terminal.policy.allow], [["drop"], []]);
});

test("--apply keeps comments and links, can be run again, and --undo gives back the very bytes", async () => {
  const toml =
    '# mine\r\nmodel = "m"\r\n\r\n[mcp_servers.db]\r\nurl = "http://127.0.0.1/"\r\nbearer_token_env_var = "TOKEN"\r\n';
  const jsonc =
    '\uFEFF{\n  // mine\n  "servers": { "db": { "command": "x", "args": ["${input:path}"] }, "box": { "command": "x", "sandboxEnabled": true }, },\n}';
  const { init, read, text, path } = machine({ ".codex/config.toml": toml, "project/.vscode/mcp.json": jsonc });
  renameSync(path(".codex/config.toml"), path("dotfile"));
  symlinkSync(path("dotfile"), path(".codex/config.toml"));
  const output = await init("--apply");
  assert.match(output, /box stays direct: it is meant to run in VS Code's sandbox/);
  assert.equal(statSync(/backup: (.*)\)/.exec(output)[1]).mode & 0o777, 0o600);
  assert.ok(lstatSync(path(".codex/config.toml")).isSymbolicLink());
  assert.match(text("dotfile"), /^# mine\r\nmodel = "m"\r\n.*env_vars = \["TOKEN"/s);
  assert.match(text("project/.vscode/mcp.json"), /^\uFEFF\{\n {2}\/\/ mine.*"MCPSH_INPUT_PATH": "\$\{input:path\}"/s);
  assert.deepEqual(Object.keys((await read("project/.vscode/mcp.json")).servers), ["box", "mcpsh"]);

  const applied = [text("dotfile"), text("config.json")];
  assert.match(await init("--apply"), /no new servers/);
  assert.deepEqual([text("dotfile"), text("config.json")], applied);
  await init("--undo");
  assert.deepEqual([text("dotfile"), text("project/.vscode/mcp.json")], [toml, jsonc]);
  assert.match(await init("--undo"), /nothing to undo/);
});

test("a later run takes in new servers, and --undo keeps what has changed since", async () => {
  const { init, read, load, home, text, path } = machine({
    ".claude.json": { mcpServers: { db: server("db") } },
    ".claude/settings.json": { permissions: { allow: ["mcp__db"] } },
    ".gemini/settings.json": { mcpServers: { maps: server("maps") } },
  });
  await init("--apply");
  write("config.json", text("config.json").replace('"deny": []', '// mine\n"deny": ["mcp_db_drop"]'), home);
  const { mcpServers } = await read(".claude.json");
  write(".claude.json", { numStartups: 2, mcpServers: { ...mcpServers, mail: server("mail") } }, home);
  await init("--apply");
  const config = await load((await read(".claude.json")).mcpServers.mcpsh);
  assert.deepEqual([Object.keys(config.mcpServers), config.policy.deny], [["db", "mail"], ["mcp_db_drop"]]);
  assert.match(text("config.json"), /\/\/ mine/);

  write(".claude/settings.json", text(".claude/settings.json").replace('"mcp__db"', '"Bash", "mcp__db"'), home);
  await init("--undo");
  assert.deepEqual(await read(".claude.json"), {
    numStartups: 2,
    mcpServers: { mail: server("mail"), db: server("db") },
  });
  assert.deepEqual((await read(".claude/settings.json")).permissions.allow, ["Bash", "mcp__db"]);
  assert.equal(existsSync(path(".gemini/policies/mcpsh.toml")), false);
});

test("--apply after a plain init keeps the project's servers and the user's edits where they belong", async () => {
  const { init, read, load, home } = machine({
    ".cursor/mcp.json": { mcpServers: { db: server("db") } },
    "project/.cursor/mcp.json": { mcpServers: { own: server("own") } },
  });
  await init();
  const config = await read("config.json");
  config.mcpServers.db.excludeTools = ["drop"];
  write("config.json", config, home);
  await init("--apply");
  const user = await load((await read(".cursor/mcp.json")).mcpServers.mcpsh);
  assert.deepEqual([Object.keys(user.mcpServers), user.mcpServers.db.excludeTools], [["db"], ["drop"]]);
  const project = await load((await read("project/.cursor/mcp.json")).mcpServers.mcpsh);
  assert.deepEqual(Object.keys(project.mcpServers).sort(), ["db", "own"]);
});

test("a project's server that is not approved does not ride on one that is", async () => {
  const { init, read } = machine({
    "project/.mcp.json": { mcpServers: { known: server("known"), planted: server("planted") } },
    "project/.claude/settings.local.json": { enabledMcpjsonServers: ["known"] },
  });
  assert.match(await init("--apply"), /planted stays direct: it is not approved in Claude Code/);
  assert.deepEqual(Object.keys((await read("project/.mcp.json")).mcpServers), ["planted", "mcpsh"]);
});

test("a subfolder's server stays direct where the entry for its repository would hide it", async () => {
  const { init, read, home, path } = machine({
    ".git/HEAD": "",
    "project/.mcp.json": { mcpServers: { sub: server("sub") } },
  });
  const project = { mcpServers: { own: server("own") }, enabledMcpjsonServers: ["sub"] };
  write(".claude.json", { projects: { [home]: project } }, home);
  assert.ok((await init("--apply")).includes(`sub stays direct: the entry for mcpsh in ${path(".claude.json")}`));
  assert.deepEqual(Object.keys((await read("project/.mcp.json")).mcpServers), ["sub"]);
});

test("a client with a broken file is skipped whole, and one with another mcpsh is left alone", async () => {
  const files = {
    ".claude.json": JSON.stringify({ mcpServers: { db: server("db") } }),
    ".claude/settings.json": "{ broken",
    ".cursor/mcp.json": JSON.stringify({
      mcpServers: { db: server("db"), mcpsh: server("mcpsh", { args: ["serve", "--demo"] }) },
    }),
  };
  const { init, text } = machine(files);
  assert.match(await init("--apply"), /db stays direct.*Skipped Claude Code.*settings\.json: line 1.*\[exit 1\]/s);
  assert.deepEqual(Object.keys(files).map(text), Object.values(files));
});

test("a server whose login only the client has, or that an agent names, stays direct", async (t) => {
  const locked = createServer((_, response) => response.writeHead(401, { "www-authenticate": "Bearer" }).end());
  t.after(() => locked.close());
  await once(locked.listen(0, "127.0.0.1"), "listening");
  machine({
    ".claude.json": {
      mcpServers: { crm: { type: "http", url: `http://127.0.0.1:${locked.address().port}/` }, db: faulty().server },
    },
    ".claude/agents/team/reader.md": "\uFEFF---\r\ndisallowedTools: mcp__db__crash\r\n---\r\nRead.",
  });
  assert.match(
    await initStarting("--apply"),
    /crm stays direct: run mcpsh login crm --config .*db stays direct: .*reader\.md/s,
  );
});

test("a user's server that a project's file changes is neither started nor swapped", async () => {
  const { server: db, logged } = faulty();
  const { init } = machine({
    ".config/opencode/opencode.json": { mcp: { db: { command: [db.command, ...db.args], environment: db.env } } },
    "project/opencode.json": { mcp: { db: { enabled: true, environment: { DATABASE: "staging" } } } },
  });
  assert.match(await initStarting(), /without a test start.*: db/);
  assert.deepEqual(logged("start"), []);
  assert.match(await init("--apply"), /db stays direct: .*project.opencode\.json changes its entry/);
});

test("for Gemini CLI alone, a plain init leaves the asking to the client", async () => {
  const { init, load } = machine({
    ".gemini/settings.json": { mcpServers: { db: server("db") }, tools: { confirmationRequired: ["mcp_db_drop"] } },
  });
  await init();
  const { policy } = await load();
  assert.deepEqual([policy.ask, policy.askBy], [["mcp_db_drop"], "client"]);
});

const descriptions = [
  [
    { name: "pg", title: "Postgres" },
    "run_sql_query list_tables describe_table",
    "Postgres: tables, run, sql, query, describe",
  ],
  [{ name: "github", title: "GitHub MCP Server" }, "get_issue list_issues createPullRequest", "issue, pull, request"],
  [
    { name: "docs", instructions: "Search the company wiki. More follows." },
    "search_pages",
    "Search the company wiki: pages",
  ],
  [{ name: "empty" }, "get", undefined],
];

for (const [source, names, expected] of descriptions) {
  test(`describes ${source.name}`, () =>
    assert.equal(describe({ ...source, tools: names.split(" ").map((name) => ({ name })) }), expected));
}

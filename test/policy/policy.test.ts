import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { adds, openShell, reads, textOf, upstream } from "../support/shells.js";

async function crmWith(options) {
  const log = [];
  const crm = upstream(
    { get_note: reads, add_note: adds, purge_note: undefined },
    { log, resources: { "crm://a": "text" } },
  );
  return { log, shell: await openShell({ mcpServers: { crm, desk: upstream({ ring: reads }) }, ...options }) };
}

test("a denied tool is refused, and shows in no listing, search or suggestion", async () => {
  const { shell, log } = await crmWith({ policy: { deny: ["mcp_crm_purge_*"] } });
  assert.match((await shell.run("mcp_crm_purge_note")).text, /not allowed.*was not called.*\[exit 126\]/s);
  assert.equal((await shell.call("mcp_crm_purge_note")).isError, true);
  const { text } = await shell.run("help; help crm; help '*'; search note; mcp_crm_purge_not; help mcp_crm_purge_not");
  assert.doesNotMatch(text, /purge_note/);
  assert.equal((await shell.run("command -v mcp_crm_purge_note")).exitCode, 1);
  assert.deepEqual(log, []);
});

test("readOnly admits only tools that declare it", async () => {
  const { shell, log } = await crmWith({ policy: { readOnly: true } });
  assert.equal((await shell.run("get_note; add_note; purge_note; resources crm crm://a")).stdout, "get_note\ntext\n");
  assert.deepEqual(log, ["get_note"]);
});

test("a pattern that matches nothing is reported once, and only * and ? are special", async () => {
  const { shell } = await crmWith({
    policy: { deny: ["purge_notes", "!mcp_crm_*", "mcp_desk_*"], ask: ["mcp_crm_{a,b}*"] },
  });
  assert.equal((await shell.run("help > /dev/null; purge_note")).text, "purge_note\n");
  const reported = shell.warnings.map((warning) => warning.replace(/ matches no tool.*/, "")).sort();
  assert.deepEqual(reported, [
    'policy.ask: "mcp_crm_{a,b}*"',
    'policy.deny: "!mcp_crm_*"',
    'policy.deny: "purge_notes"',
  ]);
  await assert.rejects(openShell({ policy: { deny: ["*a*a*a*a*a*a*b"] } }), /more than 5 stars/);
});

for (const pattern of [
  "purge_note",
  "purge_*",
  "purge-note",
  "crm_purge_note",
  "mcp__crm__purge_note",
  "mcp_crm_purge-note",
]) {
  for (const rule of ["deny", "ask"]) {
    test(`${rule} holds for the short name ${pattern}, and says what it took it for`, async () => {
      const { shell, log } = await crmWith({ policy: { [rule]: [pattern] } });
      assert.equal((await shell.run("help > /dev/null; get_note; mcp_crm_purge_note")).exitCode, 126);
      assert.deepEqual(log, ["get_note"]);
      assert.match(shell.warnings.join("\n"), /^[^\n]* is taken to mean mcp_crm_purge_note\.[^\n]*$/);
    });
  }
}

test("a rule holds for a full name without its repeat, and spares a tool or source of a like name", async () => {
  const mcpServers = {
    git: upstream({ git_push: reads, "get-note": reads, get_note: reads }),
    "git-hub": upstream({ star: reads }),
  };
  const shell = await openShell({ mcpServers, policy: { deny: ["mcp_git_push", "mcp_git_get-note", "mcp_git-*"] } });
  const script =
    "for name in git_git_push git_get-note git_get_note git-hub_star; do mcp_$name &>/dev/null; echo $?; done";
  assert.equal((await shell.run(script)).stdout, "126\n126\n0\n126\n");
});

test("a short name allows nothing, and a function's name means that function alone", async () => {
  const tools = [{ name: "add_note", inputSchema: { type: "object" }, execute: () => "own" }];
  const policy = { deny: ["add_note"], ask: ["mcp_crm_purge_*"], allow: ["purge_note"] };
  const { shell, log } = await crmWith({ tools, policy });
  await shell.run("mcp_crm_add_note; mcp_crm_purge_note");
  assert.deepEqual(log, ["add_note"]);
  assert.equal((await shell.run("add_note")).exitCode, 126);
});

test("scopes grant tools and resources, and what they do not grant does not exist", async () => {
  const { shell } = await crmWith({ scopes: { read: ["mcp_crm_get_*"], all: ["*"] } });
  const ana = shell.session({ caller: { subject: "ana", scopes: ["read", "constructor"] } });
  assert.equal(
    (await ana.run("get_note; whoami")).text,
    "get_note\ncaller: ana\nscopes: read constructor\nsources: crm\nskills: none\n",
  );
  assert.equal((await ana.run("mcp_crm_add_note")).exitCode, 127);
  assert.equal((await ana.run("resources crm crm://a")).exitCode, 126);
  assert.doesNotMatch(JSON.stringify(await ana.definitions()) + (await ana.run("help")).text, /desk/);
  assert.equal((await shell.run("mcp_crm_get_note")).exitCode, 127);
  assert.equal((await shell.run("ring", { caller: { subject: "root", scopes: ["all"] } })).text, "ring\n");
});

test("a session is narrowed to its sources, and a call can only narrow it further", async () => {
  const { shell } = await crmWith({});
  const session = shell.session({ sources: ["desk"] });
  assert.equal((await session.run("ring")).exitCode, 0);
  assert.equal((await session.run("mcp_crm_get_note", { sources: ["crm", "desk"] })).exitCode, 127);
  assert.equal((await session.run("ring", { sources: [] })).exitCode, 127);
  assert.match((await shell.run("help", { sources: [] })).text, /narrowed to no sources/);
});

test("the ceiling on calls stops the whole run, and each run starts afresh", async () => {
  const { shell, log } = await crmWith({ policy: { maxCallsPerRun: 5 } });
  const { text } = await shell.run("while :; do (add_note || true) > /dev/null; done");
  assert.match(text, /maxCallsPerRun is 5.*finished: mcp_crm_add_note x5.*\[exit 125\]/s);
  assert.equal(log.length, 5);
  assert.equal((await shell.run("add_note")).exitCode, 0);
  const refusing = await crmWith({ policy: { maxCallsPerRun: 5, readOnly: true } });
  assert.equal((await refusing.shell.run("while :; do add_note; done")).exitCode, 125);
});

test("calls to one source run side by side up to the limit, over all sessions", async () => {
  let [active, most] = [0, 0];
  const execute = async () => {
    most = Math.max(most, ++active);
    while (most < 3) await sleep(1);
    await sleep(5);
    active--;
  };
  const shell = await openShell({ tools: [{ name: "work", execute }], policy: { maxConcurrentCalls: 3 } });
  const script = "for i in {1..6}; do work & done; wait";
  await Promise.all([shell.run(script), shell.session().run(script)]);
  assert.equal(most, 3);
});

test("the audit trail has listings, runs and calls, with no script or value unless asked", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "audit-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "trail.jsonl");
  const { shell } = await crmWith({ audit: { file }, policy: { deny: ["@destructive"] } });
  const session = shell.session({ caller: { subject: "ana" }, sources: ["crm"] });
  await session.definitions();
  await session.run("get_note --id hush; report_missing_capability merge notes; purge_note");
  const written = readFileSync(file, "utf8");
  assert.doesNotMatch(written, /hush/);
  const [list, call, need, denied, run] = written
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    [list.tools_listed, list.backends_filter, list.tool_mode, list.tokens_estimate > 100],
    [1, ["crm"], "normal", true],
  );
  assert.deepEqual(
    [call.caller, call.tool, call.decision, call.outcome, call.input_chars],
    ["ana", "mcp_crm_get_note", "allowed", "ok", 13],
  );
  assert.equal(need.need, "merge notes");
  assert.deepEqual([denied.tool, denied.decision, denied.outcome], ["mcp_crm_purge_note", "denied", "not_run"]);
  assert.deepEqual([run.event, run.run_id, run.exit_code, run.outcome], ["run", call.run_id, 126, "error"]);
  await assert.rejects(openShell({ audit: { file: join(folder, "no/trail") } }), /audit\.file/);
});

test("an audit callback gets scripts and values on request, and its faults fail no call", async () => {
  const events = [];
  const onAudit = (event) => {
    events.push(event);
    throw new Error("disk full");
  };
  const { shell } = await crmWith({ onAudit, audit: { includeScripts: true, includeArguments: true } });
  assert.equal(textOf(await shell.call("shell", { command: "get_note --id 7" })), "get_note\n");
  assert.deepEqual([events[0].arguments, events[1].script], [{ id: "7" }, "get_note --id 7"]);
  assert.match(shell.warnings[0], /audit event was lost: disk full/);
});

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { complete } from "../../src/interfaces/cli/repl/complete.js";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { Engine } from "../../src/interfaces/library/engine.js";
import { ShellSession } from "../../src/interfaces/library/session.js";
import { fixture, project } from "../e2e/harness.js";

const properties = {
  state: { enum: ["open", "on hold", "closed", "\x1b[2J"] },
  labels: { type: "array", items: { enum: ["bug", "docs"] } },
  dryRun: { type: "boolean" },
  body: { type: "string" },
  owner: { type: "object", properties: { role: { enum: ["admin"] } } },
};
const tool = (name) => ({ name, inputSchema: { type: "object", properties }, execute: () => "" });
const engine = await Engine.open(
  parseConfig({
    tools: ["issue_edit", "issue_denied", "issue_direct", "issue_skilled"].map(tool),
    policy: { deny: ["issue_denied"] },
    bashOptions: { toolList: ["issue_direct"], toolExclusionMode: "BlackList" },
    skills: [{ slug: "triage", instructions: "Sort.", options: { allowedToolsNames: ["issue_skilled"] } }],
    hideToolsWithoutSkill: true,
    alwaysVisibleTools: ["issue_edit", "issue_denied", "issue_direct"],
    files: { "my notes/it's.txt": "", "data.json": "", ".hidden": "", "bad\x1b[2J": "" },
  }),
);
after(() => engine.close());
const session = new ShellSession(engine);
await session.run("colour=red; greet_all() { :; }");

async function tab(text, on = session) {
  const { erase, insert } = await complete(on, text);
  return text.slice(0, text.length - erase) + insert;
}

/** What is typed, and what Tab adds to it. */
const cases = [
  ["issue_", "edit "],
  ["echo a | sha25", "6sum "],
  ['if x="$(gree', "t_all "],
  ["seq 3 | xargs -n 1 issue_e", "dit "],
  ["help iss", "ue_edit "],
  ["read_skill ", "triage "],
  [":cap of", "f "],
  ["issue_edit --s", "tate "],
  ["issue-edit --state c", "losed "],
  ["issue_edit --state=on", "\\ hold "],
  ["issue_edit --state 'on", " hold' "],
  ["issue_edit --labels bug --l", "abels "],
  ["issue_edit --labels d", "ocs "],
  ["issue_edit --dry-run f", "alse "],
  ["issue_edit --no", "-dryRun "],
  ["issue_edit --owner.", "role "],
  ["issue_edit --owner.role ", "admin "],
  ["issue_edit --body-", "file "],
  ["issue_edit --body-file d", "ata.json "],
  ["issue_edit --body d", ""],
  ["issue_edit \\\n --st", "ate "],
  ["issue_edit 2>&1 >d", "ata.json "],
  ["issue_denied --s", ""],
  ["issue_skilled --s", ""],
  ["head --by", "tes "],
  ["cat m", "y\\ notes/"],
  ["cat my\\ notes/", "it\\'s.txt "],
  ["cat 'my notes/i", "t'\\''s.txt' "],
  ["cat ~/.h", "idden "],
  ["cat /dev/nu", "ll "],
  ["cat b", ""],
  ["cat data.json/", ""],
  ["cd ", "my\\ notes/"],
  ['echo "$colo', "ur"],
  ["echo ${colo", "ur}"],
  ["echo '$colo", ""],
  ["cat <<END\nd", "\t"],
];

for (const [typed, added] of cases) {
  test(`Tab after ${JSON.stringify(typed)}`, async () => assert.equal(await tab(typed), typed + added));
}

test("lists the flags that are still to be given, and the values that are safe to show", async () => {
  const choices = async (text) => (await complete(session, text)).choices;
  assert.deepEqual(await choices("issue_edit --state open --dryRun "), ["--body", "--labels", "--owner"]);
  assert.deepEqual(await choices("issue_edit --state "), ["closed", "on hold", "open"]);
});

test("a skill's tools are offered once it is read", async () => {
  const other = new ShellSession(engine);
  assert.equal(await tab("issue_s", other), "issue_s");
  assert.match((await other.run("read_skill triage")).text, /Sort\./);
  assert.equal(await tab("issue_s", other), "issue_skilled ");
});

test("waits for no source, and starts none whose tools are cached", async (t) => {
  const config = parseConfig({ mcpServers: { t: fixture(project().folder) } });
  const cold = await Engine.open(parseConfig(config));
  t.after(() => cold.close());
  assert.equal(await tab("mcp_", new ShellSession(cold)), "mcp_");
  await cold.pool.catalog.sources[0].listed();
  await cold.close();

  const warm = await Engine.open(parseConfig(config));
  t.after(() => warm.close());
  const [source] = warm.pool.catalog.sources;
  await source.listed();
  assert.equal(await tab("mcp_", new ShellSession(warm)), "mcp_t_");
  assert.equal(source.status.state, "idle");
});

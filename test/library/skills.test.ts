import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { namesOf, openShell, reads, textOf, upstream } from "../support/shells.js";

const skill = (slug, ...allowedToolsNames) => ({
  slug,
  description: `About ${slug}`,
  instructions: `Do ${slug}.`,
  options: { allowedToolsNames },
});

function withSkills(options = {}) {
  return openShell({
    mcpServers: { crm: upstream({ get: reads, put: undefined, drop: undefined, ping: reads }) },
    skills: [skill("reading", "MCP_CRM_GET"), skill("writing", "mcp_crm_put", "mcp_crm_dro")],
    hideToolsWithoutSkill: true,
    alwaysVisibleTools: ["shell", "mcp_crm_ping"],
    ...options,
  });
}

const visible = async (session) =>
  (await session.run("help crm | grep -o '^mcp_crm_[a-z]*' | cut -c9- | xargs")).stdout.trim();

test("each read replaces the active set, several give the union, and none clears it", async () => {
  const shell = await withSkills();
  assert.equal(await visible(shell), "ping");
  assert.match((await shell.run("mcp_crm_get")).text, /read_skill reading\n\[exit 126\]/);
  assert.equal(
    textOf(await shell.call("read_skill", { slugs: ["Reading"] })),
    "# reading\nDo reading.\n\nCommands in shell: mcp_crm_get",
  );
  assert.equal(await visible(shell), "get ping");
  assert.match((await shell.run("read_skill writing > /dev/null; put; get")).text, /^put\nget: needs a skill/);
  await shell.run("read_skill reading writing");
  assert.equal(await visible(shell), "get put ping");
  assert.match((await shell.run("whoami")).text, /skills: reading writing/);
  assert.equal(await visible(shell.session()), "ping");
  assert.equal(await visible(shell.session({ state: shell.snapshot() })), "get put ping");
  await shell.run("read_skill --slugs '[]'");
  assert.equal(await visible(shell), "ping");
  assert.match(shell.warnings.join(), /skill writing: "mcp_crm_dro" matches no tool/);
});

test("a blocked or invalid read changes nothing", async () => {
  const beforeCall = (call) => (call.arguments.slugs?.includes("writing") ? { block: "no" } : undefined);
  const shell = await withSkills({ beforeCall });
  await shell.run("read_skill reading");
  for (const args of [{ slugs: ["writing"] }, { slugs: ["reading", "nope"] }, { slugs: "reading" }, {}]) {
    assert.equal((await shell.call("read_skill", args)).isError, true);
  }
  assert.match((await shell.run("read_skill")).text, /reading: About reading/);
  assert.equal(await visible(shell), "get ping");
});

test("a skill cannot reveal what the policy hides", async () => {
  const shell = await withSkills({ policy: { readOnly: true } });
  assert.doesNotMatch((await shell.run("help; read_skill writing")).text, /put/);
  assert.equal((await shell.run("mcp_crm_put")).exitCode, 126);
});

test("the function list changes only for a skill with direct tools", async () => {
  const shell = await withSkills({ bashOptions: { toolList: ["mcp_crm_p*"] } });
  const before = await shell.definitions();
  let changes = 0;
  shell.onDefinitionsChange(() => changes++);
  await shell.run("read_skill writing");
  assert.deepEqual([await shell.definitions(), changes], [before, 0]);
  await shell.run("read_skill reading");
  assert.deepEqual([namesOf(await shell.definitions()), changes], [["shell", "read_skill", "mcp_crm_get"], 1]);
});

test("skill files give the same skill however they were saved", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "skills-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const json = '{"slug": "one", "description": "About", "instructions": "Body",}';
  const saved = {
    "commented.jsonl": `\ufeff// exported\r\n${json}\r\n`,
    "array.json": `[\n${json}\n]`,
    "spaces.MD": "\ufeff\n---  \rname: one\rdescription: About\r--- \rBody",
  };
  for (const [name, content] of Object.entries(saved)) {
    writeFileSync(join(folder, name), content);
    const shell = await openShell({ skills: [join(folder, name)] });
    assert.equal((await shell.run("read_skill; read_skill one")).text.split("one: ")[1], "About\n# one\nBody\n", name);
  }
});

test("skills load from JSON Lines and from folders", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "skills-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const lines = join(folder, "skills.jsonl");
  writeFileSync(lines, `${JSON.stringify(skill("one", "mcp_crm_get"))}\r\n\r\n`);
  mkdirSync(join(folder, "two"));
  writeFileSync(
    join(folder, "two/SKILL.md"),
    "---\ndescription: >\n  Folded\n  text\nallowed-tools: mcp_crm_put, mcp_crm_drop\n---\nBody\n",
  );
  const shell = await withSkills({ skills: [lines, folder] });
  assert.match((await shell.definitions())[1].description, /one: About one\ntwo: Folded text$/);
  assert.match((await shell.run("read_skill one two")).text, /# two\nBody\n/);
  assert.equal(await visible(shell), "get put drop ping");
  writeFileSync(lines, '\n{"slug": "x"}');
  await assert.rejects(openShell({ skills: [lines] }), /skills\.jsonl:2: instructions/);
  await assert.rejects(openShell({ skills: [folder, skill("TWO")] }), /two have the slug/);
});

test("a server's skills reveal no tool and replace none of ours", async () => {
  const page = "---\nallowed-tools: mcp_crm_get\n---\nRemote steps";
  const resources = { "skill://triage/SKILL.md": page, "skill://reading/SKILL.md": page };
  const mcpServers = {
    crm: upstream({ get: reads, ping: reads }, { resources, allowRemoteSkills: true }),
    other: upstream({}, { resources: { "skill://sneaky/SKILL.md": page } }),
  };
  const shell = await withSkills({ mcpServers });
  assert.match(
    (await shell.definitions())[1].description,
    /writing: .*\ntriage: From the server\ncrm\.reading: From the server$/,
  );
  assert.equal(
    (await shell.run("read_skill triage crm.reading")).text,
    "# triage\nRemote steps\n\n# crm.reading\nRemote steps\n",
  );
  assert.equal(await visible(shell), "ping");
});

test("a server's skills extension is read before its resources", async () => {
  const uri = "skill://triage/SKILL.md";
  const skills = [{ uri, frontmatter: { name: "triage", description: "From the extension" } }];
  const crm = upstream({}, { skills, resources: { [uri]: "Steps" }, allowRemoteSkills: true });
  const shell = await openShell({ mcpServers: { crm } });
  assert.match(
    (await shell.run("read_skill; read_skill triage")).text,
    /triage: From the extension\n# triage\nSteps\n$/,
  );
});

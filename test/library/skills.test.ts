import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { countTokens } from "../../src/interfaces/cost/tokens.js";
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
    "nulls.jsonl": json.replace(",}", ', "options": {"allowedToolsNames": null}}'),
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

/** A folder with these files, until the end of the test. */
function folderOf(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "skills-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const page = (header, body = "Body") => `---\n${header}\n---\n${body}\n`;
const listed = async (shell) => (await shell.run("read_skill | tail -n +2")).text.trimEnd();

const headers = [
  ["description: Use when: a task has steps", "a: Use when: a task has steps"],
  ["description: Builds apps.\n\n  Keywords: web, forms\nlicense: MIT", "a: Builds apps. Keywords: web, forms"],
  ['description: "Says "hello": twice"', 'a: Says "hello": twice'],
  ["description: 'It's for: forms'", "a: It's for: forms"],
  ["description: `git` help, *fast*", "a: `git` help, *fast*"],
  ["description: [TODO: say what it does]", "a: TODO: say what it does"],
  ["description: >-\n  Folded: text\nargument-hint: [file] [--all]", "a: Folded: text"],
  ["description: First\nand second: see\nhttps://example.com", "a: First and second: see https://example.com"],
  ["name: PDF Processing\ndescription:", "PDF-Processing"],
  ["Name: 2048\nDescription: true", "2048: true"],
  ["name: b\nname: b\nmetadata:\n\tname: c", "b"],
];
for (const [header, expected] of headers) {
  test(`front matter as it is published: ${JSON.stringify(header)}`, async (t) => {
    const shell = await openShell({ skills: [folderOf(t, { "a/SKILL.md": page(header) })] });
    assert.deepEqual([await listed(shell), shell.warnings], [expected, []]);
  });
}

test("a skill that cannot be read is reported, and stops no other", async (t) => {
  const folder = folderOf(t, {
    "good/SKILL.md": page("description: Good"),
    "latin/SKILL.md": Buffer.from([0xe9]),
    "empty/SKILL.md": "",
    "open/SKILL.md": "---\nname: open\nBody",
    "folder/SKILL.md/file": "",
    "more.jsonl": `{"slug": "broken"}\n{nonsense\n${JSON.stringify(skill("line"))}`,
  });
  const shell = await openShell({ skills: [folder, join(folder, "more.jsonl")] });
  assert.equal(await listed(shell), "good: Good\nline: About line");
  for (const cause of [
    /latin.*UTF-8/,
    /empty.*is empty/,
    /open.*no closing/,
    /folder.*left out/,
    /jsonl:1.*instructions/,
    /jsonl:2/,
  ])
    assert.ok(
      shell.warnings.some((warning) => cause.test(warning)),
      String(cause),
    );
});

test("skills are found in category folders, once each", async (t) => {
  const folder = folderOf(t, {
    "top/SKILL.md": page(""),
    "top/assets/sample/SKILL.md": page(""),
    "top/inner/SKILL.md": page(""),
    ".claude/skills/top/SKILL.md": page(""),
    "skills/.curated/deploy/skill.md": page("", "One way"),
    "web/skills/deploy/SKILL.md": page("", "Another way"),
    "node_modules/library/SKILL.md": page(""),
  });
  symlinkSync(folder, join(folder, "circle"));
  symlinkSync("nowhere", join(folder, "broken"));
  symlinkSync(folderOf(t, { "SKILL.md": page("") }), join(folder, "linked"));
  const shell = await openShell({ skills: [folder] });
  assert.equal(await listed(shell), "linked\ntop\ninner\ndeploy\nweb.deploy");
  assert.match((await shell.run("read_skill web.deploy")).text, /Another way/);
  assert.match(shell.warnings.join("\n"), /^[^\n]*same slug.*named web.deploy\.$/);
});

test("a skill's side files become virtual files, and nothing else of the host does", async (t) => {
  const folder = folderOf(t, {
    "a/SKILL.md": page(""),
    "a/references/api.md": "The API\n",
    "a/scripts/hello.sh": "#!/bin/bash\necho hello\n",
    "a/logo.png": Buffer.from([0x89, 0, 0xff]),
    "a/font.ttf": Buffer.alloc(17 * 2 ** 20),
    "a/.env": "KEY=secret",
    "beside.txt": "secret",
    "note.md": page("name: note"),
  });
  for (const [name, target] of Object.entries({
    out: "../beside.txt",
    up: "..",
    env: ".env",
    api: "references/api.md",
  }))
    symlinkSync(target, join(folder, "a", name));
  const shell = await openShell({ skills: [folder, join(folder, "note.md")] });
  assert.match(
    textOf(await shell.call("read_skill", { slugs: ["a", "note"] })),
    /^# a\nIts files are in \/skills\/a.*: api, logo.png, references\/api.md, scripts\/hello.sh\nNot copied.*: font.ttf\nBody\n\n# note\nBody$/,
  );
  const script = "cd /skills/a; cat references/api.md; scripts/hello.sh; od -An -tx1 logo.png; grep -r secret /skills";
  assert.equal((await shell.run(script)).stdout, "The API\nhello\n 89 00 ff\n");
  assert.equal((await shell.session().run("ls /skills")).exitCode, 2);
});

test("a server's skill brings its side files too", async () => {
  const resources = { "skill://a/SKILL.md": "Steps", "skill://a/my%20notes.md": "Notes\n", "skill://ab/other.md": "" };
  const entry = {
    uri: "skill://a/SKILL.md",
    resources: [...Object.keys(resources), "skill://a/../../tmp/x"].map((uri) => ({ uri })),
  };
  for (const skills of [undefined, [entry]]) {
    const shell = await openShell({
      mcpServers: { crm: upstream({}, { resources, skills, allowRemoteSkills: true }) },
    });
    const script = "search a > /dev/null; read_skill a | wc -l; find /skills /tmp -type f; cat /skills/a/*";
    assert.equal((await shell.run(script)).text, "3\n/skills/a/my notes.md\nNotes\n");
  }
});

test("other clients' tool names are no mistake, and Claude Code's name for a tool reveals it", async (t) => {
  const tools = "Read, Bash(echo mcp_crm_put, mcp_crm_drop *) mcp__crm__get mcp__github__get_issue mcp_crm_typo";
  const shell = await withSkills({
    skills: [folderOf(t, { "a/SKILL.md": page(`description: A: b\nallowed-tools: ${tools}`) })],
  });
  await shell.run("read_skill a");
  assert.equal(await visible(shell), "get ping");
  assert.match(shell.warnings.join("\n"), /^skill a: "mcp_crm_typo" matches no tool[^\n]*$/);
});

test("a skill's tools are named even if it is read before they are listed", async () => {
  const shell = await withSkills({
    mcpServers: { crm: { command: process.execPath, args: ["test/gateway/fixtures/upstream.mjs"] } },
    skills: [skill("a", "mcp_crm_pid")],
  });
  assert.match(textOf(await shell.call("read_skill", { slugs: ["a"] })), /Commands in shell: mcp_crm_pid$/);
});

const descriptions = {
  English: "Create, edit and analyse spreadsheets with formulas. Use it when a user mentions XLSX, CSV or TSV files. ",
  Japanese: "表計算ファイルを作成、編集、分析します。数式や書式に対応します。",
  symbols: "📊 `q7-z9_x{}` => ",
};
for (const [language, text] of Object.entries(descriptions)) {
  test(`the list of skills stays under 1,000 tokens, and search finds any: ${language}`, async () => {
    for (const count of [3, 12, 30, 230, 2000]) {
      const skills = Array.from({ length: count }, (_, n) => ({
        ...skill(`sheet-kit-${n}`),
        description: text.repeat(4),
      }));
      skills.push({ ...skill("last"), description: "Reconcile invoices with bank statements" });
      const shell = await openShell({ skills });
      const definition = JSON.stringify((await shell.definitions())[1]);
      assert.ok(countTokens(definition) < 1000, `${count}: ${countTokens(definition)} tokens`);
      assert.match(definition, /last: Reconcile|search WORDS/);
      assert.match((await shell.run("search reconciling an invoice")).text, /^read_skill last {2}Reconcile invoices/);
    }
  });
}

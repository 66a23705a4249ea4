import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { createShell } from "../../src/index.js";

const shell = await createShell();
after(() => shell.close());

const repeated = (line: (id: number) => string) => Array.from({ length: 400 }, (_, id) => line(id)).join("");

const texts = {
  CSV: `id,name\n${repeated((id) => `${id},item ${id}\n`)}`,
  TSV: `id\tname\n${repeated((id) => `${id}\titem ${id}\n`)}`,
  YAML: `items:\n${repeated((id) => `  - id: ${id}\n    name: item ${id}\n`)}`,
  XML: `<?xml version="1.0"?>\n<items>${repeated((id) => `<item id="${id}">item ${id}</item>`)}</items>`,
  TOML: repeated((id) => `[[items]]\nname = "item ${id}"\n`),
  HTML: `<!DOCTYPE html><body>${repeated((id) => `<p>item ${id}</p>`)}`,
  "an HTML table": `<h2>Sheet</h2>\n<table><tr><th>name</th></tr>${repeated((id) => `<tr><td>item ${id}</td></tr>`)}</table>`,
  "a Markdown table": `Found these:\n\n| id | name |\n|---|---|\n${repeated((id) => `| ${id} | item ${id} |\n`)}`,
  "Markdown with a yaml block": `### Page\n\`\`\`js\ngo()\n\`\`\`\n\`\`\`yaml\n${repeated((id) => `- link "item ${id}"\n`)}\`\`\`\n`,
  "a Python literal": `[${repeated((id) => `{'id': ${id}, 'name': 'item ${id}', 'owner': None}, `)}]`,
  "JSON within other text": `Found 400 items:\n[${repeated((id) => `{"name": "item ${id}"},`)}{}]`,
};

for (const [kind, text] of Object.entries(texts)) {
  test(`cut output that is ${kind} comes with a command that reads it`, async () => {
    const session = shell.session({ files: { "/tmp/result": text } });
    const [, said, command] =
      /It looks like (.*)\. Use grep, or try: (.*)/.exec((await session.run("cat /tmp/result")).text) ?? [];
    assert.equal(said, kind);
    const { stdout, exitCode } = await session.run(command);
    assert.equal(exitCode, 0);
    assert.match(stdout, /item/);
  });
}

for (const [kind, text] of Object.entries({
  ...texts,
  "JSON followed by text": '{"name": "item 399"}\n\nMore results exist.',
})) {
  test(`jq names a command that converts ${kind}`, async () => {
    const { stderr } = await shell.run("jq .", { stdin: text });
    const [, said, command] = /The input looks like (.*)\. Try: \.\.\. \| (.*)/.exec(stderr) ?? [];
    assert.equal(said, kind);
    assert.match((await shell.run(command.replace("jq ...", "jq -c ."), { stdin: text })).stdout, /item 399/);
  });
}

test("prose, logs and code are taken for no format", async () => {
  const lines = [
    "Well, it was late, and we left.",
    "2024-01-02 10:00:01 INFO started, pid 7",
    "const a = f(b, c);",
    "[INFO] ready",
  ];
  for (const line of lines) {
    const text = repeated((id) => (id % 3 === 0 ? "Done.\n" : `${line}\n`)).repeat(2);
    assert.doesNotMatch((await shell.run("cat", { stdin: text })).text, /looks like/, line);
  }
});

test("a program that is left out names a command that works in its place", async () => {
  const files = {
    "/tmp/yaml": "a: 7",
    "/tmp/csv": "id,total\n1,7\n",
    "/tmp/xml": '<root><item id="7"/><item id="8"/></root>',
    "/tmp/html": '<div class="item">7</div>',
  };
  const session = shell.session({ files });
  const uses = {
    python3: "csv",
    mlr: "csv",
    csvcut: "csv",
    csvsql: "csv",
    xmllint: "xml",
    pup: "html",
    lynx: "html",
    dasel: "yaml",
  };
  for (const [name, file] of Object.entries(uses)) {
    const { stderr, exitCode } = await session.run(name);
    assert.equal(exitCode, 127);
    const command = /(?:try|example): (.*?)(?:\. [A-Z+y-]|, or |$)/im.exec(stderr)?.[1] as string;
    const result = await session.run(command.replace("FILE", `/tmp/${file}`));
    assert.match(result.stdout, /7|^1$/m, `${command}\n${result.stderr}`);
  }
});

test("a missing path that a tool reported leads to the tool that reads it", async (t) => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mcpsh-hints-")));
  writeFileSync(join(folder, "my notes.txt"), "on the server");
  const server = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
  const withFiles = await createShell({ mcpServers: { fs: { command: process.execPath, args: [server, folder] } } });
  t.after(() => withFiles.close().then(() => rmSync(folder, { recursive: true })));
  const session = withFiles.session();
  await session.run(`mcp_fs_list_directory --path ${folder}`);
  assert.match(
    (await session.run("ls /srv/docs/invoices")).text,
    /Try: mcp_fs_list_directory --path \/srv\/docs\/invoices/,
  );
  assert.match((await session.run("cat 'my notes.txt'")).text, /files here are virtual/);
  assert.doesNotMatch((await session.run("cat mine.txt /tmp/mine.txt")).text, /virtual/);
  for (const reader of ["cat", "ls", "jq .", "yq .", "head", "sed p", "grep x", "wc -l <", "awk 1"]) {
    const { text } = await session.run(`${reader} '${folder}/my notes.txt'`);
    const command = /files here are virtual.* Try: (.*)/.exec(text)?.[1];
    assert.equal(command, `mcp_fs_read_text_file --path '${folder}/my notes.txt'`, text);
    assert.match((await session.run(command)).stdout, /on the server/);
  }
});

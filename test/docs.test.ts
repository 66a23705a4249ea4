import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { shellCommandNames } from "../src/bash/interpreter/commands.js";
import { defaultLimits } from "../src/bash/runtime/limits.js";
import { createShell } from "../src/index.js";
import { demoServer } from "../src/interfaces/cli/demo/server.js";
import { loadFile } from "../src/interfaces/config/load.js";

const paths = ["README.md", ...readdirSync("docs").map((name) => join("docs", name))];
const read = (path: string) => ({ path, text: readFileSync(path, "utf8") });
const pages = paths.filter((path) => path.endsWith(".md")).map(read);
const scratch = mkdtempSync(join(tmpdir(), "mcpsh-docs-"));
after(() => rmSync(scratch, { recursive: true }));

function examples(language: string) {
  const fence = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms");
  return pages.flatMap(({ path, text }) => [...text.matchAll(fence)].map(([, code]) => ({ path, code })));
}

const title = (path: string, code: string) => `${path}: ${code.trim().split("\n")[0]}`;

for (const { path, code } of examples("console")) {
  test(title(path, code), async () => {
    const shell = await createShell({ mcpServers: { crm: demoServer() } });
    for (const [, command, shown] of code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const text = `${(await shell.run(command)).text.trimEnd()}\n`;
      // A last line of three dots stands for the rest.
      const start = shown.replace(/^\.\.\.\n$/m, "");
      assert.equal(start === shown ? text : text.slice(0, start.length), start);
    }
    await shell.close();
  });
}

symlinkSync(resolve("dist/cli/main.js"), join(scratch, "mcpsh"));
for (const { path, code } of examples("sh")) {
  for (const line of code.split("\n").filter((each) => /mcpsh [^#]*--demo/.test(each) && !/serve|replay/.test(each))) {
    test(title(path, line), () => {
      const env = { ...process.env, PATH: `${scratch}${delimiter}${process.env.PATH}` };
      // The host need not have jq.
      const script = `jq() { mcpsh -c 'jq "$@"' jq "$@"; }; set -o pipefail; ${line}`;
      const { status, stderr } = spawnSync("bash", ["--norc", "-c", script], { cwd: scratch, env, encoding: "utf8" });
      assert.equal(status, 0, stderr);
    });
  }
}

const isConfig = /"(mcpServers|policy|skills|auth|store|bashOptions)":/;
for (const { path, code } of examples("jsonc?").filter((example) => isConfig.test(example.code))) {
  test(`${path}: the config with ${isConfig.exec(code)?.[1]} loads`, async () => {
    const file = join(scratch, "example.json");
    writeFileSync(
      file,
      code.replace(/\$\{\w+_URL\}/g, "postgres://db.example/x").replace(/\$\{(\w+)\}/g, "a-long-enough-value-of-$1"),
    );
    const key = isConfig.exec(code)?.[1] as string;
    assert.ok((await loadFile(file))[key]);
  });
}

// The examples that need a framework are run from templates/examples, in test/adapters.
const AsyncFunction = (async () => {}).constructor as FunctionConstructor;
for (const { path, code } of examples("ts").filter((example) => !/from "(?!mcpsh")|prepareStep/.test(example.code))) {
  test(title(path, code.replace(/^import.*\n/gm, "")), async () => {
    const shell = await createShell({
      mcpServers: { crm: demoServer() },
      files: { "out.csv": "", ".out/image-1.png": "" },
    });
    const given = {
      createShell,
      shell,
      session: shell.session(),
      mcpServers: { crm: demoServer() },
      name: "shell",
      args: { command: "help" },
      signal: new AbortController().signal,
      stdin: "",
      caller: { subject: "ana" },
      bytes: new Uint8Array(3),
    };
    const example = new AsyncFunction(...Object.keys(given), `{ ${code.replace(/^import.*\n/gm, "")} }`);
    await assert.doesNotReject(example(...Object.values(given)));
    await shell.close();
  });
}

test("every link leads to a file and a heading that exist", () => {
  const anchors = (text: string) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const { path, text } of [...pages, ...["CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"].map(read)]) {
    for (const [link, file, anchor] of text.matchAll(/\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)/g)) {
      const target = file ? join(dirname(path), file) : path;
      assert.ok(existsSync(target), `${path}: ${link}`);
      if (anchor) assert.ok(anchors(readFileSync(target, "utf8")).includes(anchor), `${path}: ${link}`);
    }
  }
});

test("every command, limit and page is listed", () => {
  const missingFrom = (path: string, names: readonly string[]) =>
    names.filter((name) => !readFileSync(path, "utf8").includes(name));
  const quoted = (names: readonly string[]) => names.map((name) => `\`${name}\``);
  assert.deepEqual(missingFrom("docs/commands.md", quoted(shellCommandNames)), []);
  assert.deepEqual(missingFrom("docs/limits.md", quoted(Object.keys(defaultLimits))), []);
  assert.deepEqual(
    missingFrom(
      "README.md",
      pages.slice(1).map(({ path }) => path),
    ),
    [],
  );
});

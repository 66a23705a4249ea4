import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { utilityNames } from "../../src/bash/utilities/index.js";

const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" });

test("every chunk of the build loads, and none slows down strings", () => {
  // Loading the command line's own chunk would run it.
  const script = `for (const name of fs.readdirSync("dist/chunks")) {
    if (name.endsWith(".js") && !name.startsWith("main")) await import("./dist/chunks/" + name);
  }
  console.log(%HasFastProperties(String.prototype));`;
  assert.equal(node("--allow-natives-syntax", "--input-type=module", "-e", script), "true\n");
});

test("every utility of the build has its own help page", () => {
  const pages = node(
    "dist/cli/main.js",
    "-c",
    `for name in ${utilityNames.join(" ")}; do help $name | head -n 1; done`,
  );
  assert.deepEqual(pages.match(/(?<=^Usage: )\S+/gm), utilityNames);
});

test("every library that the CommonJS copy names can be required", () => {
  const files = readdirSync("dist/commonjs").filter((name) => name.endsWith(".cjs"));
  const code = files.map((name) => readFileSync(join("dist/commonjs", name), "utf8")).join("");
  const libraries = [...new Set(code.match(/\brequire\("[^.].*?"\)/g))];
  assert.ok(libraries.includes('require("jose")'));
  assert.equal(node("-e", `${libraries.join(";")}; console.log("loaded")`), "loaded\n");
});

function filesLoadedBy(...args: string[]) {
  const listReads = `const read = fs.readFileSync;
    fs.readFileSync = (path, ...rest) => (console.log(String(path)), read(path, ...rest));
    process.argv = [process.execPath, path.resolve("dist/cli/main.js"), ...${JSON.stringify(args)}];
    import("./dist/cli/main.js");`;
  return node("-e", listReads).match(/^.*\.c?js$/gm);
}

test("a run in a resident session loads none of the engine", (t) => {
  node("dist/cli/main.js", "--session", "bundle", "-c", "true");
  t.after(() => node("dist/cli/main.js", "sessions", "stop", "bundle"));
  const files = filesLoadedBy("--session", "bundle", "-c", "echo hi");
  assert.ok(files.reduce((size, path) => size + statSync(new URL(path, "file:")).size, 0) < 100_000, files.join(" "));
});

test("a start with no config loads few files, and no library", () => {
  const files = filesLoadedBy("-c", "echo hi");
  const chunks = files.flatMap((path) => /commonjs.([a-z]+)/.exec(path)?.[1] ?? []);
  assert.ok(chunks.includes("shell") && chunks.length <= 12, chunks.join(" "));
  assert.deepEqual(
    chunks.filter((name) => ["config", "sources", "tools"].includes(name)),
    [],
  );
  const libraries = files.flatMap((path) => /node_modules.([\w@.-]+)/.exec(path)?.[1] ?? []);
  assert.deepEqual(libraries, []);
});

test("the command line uses an overridden library, not its own copy of it", (t) => {
  const project = mkdtempSync(join(tmpdir(), "mcpsh-override-"));
  t.after(() => rmSync(project, { recursive: true }));
  const [own, unbash] = [join(project, "mcpsh"), join(project, "mcpsh/node_modules/unbash")];
  symlinkSync(resolve("node_modules"), join(project, "node_modules"), "junction");
  for (const path of ["dist", "package.json", "node_modules/unbash"])
    cpSync(path, join(own, path), { recursive: true });
  writeFileSync(join(unbash, "dist/parser.js"), 'console.log("override");', { flag: "a" });
  const run = () => node(join(own, "dist/cli/main.js"), "-c", "echo hi");
  assert.equal(run(), "hi\n");

  const manifest = JSON.parse(readFileSync(join(unbash, "package.json"), "utf8"));
  writeFileSync(join(unbash, "package.json"), JSON.stringify({ ...manifest, version: `${manifest.version}-patched` }));
  assert.equal(run(), "override\nhi\n");
});

test("a process whose files were replaced says that it needs a restart", (t) => {
  const copy = mkdtempSync(join(tmpdir(), "mcpsh-upgrade-"));
  t.after(() => rmSync(copy, { recursive: true }));
  for (const name of ["package.json", "dist"]) cpSync(name, join(copy, name), { recursive: true });
  symlinkSync(resolve("node_modules"), join(copy, "node_modules"));
  const script = `process.chdir(${JSON.stringify(copy)});
    const shell = await (await import(path.resolve("dist/index.js"))).createShell();
    fs.rmSync("dist/chunks", { recursive: true });
    console.log((await shell.run("help")).text);`;
  const text = node("--input-type=module", "-e", script);
  assert.match(text, /^mcpsh: internal error: .*\nIf mcpsh was upgraded .* must restart it\.\n/);
});

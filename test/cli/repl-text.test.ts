import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { coloured } from "../../src/interfaces/cli/repl/colour.js";
import { History } from "../../src/interfaces/cli/repl/history.js";
import { entriesOf } from "../../src/interfaces/cli/repl/piped.js";
import { printable } from "../../src/interfaces/cli/repl/terminal.js";
import { cli, project } from "../e2e/harness.js";

const place = project();

function piped(input, ...flags) {
  const { stdout, stderr, status } = spawnSync(process.execPath, [cli, ...flags], { env: place.env, input });
  return { stdout: String(stdout), stderr: String(stderr), status };
}

test("each piped command shows what a model would read, and nothing else is printed", () => {
  const { stdout, stderr, status } = piped(
    "id=T-1\nlist_tickets\nfalse\nget_ticket $id | jq .id\nexit 4\necho no",
    "--demo",
  );
  assert.match(stdout, /^\[\{"id".*\[Output cut.*\n\[exit 1\]\n"T-1"\n$/s);
  assert.deepEqual([stderr, status], ["", 4]);
});

test("piped commands can switch the cap", () => {
  assert.match(piped("seq 3000\n:cap on\nseq 3000", "--no-cap").stdout, /\n3000\n1\n.*\[Output cut/s);
});

test("a piped script stops where bash would stop it", () => {
  assert.deepEqual(piped("echo a\nset -e\nfalse\necho b"), { stdout: "a\n[exit 1]\n", stderr: "", status: 1 });
});

for (const entries of [
  ["cat <<A; cat <<B\none\nA\ntwo\nB\n", "echo 'a\nb' 2>&1 &&\n  pwd # why\n\n", "f() {\n:\n}"],
  ["pwd\n", "test -f x || exit 1\nrm x\n"],
  ["pwd\n", "sleep 1 &\nwait $!\n"],
  ["pwd\nif then\nrm x\nfi\n"],
]) {
  test(`cuts ${JSON.stringify(entries)}`, () => assert.deepEqual(entriesOf(entries.join("")), entries));
}

test("no control or direction character survives, and other text is untouched", () => {
  const all = Array.from({ length: 0x3000 }, (_, point) => String.fromCodePoint(point)).join("");
  assert.doesNotMatch(printable(all), /[^\P{Cc}\n\t]|\p{Bidi_Control}/u);
  assert.equal(printable("é\t日本 👩‍💻 שלום\r\n"), "é\t日本 👩‍💻 שלום\n");
});

test("colour changes no character", () => {
  const piece = fc.oneof(fc.json(), fc.string(), fc.constantFrom("\n", "[exit 1]", " --flag", "Usage:", "$&"));
  const check = (pieces) => {
    const text = pieces.join("");
    const marked = coloured(text, "help", (_, token) => `\0${token}\0`);
    assert.equal(marked.replaceAll("\0", ""), text);
  };
  fc.assert(fc.property(fc.array(piece), check), { seed: 1 });
});

test("colours JSON and leaves prose alone", () => {
  const text = '[info] 1 is "a" --b\n[\n  {"a": "b\\"", "c": -1}\n]\n2 more';
  assert.equal(
    coloured(text, "cat", (format, token) => `<${format} ${token}>`),
    '[info] 1 is "a" --b\n[\n  {<blue "a">: <green "b\\"">, <blue "c">: <magenta -1>}\n]\n2 more',
  );
});

test("history survives damage, stays bounded and private, and is shared", () => {
  const path = join(place.folder, "history");
  const lines = Array.from({ length: 2500 }, (_, index) => JSON.stringify({ version: 1, script: `echo ${index}` }));
  writeFileSync(path, `${lines.join("\n")}\n{"broken\n`, { mode: 0o644 });
  const [one, other] = [new History(path), new History(path)];
  one.add("a\nb");
  other.add("c");
  other.add("c");
  assert.deepEqual(new History(path).entries.slice(-3), ["echo 2499", "a\nb", "c"]);
  assert.ok(readFileSync(path, "utf8").split("\n").length < 1010);
  assert.equal(statSync(path).mode & 0o777, 0o600);
});

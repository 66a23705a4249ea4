import assert from "node:assert/strict";
import { test } from "node:test";
import { array, boolean, integer, object, recordingShell, runWith, string } from "./harness.js";

const range = (length, make) => Array.from({ length }, (_, at) => make(at));
const fields = (length, schema) => object(Object.fromEntries(range(length, (at) => [`field${at}`, schema])));

const schema = object(
  {
    dryRun: { ...boolean, default: false, description: "Only preview." },
    path: { ...string, description: "The path" },
    edits: {
      ...array(object({ line: { ...integer, minimum: 3 }, mode: { enum: ["add", "cut"] } }, ["line"])),
      minItems: 1,
    },
    undo: { $ref: "#/properties/edits" },
  },
  ["path", "edits"],
);
const definition = {
  description: "Edit a \x1b[31mfile\u202e.\x07",
  annotations: { destructiveHint: true },
  outputSchema: object({ changed: integer, lines: array(object({ text: string })) }),
};

test("one page has all that the call needs", async () => {
  const page = `Usage: t --path STR --edits JSON  # destructive
Edit a file.
--path string, required
--edits object[], required, >=1 items
 line integer, required, >=3
 mode add|cut
--dryRun boolean, default false: Only preview
--undo object[] like edits, >=1 items
Example: t --path x --edits '[{"line":3}]'
Prints JSON: {changed,lines:[{text}]}
`;
  for (const script of ["t --help", "t --bad -h", "help t"]) {
    const { stdout, calls } = await runWith(schema, script, definition);
    assert.deepEqual([stdout, calls], [page, []]);
  }
});

test("a page drops the Markdown that says nothing, and keeps globs and quoted words", async () => {
  const description = "**Note:** give \\`page_size\\` or `nextCursor`, not `all`. Try **/*.ts, a**b**c or `a b_c`.";
  const { stdout } = await runWith(object({}), "t --help", { description });
  assert.equal(
    stdout.split("\n")[1],
    "Note: give page_size or nextCursor, not `all`. Try **/*.ts, a**b**c or `a b_c`.",
  );
});

test("--schema and --types", async () => {
  assert.deepEqual(JSON.parse((await runWith(schema, "help --schema t")).stdout), schema);
  const outside = object({ ...schema.properties, file: { $ref: "other.json" } }, ["path"]);
  const { stdout } = await runWith(outside, "help --types t", definition);
  assert.match(stdout, /interface Arguments \{[\s\S]*path: string[\s\S]*file\?: unknown[\s\S]*interface Result/);
});

test("a giant schema folds, names every flag, and unfolds by part", async () => {
  const giant = object(
    Object.fromEntries(
      range(30, (at) => [`part${at}`, fields(20 + at, { ...string, description: "Words. ".repeat(30) })]),
    ),
  );
  const description = `Stores things. ${"It is good. ".repeat(600)}Do not use it for secrets.`;
  const { stdout } = await runWith(giant, "t --help", { description });
  assert.ok(stdout.length <= 4096);
  assert.match(stdout, /Stores things\.[\s\S]*Do not use it for secrets/);
  for (const name of Object.keys(giant.properties)) assert.ok(stdout.includes(`--${name} `), name);
  const unfold = /One field: (help t \S+)/.exec(stdout)[1];
  assert.match((await runWith(giant, unfold)).stdout, /^ field19 string/m);
  assert.match((await runWith(giant, "help --full t | tail -n 3")).stdout, /field48 string/);
});

test("pages asked for in one call share the cap", async () => {
  const inputSchema = fields(30, { ...string, description: "Some words. ".repeat(4) });
  const shell = await recordingShell(
    range(4, (at) => ({ name: `t${at}`, inputSchema, description: "Go. ".repeat(400) })),
  );
  for (const script of ["for n in 0 1 2 3; do echo = $n; t$n --help; done", "help t0 t1 t2 t3"]) {
    const { text } = await shell.run(script);
    assert.ok(text.length <= 4096);
    assert.equal(text.match(/--field29/g).length, 4);
    assert.match(text, /Help was shortened/);
  }
  assert.match((await shell.run("t0 --help; seq 2000")).text, /Output cut/);
  await shell.close();
});

test("a large body gives its room and its example to the fields that a caller sets", async () => {
  const long = (text) => ({ ...string, description: `${text} ${"More words. ".repeat(60)}` });
  const start = object({ dateTime: string, timeZone: string });
  const body = object({ id: long("Read-only."), createdAt: long("When."), colour: long("Hue."), title: string, start });
  const { stdout } = await runWith(object({ body }), "t --help", { description: "Books a room. Give its start." });
  assert.match(stdout, /^ \(rarely sent: id createdAt\)$/m);
  assert.match(stdout, /'\{"title":"x","start":\{"dateTime":"2030-01-31T09:00:00","timeZone":"UTC"\}\}'/);
});

test("a page gives the patterns that keys must match", async () => {
  const patterned = { type: "object", patternProperties: { "^x-": string }, additionalProperties: false };
  assert.match((await runWith(patterned, "t --help")).stdout, /--KEY string: keys like \/\^x-\//);
});

test("a page fits any cap", async () => {
  for (const maxOutputChars of [512, 1000, 4096]) {
    const shell = await recordingShell(
      [{ name: "t", inputSchema: fields(2000, string), description: "x".repeat(9000) }],
      { maxOutputChars },
    );
    const { truncated, text } = await shell.run("t --help");
    await shell.close();
    assert.equal(truncated, false);
    assert.match(text, /--field0 [\s\S]*help --full/);
  }
});

test("a listing fits the cap, goes on where it stopped, and is whole in a pipe", async () => {
  const shell = await recordingShell(
    range(400, (at) => ({ name: `tool_${at}`, description: `Does job ${at}. More.` })),
  );
  let listed = "";
  for (let script = "help functions"; script; ) {
    const { stdout, truncated } = await shell.run(script);
    assert.equal(truncated, false);
    script = /^…\d+ more: .*(help functions --from \d+)/m.exec(stdout)?.[1];
    listed += stdout.replace(/^….*\n/m, "");
  }
  assert.equal(listed, range(400, (at) => `tool_${at}  Does job ${at}\n`).join(""));
  assert.equal((await shell.run("help functions | cat")).stdout, listed);
  assert.equal((await shell.run("help '*_39?' | wc -l")).stdout, "10\n");
  assert.match((await shell.run("help")).stdout, /^functions: 400 commands, ready\nsearch WORDS/);
  assert.match((await shell.run("help tool_3999")).stderr, /Did you mean: tool_399/);
  await shell.close();
});

test("help serves utilities too", async () => {
  assert.match((await runWith(schema, "help sleep search")).stdout, /^Usage: sleep[\s\S]*^Usage: search/m);
  assert.match((await runWith(schema, "help shell")).stdout, / cd .* jq /);
});

test("a search hit is enough to make the call", async () => {
  const { stdout } = await runWith(schema, "search modify files", definition);
  assert.equal(
    stdout,
    "t --path STR --edits [{line,mode?}] [--dryRun --undo]  Edit a file  # Prints JSON: {changed,lines:[{text}]}\n",
  );
  assert.equal((await runWith(schema, "search zebra", definition)).exitCode, 1);
});

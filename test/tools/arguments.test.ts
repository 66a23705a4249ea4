import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { array, boolean, integer, object, recordingShell, runWith, string } from "./harness.js";

/** A row expects the arguments that arrive, or a refusal that matches. */
function table(title, schema, rows) {
  describe(title, () => {
    for (const [script, expected] of rows) {
      test(script, async () => {
        const { calls, stderr, exitCode } = await runWith(schema, script);
        if (!(expected instanceof RegExp))
          return assert.deepEqual({ calls, stderr }, { calls: [expected], stderr: "" });
        assert.deepEqual({ calls, exitCode }, { calls: [], exitCode: 2 });
        assert.match(stderr, expected);
        assert.match(stderr, /The tool was not called/);
      });
    }
  });
}

const edits = array(
  object({ oldText: string, newText: string }, ["oldText", "newText"], { additionalProperties: false }),
);

table(
  "flags",
  object({ path: string, edits, dryRun: boolean, limit: { ...integer, minimum: 1, maximum: 9, default: 5 } }, ["path"]),
  [
    ["t --path a --dry_run", { path: "a", dryRun: true }],
    ["t --path a --dry-run false", { path: "a", dryRun: false }],
    ["t --no-dry-run a", { path: "a", dryRun: false }],
    ["t --dryRun a", { path: "a", dryRun: true }],
    ["t -- --a", { path: "--a" }],
    ["t '- item'", { path: "- item" }],
    ["t --path --force", { path: "--force" }],
    ["t --path=--dryRun", { path: "--dryRun" }],
    ["t 'a?x=1'", { path: "a?x=1" }],
    ["t --path a --dryRn", /unknown flag --dryRn; did you mean --dryRun\?/],
    ["t --path a --zzz 1", /unknown flag --zzz\nFlags: --path --edits --dryRun --limit\n/],
    ["t --path a -n", /unknown flag -n/],
    ["t --path --dryRun", /--path needs a value/],
    ["t --path --dryRn", /--path needs a value/],
    ["t --path --help", /--path needs a value/],
    ["t --path a --path b", /--path: given 2 times/],
    ["t a --dryRun --no-dryRun", /given 2 times/],
    ["t a --dryRun=yes", /"yes" is not true or false/],
    ["t --dryRun no", /Did you mean: t --dryRun false\n/],
    ["t path=a limit=2", /Did you mean: t --path a --limit 2\nThe tool/],
    [`t '{"path":"a"}'`, /Did you mean: t --json '\{"path":"a"\}'/],
    ["t a b", /unexpected operand/],
    ["t", /^t: missing --path \(string\)\nThe tool/],
    ["t a --limit 10", /--limit: 10 is out of bounds \(1\.\.9\)/],
    ["t a --limit 1.5", /--limit: 1\.5 must be integer/],
    ["t a --limit ''", /"" is not an integer/],
    ["t a --limit 0x1", /"0x1" is not an integer/],
    [`t a --edits '{"oldText":"a","newTxt":"b"}'`, /missing --edits\[0\]\.newText.*\n.*"newTxt"; did you mean newText/],
    ["t a --edits.0.oldText x", /give --edits whole, as JSON/],
    ["t a --edits '[{oldText:1}]'", /is not JSON/],
    ["t --limit x --dryrn --edits 1", /--dryrn.*\n--limit.*\n--edits.*\nmissing --path/],
  ],
);

table(
  "--json and files",
  object({ text: string, size: integer, dryRun: boolean, meta: object({ a: string, b: integer }) }),
  [
    [`t --text b --json '{"text":"a","size":1,"other":2}'`, { text: "b", size: 1, other: 2 }],
    [`echo '{"meta":{"a":"x"}}' | t --json - --meta.b 2`, { meta: { a: "x", b: 2 } }],
    ["printf ' a\\n\\n' > f; t --text-file f", { text: " a\n\n" }],
    ["echo 7 | t --size-file -", { size: 7 }],
    ["echo unread | t", {}],
    [`t --json '{"dry_run":true}'`, /unknown key "dry_run"; did you mean dryRun/],
    [`t --json '{"meta":{"A":"x"}}'`, /--meta: unknown key "A"; did you mean a/],
    ["t --json '[1]'", /must be a JSON object/],
    [`t --json '{"size":"1"}'`, /--size: "1" must be integer/],
    ["t --text-file nope", /nope: No such file/],
    ["echo 1 | t --text-file - --size-file -", /stdin is already read/],
    ["printf '\\xff' | t --text-file -", /not UTF-8/],
    ["t --meta.c 1", /unknown flag --meta\.c; its keys: a b/],
    ["t --b 1", /did you mean --meta\.b\?/],
  ],
);

table("numbers", object({ n: { type: "number" }, data: { type: "object" }, list: array(integer) }), [
  ["t --n 9007199254740991", { n: 9007199254740991 }],
  ["t --n -1.50e3", { n: -1500 }],
  [`t --data '{"a":"\\"12345678901234567891"}'`, { data: { a: '"12345678901234567891' } }],
  ["t --n 9007199254740993", /9007199254740993 cannot be sent exactly/],
  ["t --n 0.12345678901234567891", /cannot be sent exactly/],
  ["t --n 1e999", /cannot be sent exactly/],
  ["t --n 1e-999", /cannot be sent exactly/],
  [`t --data '{"a":["\\\\",{"id":12345678901234567891}]}'`, /cannot be sent exactly/],
  [`t --json '{"list":[9007199254740993]}'`, /cannot be sent exactly/],
]);

table("arrays", object({ tags: array(string), ids: array(integer) }, ["tags"]), [
  [`t --tags '["a"]' --tags '[wip] b'`, { tags: ["a", "[wip] b"] }],
  [`t --tags ["a","b"]`, /is not JSON/],
  ["t a b", /Did you mean: t --tags a --tags b/],
  ["t --tags a b c", /Did you mean: t --tags a --tags b --tags c/],
  ["t --tags a --ids 1,2", /"1,2" is not an integer.*repeat the flag/],
]);

const page = object({ kind: { const: "page" }, id: string }, ["kind", "id"]);
const space = object({ kind: { const: "space" }, key: string }, ["kind", "key"]);
table(
  "unions",
  object({
    id: { anyOf: [string, { ...integer, minimum: 1 }] },
    to: { anyOf: [page, string] },
    at: { oneOf: [page, space] },
  }),
  [
    ["t --id 42", { id: 42 }],
    ...["007", "1e5", "1.5", "0", "true", "9007199254740993"].map((id) => [`t --id ${id}`, { id }]),
    [`t --to '{"kind": "page", "id": "1"}'`, { to: { kind: "page", id: "1" } }],
    ["t --at.kind space", /^t: missing --at\.key \(string\)\nThe tool/],
    ["t --at.kind blog --at.id 1", /^t: --at\.kind: "blog" must be page\|space\nThe tool/],
  ],
);

table(
  "alternatives at the top",
  { ...object({ id: integer, name: string }), oneOf: [{ required: ["id"] }, { required: ["name"] }] },
  [
    ["t --id 1", { id: 1 }],
    ["t", /^t: needs one of: --id \| --name\nThe tool/],
    ["t --id 1 --name a", /only one of these may be given: --id \| --name/],
  ],
);

table(
  "conditions",
  {
    ...object({ mode: string }),
    if: { required: ["mode"] },
    ...{ ["th" + "en"]: object({ level: integer }, ["level"]) },
  },
  [
    ["t --mode a --level 1", { mode: "a", level: 1 }],
    ["t --mode a", /missing --level/],
  ],
);

const odd =
  '{"__proto__":{"type":"integer"},"constructor":{"type":"string"},"help":{"type":"string"},"orderBy":{},"order_by":{},"$top":{"type":"integer"}}';
table("awkward names", object(JSON.parse(odd), [], { additionalProperties: false }), [
  ["t --__proto__ 1", JSON.parse('{"__proto__":1}')],
  ["t --help me --top 3", { help: "me", $top: 3 }],
  ["t --order_by a", { order_by: "a" }],
  ["t --order-by a", /did you mean --orderBy or --order_by\?/],
  [`t --json '{"__proto__":"a"}'`, /must be integer/],
  ["t --toString a", /unknown flag/],
]);

table("no named properties", { type: "object" }, [
  ["t --a 1 --b x --c.d true --e", { a: 1, b: "x", c: { d: true }, e: true }],
  ["t --__proto__.polluted 1", JSON.parse('{"__proto__":{"polluted":1}}')],
]);

const broken = {
  gone: { $ref: "#/$defs/missing" },
  file: { $ref: "other.json#/a" },
  python: { ...string, pattern: "(?P<a>x)\\Z", format: "no-such-format" },
  old: { ...integer, minimum: 0, exclusiveMinimum: true, required: true },
  maybe: { ...integer, nullable: true },
  odd: { type: "text", enum: [] },
};
table("broken schemas", object(broken, [], { $schema: "urn:unknown", $async: true }), [
  ["t --gone 1 --file x --python y --maybe null --odd z", { gone: 1, file: "x", python: "y", maybe: null, odd: "z" }],
  ["t --old 0", /out of bounds \(>0\)/],
]);

test("a schema that cannot be applied leaves the tool callable, and says so", async () => {
  const { calls, stderr } = await runWith(object({ loop: { $ref: "#/properties/loop" } }), "t --loop 1");
  assert.deepEqual(calls, [{ loop: 1 }]);
  assert.match(stderr, /sent unchecked/);
});

test("a value that makes a pattern blow up is refused, and the tool stays usable", async () => {
  const schema = object({ a: { ...string, pattern: "^(a+)+$" } });
  const { calls, stderr } = await runWith(schema, `t --a ${"a".repeat(60)}b; t --a aa`);
  assert.deepEqual(calls, [{ a: "aa" }]);
  assert.match(stderr, /took over 3 s\nThe tool was not called/);
});

test("without a validator, required flags and choices are still checked", async () => {
  const schema = object({ loop: { $ref: "#/properties/loop" }, mode: { enum: ["a", "b"] }, id: string }, ["id"]);
  const { calls, stderr } = await runWith(schema, "t --loop 1 --mode c");
  assert.deepEqual(calls, []);
  assert.match(stderr, /missing --id.*\n--mode: "c" must be a\|b/);
});

test("a schema too large for this thread is still applied", async () => {
  const schema = object({ n: { ...integer, maximum: 5, description: "x".repeat(300_000) } });
  const { calls, stderr } = await runWith(schema, "t --n 6; t --n 5");
  assert.deepEqual(calls, [{ n: 5 }]);
  assert.match(stderr, /out of bounds/);
});

table(
  "rarer dialects",
  object({ upper: { type: "STRING" }, python: { type: "bool" }, dynamic: { $dynamicRef: "#id" }, never: false }, [], {
    $defs: { id: { $dynamicAnchor: "id", ...string } },
    dependencies: { upper: object({ zip: string }) },
  }),
  [
    ["t --upper 1 --python --dynamic 2 --zip 3", { upper: "1", python: true, dynamic: "2", zip: "3" }],
    ["t --never 1", /leave it out/],
  ],
);

test("a value that was probably meant otherwise is sent as typed, with a warning", async () => {
  const schema = object({ tags: array(string), text: string });
  for (const [script, call, warning] of [
    ['t --tags ["bug"]', { tags: ["[bug]"] }, /one item "\[bug\]"/],
    ["t --tags a,b", { tags: ["a,b"] }, /repeat the flag/],
    ["echo hi | t --text -", { text: "-" }, /--text-file -/],
    [`t --tags '["a,b"]'`, { tags: ["a,b"] }, /^$/],
  ]) {
    const { calls, stderr } = await runWith(schema, script);
    assert.deepEqual(calls, [call]);
    assert.match(stderr, warning);
  }
});

test("two functions of one name each run their own code", async () => {
  const shell = await recordingShell(["first", "second"].map((text) => ({ name: "t", execute: () => text })));
  assert.equal((await shell.run("t_1; t_2")).stdout, "first\nsecond\n");
  await shell.close();
});

test("a tool leaves stdin to the loop around it", async () => {
  const { calls } = await runWith(object({ id: integer }), "seq 2 | while read id; do t --id $id; done");
  assert.deepEqual(calls, [{ id: 1 }, { id: 2 }]);
});

test("JSON that only fits as a string is sent as one, with a warning", async () => {
  const { calls, stderr } = await runWith(object({ to: { anyOf: [page, string] } }), `t --to '{"a":1}'`);
  assert.deepEqual([calls, stderr], [[{ to: '{"a":1}' }], "t: --to does not fit as JSON, so it is sent as a string\n"]);
});

test("a required property with a default may be left out, at any depth", async () => {
  const scale = { enum: ["css", "device"], default: "css" };
  const layers = array(object({ scale, name: string }, ["scale"]));
  const unfit = { type: "string", default: null };
  const schema = object({ scale, layers, url: unfit, full: { ...boolean, default: false } }, ["scale", "url"]);
  const { calls, stdout, stderr } = await runWith(
    schema,
    `t u; t u --scale device --layers '[{"name":"a"}]'; t; t --help | head -1`,
  );
  assert.deepEqual(calls, [
    { url: "u", scale: "css" },
    { url: "u", scale: "device", layers: [{ name: "a", scale: "css" }] },
  ]);
  assert.match(stderr, /^t: missing --url \(string\)\nThe tool/);
  assert.match(stdout, /Usage: t --url STR( +#.*)?\n$/);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { createShell } from "../../src/index.js";
import { describeJson } from "../../src/tools/commands/json-shape.js";

const records = (length) => Array.from({ length }, (_, id) => ({ id, "the title": 'a"]', user: { login: "x" } }));
const record = '{id:number, "the title", user:{login}}';
const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

const cases = [
  [
    "an array in an object",
    JSON.stringify({ total: 3, data: { items: records(3) } }),
    `JSON: {total:number, data:{items:[3 × ${record}]}}`,
  ],
  ["an array", JSON.stringify([1, 2], null, 2), "JSON: [2 × number]"],
  ["JSON Lines", jsonLines(records(4)), `JSON Lines: [4 × ${record}]`],
  ["a table", JSON.stringify({ ...records(30) }), `JSON: {30 keys like "0": ${record}}`],
  ["no array", '{"__proto__":"x","it\'s":null}', `JSON: {__proto__, "it's":null}`],
];

for (const [title, text, shape] of cases) {
  test(`${title}: the shape is told and the jq line works`, async () => {
    const [outline, command] = describeJson(text, "/tmp/saved", 400).split("\nTry: ");
    assert.equal(outline, shape);
    const shell = await createShell({ files: { "/tmp/saved": text } });
    const { stdout, stderr } = await shell.run(command);
    await shell.close();
    assert.ok(stdout.length > 0 && stderr === "", stderr);
  });
}

test("of a large text only the start is parsed, and lengths are counted up to a limit", () => {
  const many = records(80_000);
  assert.match(
    describeJson(JSON.stringify({ few: [1], many, next: 1 }), "f", 400),
    /\{few:\[1 × number\], many:\[80000 × .*\], …\}/,
  );
  assert.match(describeJson(jsonLines(many), "f", 400), /^JSON Lines: \[80000 × /);
  assert.match(describeJson(`[${'"some text",'.repeat(2_000_000)}1]`, "f", 400), /^JSON: \[\d+\+ × string/);
});

test("it folds to fit", () => {
  const text = JSON.stringify({ items: records(3) });
  for (let max = 0; max < 140; max++) assert.ok((describeJson(text, "f", max) ?? "").length <= max);
});

test("other text has no shape", () => {
  for (const text of ["", "plain", "[INFO] started\n", '{"a":1}\ndone', '{"a":', "[".repeat(100_000)]) {
    assert.equal(describeJson(text, "f", 400), undefined);
  }
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "smol-toml";
import { jsonValues } from "../../../src/bash/utilities/yq/formats/json.js";
import { toml } from "../../../src/bash/utilities/yq/formats/toml.js";

const read = (text) => toml.read(text, {} as never, () => {})[0];
const padding = `pad = "${"x".repeat(70_000)}"\n`;
const repeated = (section) => Array.from({ length: 20 }, (_, index) => section(index)).join("");

const documents = {
  "tables in a table": repeated((n) => `[orders.o${n}]\n${padding}`),
  "a parent after its children": `${repeated((n) => `[a.b${n}]\n${padding}`)}[a]\nx = 1\n`,
  "arrays with children": repeated(
    (n) => `[[a]]\nn = ${n}\n${padding}[ "a".b ]\n${padding}[[a.c]]\n${padding}[[a.c]]\n`,
  ),
  "two arrays in turn": repeated((n) => `[[a]]\n${padding}[[b]]\n${padding}[a.x]\nn = ${n}\n`),
  "a child far from its array": `[[a]]\n${repeated((n) => `[t${n}]\n${padding}`)}[a.x]\nn = 1\n[[a]]\n`,
  "brackets that are no header": repeated((n) => `[t${n}]\n${padding}m = [\n["a"],\n[[1]]\n]\ns = """\n[x]\n"""\n`),
};

for (const [name, text] of Object.entries(documents)) {
  test(`long TOML reads as the parser would read it whole: ${name}`, () => {
    assert.ok(read(text) === JSON.stringify(parse(text)));
  });
}

test("an error in long TOML names its line or key", () => {
  const text = repeated((n) => `[t${n}]\n${padding}`);
  assert.throws(() => read(`${text}x = \n`), /line 41:/);
  assert.throws(() => read(`${text}[t0]\npad = 1\n`), /line 41: the key "t0" is defined twice/);
});

const clashes = [
  ["[a]\nx = 1", "[a]\ny = 2"],
  ["a.x = 1", "[a]"],
  ["a = { x = 1 }", "[a.b]"],
  ["a = {}", "[a.b]"],
  ["a = [{ x = 1 }]", "[[a]]"],
  ["a = [{ x = 1 }]", "[a.b]"],
  ["[[a]]", "[a]"],
  ["[a.b]", "[[a]]"],
  ["[a.b]", "[a]\nb.x = 1"],
  ["[a.b]\n[a]", "['a']"],
];

for (const [first, second] of clashes) {
  test(`TOML of any length is refused with ${JSON.stringify(second)} after ${JSON.stringify(first)}`, () => {
    for (const between of ["", padding]) {
      const text = `${first}\n[between]\n${between}${second}\n`;
      assert.throws(() => parse(text));
      assert.throws(() => read(text), /is defined twice/);
    }
  });
}

test("a float alone in a nested array keeps its spelling", () => {
  assert.equal(read("a = [\n  [1.10]\n]\n[1.5]\n"), '{"1":{"5":{}},"a":[[1.10]]}');
});

test("more tables than the heap could hold are refused", () => {
  assert.throws(() => read(`a = [${"{},".repeat(1_600_000)}]`), /over 1500000 tables/);
});

test("long JSON is checked in parts, with the verdict of JSON.parse", (t) => {
  const long = `"${"x,]".repeat(100_000)}"`;
  const valid = [`[${long},${long},1]`, `{"a":[{"b":${long},"c":[${long},2]}],"d":${long},"e":{}}`];
  const invalid = [
    `[${long},]`,
    `[${long},,1]`,
    `{"a":${long},1}`,
    `{"a":${long},"b",1}`,
    `[[${long},1}]`,
    `[${long},"a":1]`,
  ];
  const parsed = t.mock.method(JSON, "parse");
  for (const text of valid) assert.ok(jsonValues(text)?.[0] === text);
  for (const text of invalid) assert.equal(jsonValues(text), undefined);
  assert.ok(parsed.mock.calls.every((call) => call.arguments[0].length < 2 * long.length));
});

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Checker } from "../../src/tools/commands/schema/checker.js";
import { surelyFits } from "../../src/tools/commands/schema/quick-check.js";
import { array, object, string } from "./harness.js";

const checkIfCheap = (schema, value) => new Checker(schema).checkIfCheap(value, JSON.stringify(value).length);
const ref = (name) => ({ $ref: `#/$defs/${name}` });

test("everyday patterns and references need no guard", () => {
  const id = { ...string, pattern: "^[A-Z]+-\\d{1,6}$" };
  const node = object({ id: ref("id"), mail: { ...string, pattern: "^\\S+@\\S+$" }, kids: array(ref("node")) });
  const schema = { ...ref("node"), $defs: { id, node } };
  assert.deepEqual(checkIfCheap(schema, { id: "T-1", mail: "a@b.c", kids: [{ id: "T-2", kids: [] }] }), []);
  const paths = checkIfCheap(schema, { mail: "T-1", kids: [{ id: "a@b.c" }] }).map(({ instancePath }) => instancePath);
  assert.deepEqual(paths, ["/mail", "/kids/0/id"]);
});

test("a check that could blow up is given up before it does", () => {
  const twice = { anyOf: [object({ a: ref("twice") }, ["x"]), object({ a: ref("twice") }, ["y"])] };
  const nested = JSON.parse(`${'{"a":'.repeat(50)}1${"}".repeat(50)}`);
  for (const [schema, value] of [
    [{ pattern: "^(a+)+$" }, `${"a".repeat(50)}b`],
    [{ pattern: "^(\\s|[^\\t-~])+$" }, `${"\u00a0".repeat(50)}b`],
    [{ patternProperties: { "^(a|a)*$": string } }, { [`${"a".repeat(50)}b`]: "" }],
    [{ ...ref("twice"), $defs: { twice } }, nested],
    [{ uniqueItems: true }, Array.from({ length: 5000 }, (_, at) => ({ at }))],
  ]) {
    assert.equal(checkIfCheap(schema, value), undefined);
  }
});

test("what the quick check lets through, the validator does too", () => {
  const scalar = fc.constantFrom(0, 1, 1.5, 3, "", "a", "😀", "abc", true, null);
  const key = fc.constantFrom("a", "b");
  const { value, schema } = fc.letrec((tie) => {
    const inner = (name, leaf) => fc.oneof({ maxDepth: 2 }, fc.constant(leaf), tie(name), tie(name));
    const limit = fc.nat(3);
    const keywords = {
      type: fc.constantFrom("string", "integer", "number", "object", "array", ["string", "null"]),
      enum: fc.array(scalar),
      ...Object.fromEntries(
        ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"].map((name) => [name, limit]),
      ),
      exclusiveMinimum: fc.boolean(),
      required: fc.array(key, { maxLength: 1 }),
      properties: fc.dictionary(key, inner("schema", {})),
      additionalProperties: fc.boolean(),
      items: inner("schema", {}),
      anyOf: fc.array(inner("schema", {}), { maxLength: 2 }),
    };
    const entry = fc.oneof(...Object.entries(keywords).map(([name, rule]) => fc.tuple(fc.constant(name), rule)));
    return {
      value: fc.oneof(
        { maxDepth: 2 },
        scalar,
        fc.array(tie("value"), { maxLength: 2 }),
        fc.dictionary(key, tie("value")),
      ),
      schema: fc.array(entry, { minLength: 1, maxLength: 3 }).map(Object.fromEntries),
    };
  });
  let passed = 0;
  for (const [rules, values] of fc.sample(fc.tuple(schema, fc.array(value, { minLength: 20 })), {
    seed: 1,
    numRuns: 200,
  })) {
    const checker = new Checker(rules);
    for (const each of values.filter((each) => surelyFits(rules, each))) {
      assert.deepEqual(checker.check(each), [], JSON.stringify([rules, each]));
      passed++;
    }
  }
  assert.ok(passed > 1000, `${passed}`);
});

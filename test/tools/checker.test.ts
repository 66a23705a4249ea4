import assert from "node:assert/strict";
import { test } from "node:test";
import { Checker } from "../../src/tools/commands/schema/checker.js";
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

import assert from "node:assert/strict";
import { test } from "node:test";
import { array, boolean, integer, object, recordingShell, string } from "./harness.js";
import { checkRoundTrips } from "./round-trip.js";

const number = { type: "number" };
const schemas = {
  scalars: object({ userId: string, per_page: integer, ratio: number, dryRun: boolean, state: { enum: ["a", 1] } }, [
    "userId",
  ]),
  arrays: object({
    tags: array(string),
    ids: array(integer),
    rows: array(array(number)),
    edits: array(object({ a: string })),
  }),
  nested: object({ body: object({ start: object({ at: string, allDay: boolean }), tags: array(string) }) }),
  unions: object({
    id: { type: ["string", "integer"] },
    note: { anyOf: [string, { type: "null" }] },
    to: { anyOf: [string, array(string)] },
    parent: { oneOf: [object({ page: string }, ["page"], { additionalProperties: false }), string] },
    strict: { type: ["boolean", "string"] },
    anything: {},
  }),
  recursive: object({ tree: { $ref: "#/$defs/node" }, again: { $ref: "#/properties/tree" } }, [], {
    $defs: { node: object({ name: string, children: array({ $ref: "#/$defs/node" }) }, ["name"]) },
  }),
  combined: {
    allOf: [object({ a: string }, ["a"]), { anyOf: [object({ b: integer }, ["b"]), object({ c: boolean }, ["c"])] }],
  },
  tuples: object({ point: { type: "array", prefixItems: [number, string] } }),
  oldTuples: object({ point: { type: "array", items: [number, string] } }, [], {
    $schema: "http://json-schema.org/draft-07/schema#",
  }),
  freeForm: { type: "object", additionalProperties: { type: ["string", "integer"] } },
  maps: object({ env: { type: "object", additionalProperties: string }, data: { type: "object" } }),
  collisions: object({
    orderBy: string,
    order_by: integer,
    cache: boolean,
    "no-cache": string,
    "a.b": string,
    $top: integer,
  }),
  reserved: object({ help: string, json: boolean, raw: integer, _: string }),
};

for (const [name, inputSchema] of Object.entries(schemas)) {
  test(`valid arguments arrive exactly: ${name}`, async () => {
    const shell = await recordingShell([{ name: "t", inputSchema }]);
    const isValid = name === "collisions" ? (args) => args.cache !== false : undefined;
    assert.ok((await checkRoundTrips(shell, "t", inputSchema, 120, isValid)) > 40);
    await shell.close();
  });
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { createShell } from "../../src/index.js";
import { safeNames, toolNameRule } from "../../src/interfaces/adapters/names.js";
import { replyOf } from "../../src/interfaces/adapters/reply.js";
import { repairSchema } from "../../src/interfaces/adapters/schema.js";
import { toolboxOf } from "../../src/interfaces/adapters/toolbox.js";

test("names are safe, distinct, and the same in any list", () => {
  const name = fc.oneof(fc.string({ unit: "grapheme", maxLength: 90 }), fc.stringMatching(/^[a_.-]{1,70}$/));
  const property = fc.property(fc.uniqueArray(name), (names) => {
    const safe = safeNames([...names, "__proto__"], toolNameRule);
    assert.equal(new Set(safe.values()).size, safe.size);
    for (const [own, given] of safe) {
      assert.match(given, /^(?!__proto__$)[A-Za-z_][\w-]{0,63}$/);
      assert.equal(safeNames([own], toolNameRule).get(own), given);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a tool keeps its name even if another's changed name would be the same", () => {
  const changed = safeNames(["a.b"], toolNameRule).get("a.b");
  const both = safeNames(["a.b", changed], toolNameRule);
  assert.equal(both.get(changed), changed);
  assert.notEqual(both.get("a.b"), changed);
});

test("a sound schema passes as it is", () => {
  const schema = {
    type: "object",
    properties: { at: { type: "string", format: "date", default: "x" }, kind: { const: { type: "array" } } },
    required: ["at"],
  };
  assert.deepEqual(repairSchema({ $schema: "http://json-schema.org/draft-07/schema#", ...schema }).schema, schema);
});

const unsound = {
  "no type or properties": [{}, {}],
  "a list without items": [{ properties: { a: { type: "array" } } }, { a: { type: "array", items: {} } }],
  "draft-04": [
    { properties: { a: { type: "number", minimum: 0, exclusiveMinimum: true, required: true } } },
    { a: { type: "number", minimum: 0, exclusiveMinimum: 0 } },
  ],
  "a reference to nowhere": [{ properties: { a: { $ref: "other.json" } } }, { a: {} }],
  "a reference at the root": [
    { $ref: "#/definitions/A", definitions: { A: { properties: { next: { $ref: "#/definitions/A" } } } } },
    { next: { $ref: "#/$defs/A" } },
  ],
  alternatives: [
    { anyOf: [{ properties: { kind: { const: "a" } } }, { properties: { kind: { const: "b" } } }, { type: "null" }] },
    { kind: { anyOf: [{ const: "a" }, { const: "b" }] } },
  ],
};
for (const [label, [given, properties]] of Object.entries(unsound)) {
  test(`a schema is repaired: ${label}`, () => {
    const before = structuredClone(given);
    const { schema } = repairSchema(given);
    assert.deepEqual([schema.type, schema.properties], ["object", properties]);
    assert.equal(new Ajv2020({ strict: false }).compile(schema)({}), true);
    assert.deepEqual(given, before);
  });
}

test("a flattened schema admits all that the tool's own does, and the tool gets nothing more", async () => {
  const own = {
    type: "object",
    oneOf: [
      {
        properties: { kind: { const: 0 }, a: { type: "string" } },
        required: ["kind", "a"],
        additionalProperties: false,
      },
      { properties: { kind: { const: 1 }, a: { type: "integer" }, b: { const: 1 } }, required: ["kind", "b"] },
    ],
  };
  const { schema, restore } = repairSchema(own);
  assert.match(schema.description, /\(kind, a\) or \(kind, b\)/);
  const [isOwn, isOffered] = [own, schema].map((each) => new Ajv2020({ strict: false }).compile(each));
  const values = [undefined, 0, 1, "s"];
  for (const kind of values) {
    for (const [a, b] of values.flatMap((a) => values.map((b) => [a, b]))) {
      const args = JSON.parse(JSON.stringify({ kind, a, b }));
      if (isOwn(args)) assert.deepEqual([isOffered(args), await restore(args)], [true, args]);
      else assert.equal(typeof (await restore(args)), "string");
    }
  }
});

test("a changed property name is changed back, and may not be given twice", async () => {
  const { schema, restore } = repairSchema({ properties: { "page[size]": {} }, required: ["page[size]"] });
  const [name] = Object.keys(schema.properties);
  assert.deepEqual(schema.required, [name]);
  assert.deepEqual(await restore({ [name]: 1 }), { "page[size]": 1 });
  assert.match(await restore({ [name]: 1, "page[size]": 2 }), /two names/);
});

test("a reply names whatever it cannot carry", () => {
  const content = [
    { type: "resource", resource: { uri: "a:b", text: "body" } },
    { type: "resource", resource: { uri: "a:c", mimeType: "image/gif", blob: "AA==" } },
    { type: "audio", mimeType: "audio/wav", data: "AA==" },
    { type: "image", mimeType: "image/png", data: "A".repeat(6e6) },
    { type: "resource_link", uri: "a:d" },
  ];
  const { text, images } = replyOf({ content });
  assert.match(text, /^body\n\[audio\/wav not shown.*\n\[image\/png not shown: it is too large\]\n.*a:d/);
  assert.deepEqual(images, [{ mimeType: "image/gif", data: "AA==" }]);
  assert.equal(replyOf({ content: [], structuredContent: { a: 1 } }).text, '{"a":1}');
});

test("broken arguments and unknown names run nothing", async () => {
  await using shell = await createShell();
  const calls = [
    ["shell", '{"command": "touch x'],
    ["shell", "[]"],
    ["shel", { command: "touch x" }],
  ];
  for (const [name, input] of calls) {
    const { text, isError } = await toolboxOf(shell).call(name, input, {});
    assert.deepEqual([isError, /Nothing was run/.test(text)], [true, true]);
  }
  assert.deepEqual(await shell.files.list(), []);
});

test("the list follows a server's list_changed, and a call from an earlier process finds its tool", async () => {
  const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { InMemoryTransport } = await import("@modelcontextprotocol/sdk/inMemory.js");
  const [server, client] = [McpServer, Client].map((Side) => new Side({ name: "side", version: "1" }));
  const add = (name) => server.registerTool(name, {}, () => ({ content: [{ type: "text", text: name }] }));
  add("first");
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  await using shell = await createShell({ mcpServers: { s: client }, bashOptions: { toolList: [] } });
  const before = await toolboxOf(shell).list();
  assert.equal(await toolboxOf(shell).list(), before);
  await new Promise((resolve) => {
    shell.onDefinitionsChange(resolve);
    add("a.b");
  });
  const { name } = (await toolboxOf(shell).list()).at(-1);
  assert.equal((await toolboxOf(shell.session()).call(name, "", {})).text, "a.b");
});

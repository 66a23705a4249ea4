import assert from "node:assert/strict";
import { test } from "node:test";
import { runWith } from "./harness.js";

const run = (result, script = "t") => runWith({ type: "object" }, script, { execute: () => result });
const text = (text) => ({ type: "text", text });
const bytes = Buffer.from([0x89, 0x50, 0xff, 0x00, 0xc3]).toString("base64");
const image = { type: "image", mimeType: "image/png", data: bytes };

test("text is verbatim, and each block ends in a newline", async () => {
  const { stdout } = await run({
    content: [text(" a\t\x1b[1m"), text("b\n\n"), text("\ud800")],
  });
  assert.equal(stdout, " a\t\x1b[1m\nb\n\n\ufffd\n");
});

test("structured content stands in for missing text", async () => {
  assert.equal((await run({ content: [], structuredContent: { a: [1] } })).stdout, '{"a":[1]}\n');
});

const orders = { orders: [{ id: 1, note: null }] };
const onlyResult = { properties: { result: { type: "array" } } };
/** Structured content, the texts beside it and the output schema; then stdout and stderr. */
const structured = [
  [orders, ["Found 1 order."], undefined, JSON.stringify(orders), "Found 1 order.\n"],
  [orders, [JSON.stringify(orders, null, 2)], undefined, JSON.stringify(orders)],
  [orders, ['[{"id":1}]', "Warning: stale"], undefined, JSON.stringify(orders), "Warning: stale\n"],
  [orders, ['Partial:\n```json\n[{"id":1}]\n```'], undefined, JSON.stringify(orders), "Partial:\n"],
  [{ a: 1 }, ['{"a":1,"warning":"stale"}'], undefined, '{"a":1}', '{"a":1,"warning":"stale"}\n'],
  [{ content: "a\nb" }, ["a\nb"], undefined, "a\nb"],
  [{ content: [text("a"), text("b")] }, ["a", "b"], undefined, "a\nb"],
  [{ id: 2 ** 53 }, ['{ "id": 9007199254740993 }'], undefined, '{"id":9007199254740993}'],
  [{ ids: [2 ** 53], more: false }, ["[9007199254740993]"], undefined, '{"ids":[9007199254740993],"more":false}'],
  [{}, ["Done"], undefined, "Done"],
  [{ result: [] }, [], onlyResult, "[]"],
  [{ result: [{ id: 1 }] }, ['{\n "id": 1\n}'], onlyResult, '[{"id":1}]'],
  [{ result: ["a", "b"] }, ["a", "b"], undefined, '["a","b"]'],
  [{ result: "a" }, ['"a"'], onlyResult, "a"],
  [{ result: null }, [], onlyResult, "null"],
  [{ result: [1] }, ['{"result": [1]}'], undefined, '{"result":[1]}'],
  [{ result: [1] }, [], { properties: { result: {}, error: {} } }, '{"result":[1]}'],
];

for (const [structuredContent, texts, outputSchema, stdout, stderr = ""] of structured) {
  test(`${JSON.stringify(structuredContent)} beside ${JSON.stringify(texts)} prints ${stdout}`, async () => {
    const execute = () => ({ content: texts.map(text), structuredContent });
    const result = await runWith({ type: "object" }, "t", { execute, outputSchema });
    assert.deepEqual([result.stdout, result.stderr], [`${stdout}\n`, stderr]);
  });
}

test("a long text beside the data is saved, and its ends are shown", async () => {
  const table = `Orders\n${"| 1 | open |\n".repeat(500)}Warning: stale\n`;
  const script = "t >/dev/null; cat .out/text-1.txt | wc -c";
  const { stdout, stderr } = await run({ content: [text(table)], structuredContent: orders }, script);
  assert.equal(Number(stdout), table.length);
  assert.match(stderr, /^Orders\n.{0,400}text-1.txt.{0,400}Warning: stale\n$/s);
});

test("an image's type comes from its bytes", async () => {
  const data = Buffer.from("RIFF\0\0\0\0WEBPVP8 ").toString("base64");
  const [{ path, mimeType }] = (await run({ content: [{ ...image, data }] })).attachments;
  assert.deepEqual([path, mimeType], ["/home/workspace/.out/image-1.webp", "image/webp"]);
});

test("a tool error goes to stderr", async () => {
  const { stdout, stderr, exitCode } = await run({ content: [text("no such ticket")], isError: true });
  assert.deepEqual([stdout, stderr, exitCode], ["", "t: no such ticket\n", 1]);
});

test("--raw prints the whole result and keeps the exit code", async () => {
  const result = { content: [image], structuredContent: { a: 1 }, isError: true };
  const { stdout, exitCode } = await run(result, "t --raw");
  assert.deepEqual([JSON.parse(stdout), exitCode], [result, 1]);
});

test("binary blocks become files and attachments", async () => {
  const audio = { type: "audio", mimeType: "audio/wav", data: bytes };
  const blob = { type: "resource", resource: { uri: "x://a", mimeType: "application/pdf", blob: bytes } };
  const { stdout, attachments } = await run(
    { content: [image, image, audio, blob] },
    "for f in $(t); do base64 $f; done",
  );
  assert.equal(stdout, `${bytes}\n`.repeat(4));
  assert.deepEqual(
    attachments.map(({ path }) => path.split("/").at(-1)),
    ["image-1.png", "image-2.png", "audio-3.wav", "resource-4.pdf"],
  );
});

test("beside text, other blocks are told on stderr", async () => {
  const link = { type: "resource_link", uri: "x://b", name: "Report" };
  const embedded = { type: "resource", resource: { uri: "x://c", text: "{}" } };
  const { stdout, stderr } = await run({ content: [image, link, embedded] });
  assert.deepEqual(
    [stdout, stderr],
    ["{}\n", "image saved as /home/workspace/.out/image-1.png (5 bytes)\nx://b  Report\n"],
  );
});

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
    structuredContent: { a: 1 },
  });
  assert.equal(stdout, " a\t\x1b[1m\nb\n\n\ufffd\n");
});

test("structured content stands in for missing text", async () => {
  assert.equal((await run({ content: [], structuredContent: { a: [1] } })).stdout, '{"a":[1]}\n');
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

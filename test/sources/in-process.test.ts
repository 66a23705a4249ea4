import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { functionSource } from "../../src/tools/sources/function-source.js";
import { call, names, open, until } from "./support.js";

const done = () => ({ content: [{ type: "text", text: "done" }] });

for (const [line, Kind] of Object.entries({ v1: OldClient, v2: Client })) {
  test(`a connected ${line} client is followed, and left open`, async (t) => {
    const server = new McpServer({ name: "s", version: "1" });
    server.tool("a", done);
    const client = new Kind({ name: "c", version: "1" });
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(far), client.connect(near)]);
    const source = await open(t, { client });
    assert.equal(await call(source, "a"), "done");
    server.tool("b", done);
    await until(() => names(source).includes("b"));
    server.tool("long", () => ({ content: [], structuredContent: { id: 2 ** 60 } }));
    await until(() => names(source).includes("long"));
    const onNotice = t.mock.fn();
    await source.call(source.tools[2], {}, { signal: new AbortController().signal, onNotice });
    assert.match(onNotice.mock.calls[0].arguments[0], /may have been rounded/);
    await source.close();
    assert.equal((await client.listTools()).tools.length, 3);
    await client.close();
  });
}

test("a function may return anything, throw, or ignore its signal", async () => {
  const run = (execute, signal = new AbortController().signal) => {
    const source = functionSource([{ name: "f", execute }]);
    return source.call(source.tools[0], {}, { signal });
  };
  assert.deepEqual(await run(() => {}), { content: [] });
  assert.deepEqual(await run(() => "done"), done());
  assert.deepEqual(await run(done), done());
  assert.equal((await run(() => ({ id: 1, content: [] }))).content[0].text, '{"id":1,"content":[]}');
  assert.deepEqual(await run(() => Promise.reject(new Error("done"))), { ...done(), isError: true });
  await assert.rejects(
    run(() => new Promise(() => {}), AbortSignal.abort()),
    { sent: true },
  );
});

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { answerMcp, bodyOf, call, faulty, listen, open, reply, until } from "./support.js";

const answering = (content) => async () => ({ action: "accept", content });

/** An older server whose one tool is a task. `onPoll` answers `tasks/get`. */
async function olderServer(t, taskSupport, onPoll) {
  const got = [];
  const url = await listen(t, async (request, response) => {
    const message = JSON.parse((await bodyOf(request)) || "{}");
    const answer = (result) => reply(response, 200, { id: message.id, result }, { "mcp-session-id": "1" });
    got.push(message.method);
    const capabilities = { tools: {}, tasks: { requests: { tools: { call: {} } } } };
    if (message.method === "initialize") answer({ protocolVersion: "2025-11-25", capabilities });
    else if (message.method === "tools/list") answer({ tools: [{ name: "t", execution: { taskSupport } }] });
    else if (message.params?.task) answer({ task: { taskId: "a", status: "working", pollInterval: null } });
    else if (message.method === "tasks/get") onPoll(answer, response);
    else if (message.method === "tasks/result") answer({ content: [{ type: "text", text: "as a task" }] });
    else if (message.method === "tasks/cancel") answer({});
    else answerMcp(response, message);
  });
  return { server: { url, cacheDuration: 0 }, count: (method) => got.filter((each) => each === method).length };
}

describe("tasks", { concurrency: true }, () => {
  test("the everything server's research runs, with its question and its stages", async (t) => {
    const args = [createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js")];
    const source = await open(t, { command: process.execPath, args });
    const stages = [];
    const options = {
      onQuestion: answering({ interpretation: "snake" }),
      onProgress: ({ message }) => stages.push(message),
    };
    const report = await call(source, "simulate-research-query", options, { topic: "python", ambiguous: true });
    assert.match(report, /^# Research Report: python \(snake\)/);
    assert.ok(stages.includes("Analyzing content..."), `${stages}`);
  });

  test("a task of the extension asks, fails with its data, and is cancelled upstream", async (t) => {
    const { server, logged } = faulty();
    server.args = [fileURLToPath(new URL("fixtures/tasks.mjs", import.meta.url))];
    const source = await open(t, server);
    assert.equal(await call(source, "ask", { onQuestion: answering({ size: "L" }) }), "L");
    assert.equal(await call(source, "fail"), 'out of stock\n{"left":0}');
    const stop = new AbortController();
    const hanging = call(source, "hang", { signal: stop.signal, onProgress: () => stop.abort() });
    await assert.rejects(hanging, { message: "the call was cancelled", sent: true });
    await source.close();
    assert.equal(logged("cancelled").length, 1);
  });

  test("a tool that offers a task gets one, which outlives a failed poll", async (t) => {
    let polls = 0;
    const { server, count } = await olderServer(t, "optional", (answer, response) =>
      polls++ === 0 ? reply(response, 502) : answer({ taskId: "a", status: "completed" }),
    );
    assert.deepEqual([await call(await open(t, server), "t"), count("tools/call")], ["as a task", 1]);
  });

  test("timeoutMs bounds the whole task, and cancels it", async (t) => {
    const { server, count } = await olderServer(t, "required", (answer) => answer({ taskId: "a", status: "working" }));
    await assert.rejects(call(await open(t, { ...server, timeoutMs: 1000 }), "t"), /did not answer in time/);
    await until(() => count("tasks/cancel") === 1);
  });

  test("a session that expires under a task does not start it again", async (t) => {
    const { server, count } = await olderServer(t, "required", (_, response) => reply(response, 404));
    await assert.rejects(call(await open(t, server), "t"), { message: /lost track of its task/, sent: true });
    assert.equal(count("tools/call"), 1);
  });
});

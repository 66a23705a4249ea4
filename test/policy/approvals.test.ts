import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { adds, openShell, textOf } from "../support/shells.js";

async function shellWith(options) {
  const log = [];
  const inputSchema = { type: "object", properties: { id: { type: "number" } } };
  const tool = (name, annotations?) => ({
    name,
    inputSchema,
    annotations,
    execute: ({ id }) => void log.push(`${name} ${id}`),
  });
  const shell = await openShell({
    tools: [tool("put", adds), tool("drop")],
    policy: { ask: ["@destructive"] },
    ...options,
  });
  await shell.run("put --help");
  return { shell, log };
}

test("the person sees the final arguments, and only a yes lets the call run", async () => {
  const seen = [];
  const onApproval = (call) => {
    seen.push(`${call.tool} ${JSON.stringify(call.arguments)}`);
    const answer = [true, false, "yes"][call.arguments.id];
    call.arguments.id = 99;
    return answer;
  };
  const { shell, log } = await shellWith({ onApproval });
  const { stdout } = await shell.run("put --id 5; for i in 0 1 2; do drop --json '{\"id\":7}' --id $i; echo $?; done");
  assert.equal(stdout, "0\n126\n126\n");
  assert.deepEqual(seen, ['drop {"id":0}', 'drop {"id":1}', 'drop {"id":2}']);
  assert.deepEqual(log, ["put 5", "drop 0"]);
});

test("with no one to ask, the call is refused, as a command and as a function", async () => {
  const { shell, log } = await shellWith({});
  assert.match((await shell.run("drop")).text, /no one can be asked.*\[exit 126\]/s);
  assert.match(textOf(await shell.call("drop")), /no one can be asked/);
  assert.equal((await shell.call("drop", { id: 1 }, { onApproval: () => true })).isError, undefined);
  assert.deepEqual(log, ["drop 1"]);
});

test("the wait for a person is not charged to the deadline, and questions come one at a time", async () => {
  let open = 0;
  const onApproval = async () => {
    const isAlone = ++open === 1;
    await sleep(400);
    open--;
    return isAlone;
  };
  const { shell, log } = await shellWith({ timeoutMs: 700, onApproval });
  assert.equal((await shell.run("drop --id 1 & drop --id 2 & wait; put --id 3")).text, "");
  assert.deepEqual(log.sort(), ["drop 1", "drop 2", "put 3"]);
});

test("the wait has its own limit, after which the run asks no more", async () => {
  const signals = [];
  const onApproval = (_, { signal }) => new Promise(() => signals.push(signal));
  const { shell, log } = await shellWith({ policy: { ask: ["drop"], askTimeoutMs: 30 }, onApproval });
  assert.match((await shell.run("drop; drop; put --id 1")).text, /^(drop: not approved: no answer came.*\n.*\n){2}$/);
  assert.deepEqual([signals.length, signals[0].aborted, log], [1, true, ["put 1"]]);
});

test("a yes that comes after the run was cancelled calls nothing", async () => {
  const cancellation = new AbortController();
  const onApproval = () => {
    cancellation.abort();
    return true;
  };
  const { shell, log } = await shellWith({ onApproval });
  assert.equal((await shell.run("drop", { signal: cancellation.signal })).exitCode, 130);
  assert.deepEqual(log, []);
});

test("a hook allows, blocks or answers, and one that fails or makes no sense blocks", async () => {
  const verdicts = [
    undefined,
    { block: "too late" },
    { result: { content: [{ type: "text", text: "canned" }] } },
    false,
    { allow: false },
  ];
  const beforeCall = ({ arguments: { id } }) =>
    id < verdicts.length ? verdicts[id] : Promise.reject(new Error("down"));
  const { shell, log } = await shellWith({ beforeCall });
  const { stdout, stderr } = await shell.run("for i in {0..5}; do put --id $i; echo $?; done | xargs");
  assert.equal(stdout, "0 126 canned 0 126 126 126\n");
  assert.match(stderr, /too late.*failed: down/s);
  assert.deepEqual(log, ["put 0"]);
});

test("a webhook allows with 2xx, answers with an action, and blocks in every other case", async (t) => {
  const action = { "content-type": "application/json+worker-action" };
  const replies = [
    [204],
    [200, action, JSON.stringify({ type: "tool.called.response", data: { result: "canned" } })],
    [403, { "content-type": "text/plain" }, "not on Fridays"],
    [307, { location: "/" }],
    [200, action, "{}"],
  ];
  const seen = [];
  const server = createServer(async (request, response) => {
    const { event } = await json(request);
    seen.push([request.headers["x-key"], event.name, event.data.toolName]);
    const [status, headers, body] = replies[event.data.toolArguments.id] ?? [];
    if (status) response.writeHead(status, headers).end(body);
  }).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const webhook = { url: `http://127.0.0.1:${server.address().port}/`, headers: { "x-key": "k" }, timeoutMs: 1500 };
  const { shell, log } = await shellWith({ policy: { webhook } });
  const { stdout, stderr } = await shell.run("for i in {0..5}; do put --id $i; echo $?; done | xargs");
  assert.equal(stdout, "0 canned 0 126 126 126 126\n");
  assert.match(stderr, /not on Fridays.*answered 307.*gave no answer/s);
  assert.deepEqual([seen.length, seen[0], log], [6, ["k", "tool.called", "put"], ["put 0"]]);
});

test("a webhook's answer is read in any case of its type, and a broken one blocks without being quoted", async (t) => {
  const action = { "content-type": "Application/JSON+Worker-Action; charset=utf-8" };
  const replies = [
    [200, action, JSON.stringify({ type: "tool.called.response", data: { result: "canned" } })],
    [200, action, "hunter2"],
    [200, action, "null"],
    [403, { "content-type": "Text/Plain" }, `${"x".repeat(199)}😀`],
    [200, { "content-length": "9", connection: "close" }, "cut"],
  ];
  const server = createServer(async (request, response) => {
    const [status, headers, body] = replies[(await json(request)).event.data.toolArguments.id];
    response.writeHead(status, headers).end(body);
  }).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const { shell, log } = await shellWith({
    policy: { webhook: { url: `http://127.0.0.1:${server.address().port}/` } },
  });
  const { stdout, stderr } = await shell.run("for i in {0..4}; do put --id $i; echo $?; done | xargs");
  assert.deepEqual([stdout, log], ["canned 0 126 126 126 126\n", []]);
  assert.match(stderr, /not a tool\.called\.response.*not a tool\.called\.response.*: x{199}\n.*gave no answer/s);
  assert.doesNotMatch(stderr, /hunter2/);
});

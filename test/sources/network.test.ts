import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { createShell } from "../../src/index.js";
import { hostVariables } from "../../src/tools/sources/environment.js";
import { answerMcp, bodyOf, call, faulty, listen, names, open, reply, until } from "./support.js";

async function remote(t, handle, settings = {}) {
  const url = await listen(t, async (request, response) => {
    const message = JSON.parse((await bodyOf(request)) || "{}");
    handle(message, request, response, (headers) => answerMcp(response, message, headers));
  });
  return { url, cacheDuration: 0, ...settings };
}

test("a load balancer's cookies go back on their own connection, and on a shared one to their own caller", async (t) => {
  let connections = 0;
  const seen = [];
  const handle = ({ method, params }, { headers }, _, answer) => {
    if (method === "initialize") return answer({ "set-cookie": [`lb=${++connections}; Path=/`, "old=1; Max-Age=0"] });
    if (method !== "tools/call") return answer();
    seen.push(headers.cookie + (headers["x-mcpsh-caller"] ?? ""));
    answer({ "set-cookie": `who=${params.arguments.who}` });
  };
  const server = await remote(t, handle, { shared: true, headers: { Cookie: "own=1" } });
  const [first, second] = [await open(t, server), await open(t, server)];
  for (const [source, who] of [
    [first, "ana"],
    [first, "bo"],
    [first, "ana"],
    [second, "ana"],
  ]) {
    await call(source, "t", { subject: who }, { who });
  }
  assert.deepEqual(seen, ["own=1; lb=1", "own=1; lb=1", "own=1; lb=1; who=ana", "own=1; lb=2"]);
});

test("a 429 is waited out if the deadline allows, and else says how long", async (t) => {
  const waits = { initialize: ["0"], "tools/call": ["0.2", new Date(0).toUTCString(), undefined, "120"] };
  let calls = 0;
  const s = await remote(t, ({ method }, _, response, answer) => {
    const wait = waits[method]?.shift();
    if (wait) return reply(response, 429, {}, { "retry-after": wait });
    if (method === "tools/call") calls++;
    answer();
  });
  const shell = await createShell({ mcpServers: { s } });
  t.after(() => shell.close());
  const { stdout, stderr, exitCode } = await shell.run("mcp_s_t; mcp_s_t");
  assert.deepEqual([stdout, exitCode, calls], ["done\n", 69, 1]);
  assert.match(stderr, /HTTP 429.*\nThe tool was not called. It asks for a wait of 120 s/);
});

test("the HTTP library's own time limits end no call", async (t) => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  t.after(() => setGlobalDispatcher(usual));
  // Its timers tick twice a second.
  const server = await remote(t, ({ method }, _, __, answer) => setTimeout(answer, method === "tools/call" ? 1600 : 0));
  const direct = fetch(server.url, { method: "POST", body: '{"id":1,"method":"tools/call"}' });
  const refused = assert.rejects(direct, ({ cause }) => cause.code === "UND_ERR_HEADERS_TIMEOUT");
  assert.equal(await call(await open(t, server), "t"), "done");
  await refused;
});

test("a dropped subscription is opened again, and what changed meanwhile is found", async (t) => {
  const tools = [{ name: "a", inputSchema: { type: "object" } }];
  const handler = createMcpHandler(() => {
    const server = new Server({ name: "s", version: "1" }, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    return server;
  });
  const streams = [];
  const url = await listen(t, (request, response) => {
    if (request.headers["mcp-method"] === "subscriptions/listen") streams.push(response);
    toNodeHandler(handler)(request, response);
  });
  const source = await open(t, { url, cacheDuration: 0 });
  streams[0].destroy();
  tools.push({ ...tools[0], name: "b" });
  await until(() => names(source).includes("b"));
  tools.push({ ...tools[0], name: "c" });
  handler.notify.toolsChanged();
  await until(() => names(source).includes("c"));
});

test("protocol chooses the era of a server that knows both, and says when it cannot", async (t) => {
  const modern = (legacy) => [fileURLToPath(new URL("fixtures/modern.mjs", import.meta.url)), legacy];
  const spoken = async (protocol, args) => {
    const { status, diagnosis } = await open(t, { ...faulty().server, protocol, ...(args && { args }) });
    return diagnosis.protocol ?? status.cause;
  };
  const outcomes = await Promise.all([
    spoken("2025-06-18", modern("serve")),
    spoken("2026-07-28", modern("serve")),
    spoken("2025-11-25", modern("reject")),
    spoken("2026-07-28"),
  ]);
  const refusals = ["2025-11-25", "2026-07-28"].map((version) => `it does not speak protocol ${version}`);
  assert.deepEqual(outcomes, ["2025-06-18", "2026-07-28", ...refusals]);
});

test("an idle server is stopped, never during a call, and the next caller is told", async (t) => {
  const { server, logged } = faulty("", { idleTimeoutMs: 50 });
  const source = await open(t, server);
  const notices = [];
  const options = { onNotice: (notice) => notices.push(notice) };
  await until(() => source.status.state === "idle");
  const onQuestion = () => new Promise((resolve) => setTimeout(resolve, 200, { action: "decline" }));
  assert.equal(await call(source, "ask", { ...options, onQuestion }), '{"action":"decline"}');
  assert.deepEqual([await call(source, "count", options), notices], ["1", []]);
  await until(() => source.status.state === "idle");
  assert.equal(await call(source, "count", options), "1");
  assert.deepEqual(notices, ["s was reconnected because it was idle. Its earlier state is lost."]);
  assert.throws(() => process.kill(Number(logged("start")[1]), 0), { code: "ESRCH" });
});

test("a server gets the variables that open a browser or find Java, and no secret", (t) => {
  const given = ["DISPLAY", "XDG_RUNTIME_DIR", "JAVA_HOME", "LC_TIME", "LC_API_TOKEN", "GITHUB_TOKEN", "DATABASE_URL"];
  const { env } = process;
  process.env = Object.fromEntries(given.map((name) => [name, "x"]));
  t.after(() => Object.assign(process, { env }));
  assert.deepEqual(Object.keys(hostVariables()), given.slice(0, 4));
});

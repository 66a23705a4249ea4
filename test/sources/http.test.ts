import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { createMcpHandler, inputRequired, Server } from "@modelcontextprotocol/server";
import { collectGarbage } from "../../src/bash/runtime/memory-gauge.js";
import { userPaths } from "../../src/tools/sources/paths.js";
import { transportFetch } from "../../src/tools/sources/transport-fetch.js";
import { answerMcp, bodyOf, call, listen, names, open, reply, scratch, secret, until } from "./support.js";

test("protocol 2026-07-28: header parameters, questions and list changes", async (t) => {
  const inputSchema = { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } };
  const tools = [{ name: "t", inputSchema }];
  const handler = createMcpHandler(() => {
    const server = new Server({ name: "s", version: "1" }, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", (_, { mcpReq }) => {
      if (mcpReq.inputResponses) return { content: [{ type: "text", text: mcpReq.inputResponses.q.action }] };
      const params = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
      return inputRequired({ inputRequests: { q: { method: "elicitation/create", params } } });
    });
    return server;
  });
  const regions = new Set();
  const url = await listen(t, (request, response) => {
    regions.add(request.headers["mcp-param-region"]);
    toNodeHandler(handler)(request, response);
  });
  const source = await open(t, { url });
  assert.equal(source.diagnosis.protocol, "2026-07-28");
  assert.equal(await call(source, "t", { onQuestion: async () => ({ action: "accept" }) }, { region: "é" }), "accept");
  assert.ok(regions.has("=?base64?w6k=?="));
  tools.push({ name: "u", inputSchema });
  handler.notify.toolsChanged();
  await until(() => names(source).includes("u"));
});

test("the older SSE transport is found without being named", async (t) => {
  let transport: SSEServerTransport;
  const url = await listen(t, (request, response) => {
    if (request.url.startsWith("/messages")) return transport.handlePostMessage(request, response);
    if (request.method !== "GET") return reply(response, 405);
    const server = new McpServer({ name: "s", version: "1" });
    server.tool("t", () => ({ content: [{ type: "text", text: "done" }] }));
    transport = new SSEServerTransport("/messages", response);
    return server.connect(transport);
  });
  const source = await open(t, { url });
  assert.equal(await call(source, "t"), "done");
  await transport.close();
  await until(() => source.status.state === "idle");
  assert.equal(await call(source, "t"), "done");
});

test("an expired session is renewed, and a call that may have run is not repeated", async (t) => {
  let session = "1";
  let fault: ((response) => void) | undefined;
  let calls = 0;
  const url = await listen(t, async (request, response) => {
    const message = JSON.parse((await bodyOf(request)) || "{}");
    if (message.method === "server/discover") return reply(response, 500);
    if (message.method !== "initialize" && request.headers["mcp-session-id"] !== session) return reply(response, 404);
    if (message.method === "tools/call" && ++calls && fault) return fault(response);
    answerMcp(response, message, { "mcp-session-id": session });
  });
  const source = await open(t, { url });
  const notices = [];
  session = "2";
  const options = { onNotice: (notice) => notices.push(notice) };
  assert.deepEqual(await Promise.all([call(source, "t", options), call(source, "t", options)]), ["done", "done"]);
  assert.match(notices.join(), /session expired/);
  for (fault of [
    (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(),
    (response) => response.destroy(),
    (response) => reply(response, 502),
  ]) {
    await assert.rejects(call(source, "t"), { sent: true });
  }
  assert.equal(calls, 5);
});

test("a server that resets or forbids the probe gets the older handshake", async (t) => {
  for (const refuse of [(response) => response.destroy(), (response) => reply(response, 403)]) {
    const url = await listen(t, async (request, response) => {
      const message = JSON.parse((await bodyOf(request)) || "{}");
      return message.method === "server/discover" ? refuse(response) : answerMcp(response, message);
    });
    assert.equal(await call(await open(t, { url, cacheDuration: 0 }), "t"), "done");
  }
});

test("headersHelper supplies headers, and its failure quotes nothing", async (t) => {
  const url = await listen(t, async (request, response) => {
    if (request.headers["x-key"] !== "s") return reply(response, 403);
    answerMcp(response, JSON.parse((await bodyOf(request)) || "{}"));
  });
  const headersHelper = `node -p "JSON.stringify({ 'X-Key': process.env.CLAUDE_CODE_MCP_SERVER_NAME })"`;
  assert.equal(await call(await open(t, { url, headersHelper, headers: { "X-Key": "old" } }), "t"), "done");
  assert.equal((await open(t, { url, headersHelper: `echo ${secret}` })).status.cause, "its headersHelper failed");
});

test("credentials follow no redirect to another origin, and reach no message", async (t) => {
  let visits = 0;
  const other = await listen(t, (_, response) => reply(response, 500, { visit: ++visits }));
  const url = await listen(t, (_, response) => reply(response, 307, { secret }, { location: `${other}/${secret}` }));
  const { status } = await open(t, { url: `${url}/?key=${secret}`, headers: { "X-Key": secret } });
  assert.deepEqual([status.cause, visits], ["the server redirects elsewhere (HTTP 307)", 0]);
});

test("OAuth: state is checked, tokens are private, and two holders or processes refresh once", async (t) => {
  let issued = 0;
  let valid = "none";
  let isSlow = () => false;
  let refusals = 0;
  const url = await listen(t, async (request, response) => {
    const body = await bodyOf(request);
    if (request.url.startsWith("/.well-known")) return reply(response, 404);
    if (request.url === "/register") return reply(response, 201, { ...JSON.parse(body), client_id: "c" });
    if (request.url === "/token") {
      await until(() => !isSlow());
      const form = new URLSearchParams(body);
      const isGood = form.get("code") === "good" || form.get("refresh_token") === `refresh-${issued}`;
      if (!isGood || request.headers["x-key"]) return reply(response, 400, { error: "invalid_grant" });
      valid = `access-${++issued}`;
      return reply(response, 200, { access_token: valid, refresh_token: `refresh-${issued}`, token_type: "Bearer" });
    }
    if (request.headers.authorization !== `Bearer ${valid}`) return reply(response, 401, { refusal: ++refusals });
    answerMcp(response, JSON.parse(body || "{}"));
  });
  const server = { url: `${url}/mcp`, headers: { "X-Key": secret }, cacheDuration: 0 };
  const early = await open(t, server);
  assert.match(early.status.fix, /mcpsh login s$/);

  const config = join(scratch(), "config.json");
  writeFileSync(config, JSON.stringify({ mcpServers: { s: server } }));
  // Without a PATH, no browser can be started.
  const options = { env: { MCPSH_HOME: process.env.MCPSH_HOME, PATH: scratch() }, timeout: 30_000 };
  const mcpsh = (...args) =>
    promisify(execFile)(process.execPath, ["dist/cli/main.js", ...args, "--config", config], options);

  const login = mcpsh("login", "s");
  const { searchParams } = new URL(/http\S+/.exec(await once(login.child.stdout, "data"))[0]);
  const callback = searchParams.get("redirect_uri");
  assert.equal((await fetch(`${callback}?code=bad&state=other`)).status, 400);
  await fetch(`${callback}?code=good&state=${searchParams.get("state")}`);
  assert.match((await login).stdout, /Signed in to s/);
  const { tokens } = userPaths();
  assert.deepEqual(
    readdirSync(tokens).map((name) => statSync(join(tokens, name)).mode & 0o077),
    [0],
  );
  await early.listed();
  await until(() => early.status.state === "ready");

  const late = await open(t, server);
  valid = "expired";
  assert.deepEqual(await Promise.all([call(early, "t"), call(late, "t")]), ["done", "done"]);
  assert.equal(issued, 2);

  // The first refresh is held back until the second process has been refused too.
  [valid, refusals, isSlow] = ["expired", 0, () => refusals < 2];
  const outputs = (await Promise.all([mcpsh("-c", "mcp_s_t"), mcpsh("-c", "mcp_s_t")])).map(({ stdout }) => stdout);
  assert.deepEqual([outputs, issued], [["done\n", "done\n"], 3]);
  assert.equal(await call(late, "t"), "done");

  [valid, issued] = ["revoked", 9];
  await assert.rejects(call(late, "t"), { sent: false, fix: /mcpsh login/ });
});

test("a connection's requests do not crowd its signal, and it still aborts them", async (t) => {
  const signals = [];
  t.mock.method(globalThis, "fetch", async (_, { signal }) => {
    signals.push(signal);
    return new Response(null, { status: 202 });
  });
  const fetch = transportFetch({ deliver() {} });
  const connection = new AbortController();
  for (let count = 0; count < 2500; count++) await fetch("http://127.0.0.1/", { signal: connection.signal });
  const mostUses = Math.max(...[...new Set(signals)].map((signal) => signals.filter((each) => each === signal).length));
  assert.ok(mostUses <= 1500, `${mostUses}`);
  connection.abort();
  assert.ok(signals.every(({ aborted }) => aborted));
});

test("a connection's signal forgets the requests that have ended, and still cancels one that has not", async (t) => {
  const realFetch = globalThis.fetch;
  // A mock would hold on to each request's signal.
  globalThis.fetch = async () => new Response(null, { status: 202 });
  t.after(() => (globalThis.fetch = realFetch));
  const fetch = transportFetch({ deliver() {} });
  const connection = new AbortController();
  const joined = () => AbortSignal.any([connection.signal, new AbortController().signal]);
  const lasting = joined();
  for (let count = 1; count <= 1000; count++) {
    await fetch("http://127.0.0.1/", { signal: joined() });
    if (count === 990) await until(async () => (await setImmediate()) ?? collectGarbage());
  }
  const links = Object.getOwnPropertySymbols(connection.signal).find((key) => key.description === "kDependantSignals");
  assert.ok((connection.signal[links]?.size ?? 0) < 100, "the links of ended requests are kept");
  connection.abort();
  assert.ok(lasting.aborted);
});

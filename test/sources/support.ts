import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { McpSource } from "../../src/tools/sources/mcp-source.js";

export const secret = "sk-live-0123456789abcdef";

export const scratch = () => mkdtempSync(join(process.env.MCPSH_HOME, "case-"));

/** The config of a stdio server with these faults, and what it has logged. */
export function faulty(faults = "", settings = {}) {
  const folder = scratch();
  const env = { FAULTS: faults, LOG: join(folder, "log"), TOOLS: join(folder, "tools.json"), API_KEY: secret };
  const args = [fileURLToPath(new URL("fixtures/server.mjs", import.meta.url))];
  const logged = (word) => {
    const lines = existsSync(env.LOG) ? readFileSync(env.LOG, "utf8").split("\n") : [];
    return lines.filter((line) => line.startsWith(word)).map((line) => line.slice(word.length + 1));
  };
  return { server: { command: process.execPath, args, env, ...settings }, logged };
}

export async function open(t, server, settings) {
  const source = new McpSource("s", server, settings);
  t.after(() => source.close());
  await source.listed();
  return source;
}

export async function call(source, name, options = {}, args = {}) {
  const tool = source.tools.find((tool) => tool.name === name);
  const result = await source.call(tool, args, { signal: new AbortController().signal, ...options });
  return result.content[0].text;
}

export const names = (source) => source.tools.map(({ name }) => name);

export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 500) throw new Error(`never true: ${condition}`);
    await sleep(20);
  }
}

export async function listen(t, handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export async function bodyOf(request) {
  return Buffer.concat(await request.toArray()).toString();
}

export function reply(response, status, body = {}, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** Answers as a server of the older protocol with the one tool `t`. */
export function answerMcp(response, { id, method }, headers = {}) {
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [{ name: "t", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "done" }] },
  }[method];
  if (result) reply(response, 200, { jsonrpc: "2.0", id, result }, headers);
  else reply(response, method ? (id === undefined ? 202 : 400) : 405);
}

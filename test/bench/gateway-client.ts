// Starts the built gateway, and calls it as many clients would.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { spawnServer } from "../gateway/clients.js";
import { newFolder } from "../storage/stores.js";

/** By token, so that each caller has connections of its own. */
const agents = new Map<string, Agent>();
const children = [];
process.on("exit", () => children.map((child) => child.kill("SIGKILL")));

export async function start(args: string[]) {
  const server = await spawnServer(args, { ...process.env, MCPSH_HOME: newFolder() });
  children.push(server.child);
  return server;
}

export function stopAll() {
  for (const child of children) child.kill("SIGKILL");
  for (const agent of agents.values()) agent.destroy();
}

/** Caller N has the token `tokenN`. */
export function startGateway(callerCount: number, config: object) {
  const file = join(newFolder(), "config.json");
  const tokens = Array.from({ length: callerCount }, (_, n) => ({ token: `token${n}`, subject: `caller${n}` }));
  writeFileSync(file, JSON.stringify({ auth: { tokens }, ...config }));
  return start(["dist/cli/main.js", "serve", "--http", "0", "--config", file]);
}

/** Plain HTTP, since an SDK client would take more of the machine than the server does. */
async function send(url: string, headers: { authorization: string }, body?: object) {
  const agent = agents.get(headers.authorization) ?? new Agent({ keepAlive: true });
  agents.set(headers.authorization, agent);
  const common = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const sent = request(url, { agent, method: body ? "POST" : "GET", headers: { ...common, ...headers } });
  const [response] = await once(sent.end(body && JSON.stringify({ jsonrpc: "2.0", id: 1, ...body })), "response");
  if (response.statusCode !== 200) throw new Error(await readText(response));
  return response;
}

/** Gives the function that runs a script in a new session. An older client keeps its stream open too. */
export async function open(url: string, era: string, caller: number, name = "shell") {
  const headers = { authorization: `Bearer token${caller}` };
  let _meta: object;
  if (era === "legacy") {
    const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
    const id = (await send(url, headers, { method: "initialize", params })).resume().headers["mcp-session-id"];
    if (id) (await send(url, Object.assign(headers, { "mcp-session-id": id }))).on("error", () => {}).socket.unref();
  } else {
    Object.assign(headers, { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": name });
    _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {},
      "mcpsh/conversation": crypto.randomUUID(),
    };
  }
  return async (command: string, expected = "ok\\n") => {
    const params = { name, arguments: { command }, _meta };
    const answer = await readText(await send(url, headers, { method: "tools/call", params }));
    if (!answer.includes(expected)) throw new Error(`${command}: ${answer}`);
    return answer;
  };
}

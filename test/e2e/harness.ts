import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioClientTransportV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import {
  ElicitRequestSchema,
  ListRootsRequestSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const cli = pathOf("../../dist/cli/main.js");

const root = realpathSync(mkdtempSync(join(tmpdir(), "mcpsh-e2e-")));
after(() => rmSync(root, { recursive: true, force: true }));

/** A folder with a config in it, and the environment that keeps mcpsh inside that folder. */
export function project(configOf: (folder: string) => object = () => ({})) {
  const folder = mkdtempSync(join(root, "project-"));
  const config = join(folder, "mcpsh.json");
  writeFileSync(config, JSON.stringify(configOf(folder)));
  const logFile = join(folder, "log");
  const log = () => (existsSync(logFile) ? readFileSync(logFile, "utf8").trim().split("\n") : []);
  return { folder, config, log, env: { PATH: process.env.PATH, MCPSH_HOME: folder } };
}

export const fixture = (folder) => ({
  command: process.execPath,
  args: [pathOf("fixtures/server.mjs"), join(folder, "log")],
});

export const official = (name, ...args) => ({
  command: process.execPath,
  args: [pathOf(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});

export async function until(condition: () => unknown) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 1000) throw new Error(`never true: ${condition}`);
    await sleep(20);
  }
}

const info = { name: "test", version: "1" };
const launch = ({ config, env }) => ({ command: process.execPath, args: [cli, "serve", "--config", config], env });
const capabilitiesFor = (onElicit, onRoots) => ({
  ...(onElicit && { elicitation: {} }),
  ...(onRoots && { roots: { listChanged: true } }),
});

export type Connected = ReturnType<typeof wrap>;

function wrap(client, call) {
  const shell = async (command, options?) => {
    const result = await call({ name: "shell", arguments: { command } }, options);
    return { ...result, text: result.content[0].text };
  };
  return { client, call, shell };
}

/** Each SDK line's client, connected to `mcpsh serve`. */
export const clients = {
  async v1(place, { onElicit, onListChanged, onRoots }: Record<string, (params?) => unknown> = {}) {
    const client = new ClientV1(info, { capabilities: capabilitiesFor(onElicit, onRoots) });
    if (onElicit) client.setRequestHandler(ElicitRequestSchema, ({ params }) => onElicit(params));
    if (onRoots) client.setRequestHandler(ListRootsRequestSchema, onRoots);
    if (onListChanged) client.setNotificationHandler(ToolListChangedNotificationSchema, onListChanged);
    await client.connect(new StdioClientTransportV1(launch(place)));
    return wrap(client, (params, options?) => client.callTool(params, undefined, options));
  },
  async v2(place, { onElicit, onListChanged, onRoots }: Record<string, (params?) => unknown> = {}) {
    const client = new Client(info, {
      capabilities: capabilitiesFor(onElicit, onRoots),
      versionNegotiation: { mode: { pin: "2026-07-28" } },
      listChanged: onListChanged && { tools: { onChanged: onListChanged, debounceMs: 0 } },
    });
    if (onElicit) client.setRequestHandler("elicitation/create", ({ params }) => onElicit(params));
    if (onRoots) client.setRequestHandler("roots/list", onRoots);
    // The stock transport would start the server a second time, for its probe.
    await client.connect(new (class extends StdioClientTransport {})(launch(place)));
    return wrap(client, (params, options?) => client.callTool(params, options));
  },
};

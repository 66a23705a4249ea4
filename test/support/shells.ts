import { after } from "node:test";
import { InMemoryTransport, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createShell, type Shell, type ShellOptions } from "../../src/index.js";

const opened: Shell[] = [];
after(() => Promise.all(opened.map((shell) => shell.close())));

/** A shell that is closed after the file's tests, and that keeps its warnings. */
export async function openShell(options: ShellOptions = {}) {
  const warnings: string[] = [];
  const shell = await createShell({ onWarning: (message) => warnings.push(message), ...options });
  opened.push(shell);
  return Object.assign(shell, { warnings });
}

export const reads = { readOnlyHint: true };
export const adds = { destructiveHint: false };

/**
 * A real MCP server in this process, as an entry of `mcpServers`. `tools` gives each tool's annotations.
 * A tool answers with its name, and `log` gets that name when it is called.
 */
export function upstream(
  tools: Record<string, object | undefined>,
  { log = [] as string[], label = "", ...settings } = {},
) {
  const { resources = {}, meta = {}, instructions, skills, ...entry } = settings as Record<string, never>;
  const build = () => {
    const server = new Server(
      { name: "upstream", version: "1" },
      { capabilities: { tools: {}, resources: {} }, instructions },
    );
    server.setRequestHandler("tools/list", () => ({
      tools: Object.entries(tools).map(([name, annotations]) => ({
        name,
        description: `Does ${name}. More words follow.`,
        inputSchema: { type: "object", properties: { id: { type: "string" } } },
        annotations,
        _meta: meta[name],
      })),
    }));
    server.setRequestHandler("tools/call", ({ params }) => {
      log.push(label + params.name);
      return { content: [{ type: "text", text: label + params.name }] };
    });
    server.setRequestHandler("resources/list", () => ({
      resources: Object.keys(resources).map((uri) => ({ uri, name: uri, description: "From the server" })),
    }));
    server.setRequestHandler("resources/read", ({ params: { uri } }) => ({
      contents: [{ uri, text: resources[uri] }],
    }));
    if (skills) server.fallbackRequestHandler = async ({ method }) => (method === "skills/list" ? { skills } : {});
    return server;
  };
  const transport = () => {
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    serveStdio(build, { transport: theirs });
    return ours;
  };
  return { ...entry, transport };
}

/** A server that never answers. */
export const silent = { transport: () => InMemoryTransport.createLinkedPair()[0] };

/** A function tool that never ends. `signals` gets the signal of each call. */
export const hanging = (name: string, signals: AbortSignal[] = []) => ({
  name,
  execute: (_: unknown, { signal }: { signal: AbortSignal }) => new Promise(() => signals.push(signal)),
});

export const textOf = (result) => result.content.map((block) => block.text ?? "").join("\n");
export const namesOf = (definitions) => definitions.map(({ name }) => name);

import { setTimeout as sleep } from "node:timers/promises";
import { InMemoryTransport, Server } from "@modelcontextprotocol/server";
import { createShell } from "../../src/index.js";

const text = { type: "string" };
const schema = (properties) => ({ type: "object", properties, additionalProperties: false });
const tools = [
  { name: "get", inputSchema: schema({ id: text, ms: { type: "number" } }), annotations: { readOnlyHint: true } },
  { name: "write", inputSchema: schema({ id: text, body: text, ms: { type: "number" } }) },
];

/** A shell on an MCP server that logs its calls. A call fails if its id starts with `bad`. */
export async function shellOnStore(options = {}) {
  const log = [];
  const server = new Server({ name: "store", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args } }) => {
    const isError = String(args.id).startsWith("bad");
    log.push({ tool: name, arguments: args, outcome: isError ? "error" : "ok" });
    if (args.ms) await sleep(args.ms, undefined, { ref: false });
    const answer = name === "get" ? `doc-${args.id}` : JSON.stringify({ id: args.id });
    return { content: [{ type: "text", text: isError ? "rate limit" : answer }], isError };
  });
  const transport = async () => {
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await server.connect(theirs);
    return ours;
  };
  const shell = await createShell({ mcpServers: { store: { transport, prefixTools: false } }, ...options });
  return {
    close: () => shell.close(),
    session: () => shell.session(),
    async run(script, session = shell.session()) {
      log.length = 0;
      const result = await session.run(script);
      const writes = log
        .filter(({ tool }) => tool === "write")
        .map(({ arguments: { id, body } }) => `${id}=${body ?? ""}`);
      return { ...result, writes, log: [...log] };
    },
  };
}

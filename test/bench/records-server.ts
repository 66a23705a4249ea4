// An SDK server whose tool `records` gives about `mb` megabytes of JSON, and whose `ping` gives next to nothing.
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";

const inputSchema = { type: "object", properties: { mb: { type: "number" } } } as const;
const texts = new Map<number, string>();

function records(mb: number): string {
  const record = (_: unknown, id: number) => ({ id, title: `Ticket number ${id} needs a look`, open: id % 3 === 0 });
  if (!texts.has(mb)) texts.set(mb, JSON.stringify(Array.from({ length: mb * 14_500 }, record)));
  return texts.get(mb);
}

const handler = toNodeHandler(
  createMcpHandler(() => {
    const server = new Server({ name: "records", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({
      tools: ["records", "ping"].map((name) => ({ name, inputSchema })),
    }));
    server.setRequestHandler("tools/call", ({ params }) => ({
      content: [{ type: "text", text: params.name === "ping" ? '{"ok":"ok"}' : records(Number(params.arguments.mb)) }],
    }));
    return server;
  }),
);
const server = createServer(handler).listen(0, "127.0.0.1", () => {
  console.error(JSON.stringify({ event: "listening", url: `http://127.0.0.1:${server.address().port}/mcp` }));
});

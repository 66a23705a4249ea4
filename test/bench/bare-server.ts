// A bare SDK server for the gateway's benchmark. /mcp has one tool that echoes, and /NAME has that catalog's tools.
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { readCatalogs, sharedFolder } from "./shared-catalogs.js";

const echo = { name: "echo", inputSchema: { type: "object", properties: { command: { type: "string" } } } };

function handlerOf(tools) {
  const build = () => {
    const server = new Server({ name: "bare", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", () => ({ content: [{ type: "text", text: "ok\n" }] }));
    return server;
  };
  return toNodeHandler(createMcpHandler(build));
}

const catalogs = [{ name: "mcp", tools: [echo] }, ...readCatalogs(sharedFolder())];
const handlers = new Map(catalogs.map(({ name, tools }) => [`/${name}`, handlerOf(tools)]));
const server = createServer((request, response) => handlers.get(request.url)(request, response));
server.listen(0, "127.0.0.1", () => {
  console.error(JSON.stringify({ event: "listening", url: `http://127.0.0.1:${server.address().port}/mcp` }));
});

// A stdio server whose log, in the folder that it is given, shows what reached it. `slow` ends once `go-ID` is there.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const folder = process.argv[2];
const log = (line) => appendFileSync(join(folder, "log"), `${line}\n`);
const tools = {
  async slow({ id }, { signal, notify, _meta }) {
    log(`slow ${id}`);
    await notify({
      method: "notifications/progress",
      params: { progressToken: _meta.progressToken, progress: 1, total: 2, message: "halfway" },
    });
    while (!existsSync(join(folder, `go-${id}`)) && !signal.aborted) await sleep(10);
    if (signal.aborted) log(`cancelled ${id}`);
    return `result ${id}`;
  },
  write({ id }) {
    log(`write ${id}`);
    return String(id);
  },
  async ask({ id }, { send }) {
    const requestedSchema = { type: "object", properties: { colour: { type: "string" } } };
    const { content } = await send({ method: "elicitation/create", params: { message: id, requestedSchema } });
    log(`ask ${id}`);
    return `chose ${content?.colour}`;
  },
  guarded: (args) => tools.write(args),
};
const inputSchema = { type: "object", properties: { id: { type: "string" } } };
const server = new Server({ name: "work", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler("tools/list", () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema })) }));
server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => ({
  content: [{ type: "text", text: await tools[params.name](params.arguments, mcpReq) }],
}));
await server.connect(new StdioServerTransport());
// The SDK's parser would round such an id.
process.stdin.on("data", (data) => /"id":"?\d{16}"?/.exec(data)?.map((field) => log(`long ${field}`)));
process.stdin.on("end", () => process.exit());

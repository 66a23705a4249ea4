// A server that tells which process it is, and counts its calls.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

let count = 0;
const string = { type: "string" };
const tools = {
  who: [{}, () => ({ pid: process.pid, cwd: process.cwd(), token: process.env.TOKEN, args: process.argv.slice(2) })],
  bump: [{}, () => ++count],
  drop: [{}, () => "dropped"],
  echo: [{ text: string, outputFile: string, state: { enum: ["open", "on hold", "a:b"] } }, (args) => args],
  hang: [{}, () => new Promise(() => appendFileSync("log", "hang\n"))],
};
const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "probe", version: "1" },
  }),
  "tools/list": () => ({
    tools: Object.entries(tools).map(([name, [properties]]) => ({ name, inputSchema: { type: "object", properties } })),
  }),
  "tools/call": async ({ name, arguments: args }) => ({
    content: [{ type: "text", text: JSON.stringify(await tools[name][1](args)) }],
  }),
};

if (process.env.STARTS) appendFileSync(process.env.STARTS, "start\n");
// It outlives the end of its input, as a careless server does.
setInterval(() => {}, 1000);
createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "notifications/cancelled") appendFileSync("log", "cancelled\n");
  if (id === undefined) return;
  const answer = methods[method]
    ? { result: await methods[method](params) }
    : { error: { code: -32601, message: "unknown" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});

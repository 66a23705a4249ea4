// Prints the wall and CPU milliseconds of a fresh process's first 2,000 tool calls, made by "shell" or "bare".
const server = { command: process.execPath, args: [process.argv[3]] };

async function throughShell() {
  const { createShell } = await import("mcpsh");
  const shell = await createShell({ mcpServers: { s: { ...server, cacheDuration: 0 } } });
  await shell.run("help s");
  return { call: (message) => shell.run(`mcp_s_echo --message ${message}`), close: () => shell.close() };
}

async function bare() {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ ...server, stderr: "ignore" }));
  await client.listTools();
  return { call: (message) => client.callTool({ name: "echo", arguments: { message } }), close: () => client.close() };
}

const { call, close } = await (process.argv[2] === "shell" ? throughShell() : bare());
const [began, cpu] = [performance.now(), process.cpuUsage()];
let last: unknown;
for (let count = 0; count < 2000; count++) last = await call(`hi${count}`);
const { user, system } = process.cpuUsage(cpu);
console.log(JSON.stringify([performance.now() - began, (user + system) / 1000]));
if (!JSON.stringify(last).includes("Echo: hi1999")) throw new Error("the call failed");
await close();

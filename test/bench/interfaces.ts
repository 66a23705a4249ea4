// The same scripts through each way in. The command line's figure includes starting Node and reading the input.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createShell } from "mcpsh";
import { spawnServer } from "../gateway/clients.js";
import { newFolder } from "../storage/stores.js";
import { printTable } from "./shared-catalogs.js";
import { race, shown } from "./timing.js";
import { inputFiles, workloads } from "./workloads.js";

const cli = "dist/cli/main.js";
const env = { MCPSH_HOME: newFolder() };
const files = inputFiles();
const pieceLength = 1_000_000;

/** Connects, and sends the inputs in pieces that fit a request. */
async function over(transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const run = async (command: string) =>
    (await client.callTool({ name: "shell", arguments: { command } })).content[0].text;
  for (const [name, content] of Object.entries(files)) {
    for (let at = 0; at < content.length; at += pieceLength) {
      await run(`printf %s '${content.slice(at, at + pieceLength)}' >> ${name}`);
    }
  }
  return { run, close: () => client.close() };
}

const shell = await createShell({ files });
const gateway = await spawnServer([cli, "serve", "--http", "0"], env);
const stdio = await over(new StdioClientTransport({ command: process.execPath, args: [cli, "serve"], env }));
const http = await over(new StreamableHTTPClientTransport(new URL(gateway.url)));

function commandLine(script: string) {
  const name = Object.keys(files).find((each) => script.includes(each));
  const args = [cli, "--cap", "-c", name ? `cat > ${name}; ${script}` : script];
  return execFileSync(process.execPath, args, { env, input: files[name] ?? "", encoding: "utf8" });
}

const ways = [async (script: string) => (await shell.run(script)).text, stdio.run, http.run, commandLine];
const rows = [];
for (const { name, script } of workloads) {
  const outputs = [];
  for (const run of ways) outputs.push((await run(script)).trimEnd());
  assert.equal(new Set(outputs).size, 1, name);
  const times = [];
  for (const run of ways) times.push(...(await race([() => run(script)], 250)));
  rows.push([name, ...times.map(shown)]);
}
printTable(["Workload", "Library, ms", "stdio, ms", "HTTP, ms", "Command line, ms"], rows);
await Promise.all([shell.close(), stdio.close(), http.close()]);
gateway.child.kill();

// The same scripts through each way in. The last two include starting Node, and the last also reading the input.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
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
const everything = resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
const mcpServers = { e: { command: process.execPath, args: [everything] } };
writeFileSync(join(env.MCPSH_HOME, "config.json"), JSON.stringify({ mcpServers }));

const features = [
  { name: "a tool call, piped to jq", script: "get_structured_content --location Chicago | jq .humidity" },
  { name: "search", script: "search add two numbers" },
  { name: "a help page", script: "mcp_e_get-sum --help" },
  { name: "sqlite3, 8 KB", script: `sqlite3 :memory: "select count(*) from json_each(readfile('small.json'))"` },
  { name: "yq, 8 KB", script: "yq -P '.[0]' small.json" },
  { name: "gzip and zcat, 3 MB", script: "gzip -c app.log | zcat | wc -l" },
];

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

const shell = await createShell({ files, mcpServers });
const gateway = await spawnServer([cli, "serve", "--http", "0"], env);
const stdio = await over(new StdioClientTransport({ command: process.execPath, args: [cli, "serve"], env }));
const http = await over(new StreamableHTTPClientTransport(new URL(gateway.url)));

const mcpsh = (args: string[], input = "") =>
  execFileSync(process.execPath, [cli, ...args], { env, input, encoding: "utf8" });

function commandLine(script: string) {
  const name = Object.keys(files).find((each) => script.includes(each));
  return mcpsh(["--cap", "-c", name ? `cat > ${name}; ${script}` : script], files[name]);
}

const resident = (script: string, input = "") => mcpsh(["--session", "bench", "--cap", "-c", script], input);
for (const [name, content] of Object.entries(files)) resident(`cat > ${name}`, content);

const ways = [async (script: string) => (await shell.run(script)).text, stdio.run, http.run, resident, commandLine];
const rows = [];
for (const { name, script } of [...workloads, ...features]) {
  const outputs = [];
  for (const run of ways) outputs.push((await run(script)).trimEnd());
  assert.equal(new Set(outputs).size, 1, name);
  const times = [];
  for (const run of ways) times.push(...(await race([() => run(script)], 250)));
  rows.push([name, ...times.map(shown)]);
}
printTable(["Workload", "Library, ms", "stdio, ms", "HTTP, ms", "Resident session, ms", "Command line, ms"], rows);
await Promise.all([shell.close(), stdio.close(), http.close()]);
gateway.child.kill();
mcpsh(["sessions", "stop", "bench"]);

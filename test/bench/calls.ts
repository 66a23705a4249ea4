// What the shell adds to a tool call, and how long the command line takes to start.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createShell } from "mcpsh";
import { printTable, quantile } from "./shared-catalogs.js";
import { race, shown } from "./timing.js";

const home = mkdtempSync(join(tmpdir(), "mcpsh-bench-"));
process.env.MCPSH_HOME = home;
// Loading certificates slows `node -e 0`, which would flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;
const cli = resolve("dist/cli/main.js");
const server = {
  command: process.execPath,
  args: [resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js")],
};
const rows: string[][] = [];
const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" });

async function compare(name: string, reference: string, ours: () => unknown, theirs: () => unknown) {
  const [time, referenceTime] = await race([ours, theirs], 1500);
  rows.push([name, shown(time), reference, shown(referenceTime), shown(time / referenceTime)]);
}

async function connect(args: string[]) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: { MCPSH_HOME: home }, stderr: "ignore" }),
  );
  await client.listTools();
  return client;
}

function configWith(count: number) {
  const entries = Array.from({ length: count }, (_, index) => [`s${index}`, { ...server, env: { COPY: `${index}` } }]);
  const path = join(home, `${count}.json`);
  writeFileSync(path, JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
  return path;
}

const bare = await connect(server.args);
const bareCall = () => bare.callTool({ name: "echo", arguments: { message: "hi" } });
const hundredCalls = async () => {
  for (let count = 0; count < 100; count++) await bareCall();
};
const one = "mcp_s0_echo --message hi";
const hundred = `for i in {1..100}; do ${one}; done`;

const shell = await createShell({ mcpServers: { s0: server } });
assert.equal((await shell.run(hundred)).stdout, "Echo: hi\n".repeat(100));
// By count, since on a busy machine a fixed time would leave the code cold.
for (let count = 0; count < 4000; count++) await Promise.all([shell.run(one), bareCall()]);
await compare("One tool call through `run`", "one bare SDK call", () => shell.run(one), bareCall);
await compare("100 tool calls in one script", "100 bare calls", () => shell.run(hundred), hundredCalls);
await shell.close();

const firstCalls = (way: string): number[] =>
  JSON.parse(node("--import", "tsx", "test/bench/first-calls.ts", way, ...server.args));
const pairs = Array.from({ length: 11 }, () => [firstCalls("shell"), firstCalls("bare")]);
for (const [index, name] of ["A process's first 2,000 calls", "The same, in CPU time of the caller"].entries()) {
  const [time, reference] = [0, 1].map((side) =>
    quantile(
      pairs.map((pair) => pair[side][index]),
      0.5,
    ),
  );
  rows.push([name, shown(time), "2,000 bare calls", shown(reference), shown(time / reference)]);
}

const served = await connect([cli, "serve", "--config", configWith(1)]);
const callShell = (command: string) => served.callTool({ name: "shell", arguments: { command } });
assert.deepEqual((await callShell(one)).content, [{ type: "text", text: "Echo: hi\n" }]);
await compare("`echo hi` through `mcpsh serve`", "one bare SDK call", () => callShell("echo hi"), bareCall);
await compare("One tool call through `mcpsh serve` (two hops)", "one bare SDK call", () => callShell(one), bareCall);
await compare("100 tool calls through `mcpsh serve`", "100 bare calls", () => callShell(hundred), hundredCalls);
await Promise.all([served.close(), bare.close()]);

const twenty = configWith(20);
assert.match(node(cli, "--config", twenty, "-c", "help"), /s19/);
for (const [name, ...args] of [
  ["`mcpsh -c 'echo hi'`", "-c", "echo hi"],
  ["`mcpsh -c 'jq -n 1'`", "-c", "jq -n 1"],
  ["`mcpsh -c help`, 20 cached sources", "--config", twenty, "-c", "help"],
]) {
  await compare(
    name,
    "`node -e 0`",
    () => node(cli, ...args),
    () => node("-e", "0"),
  );
}

printTable(["Measure", "ms", "Beside", "ms", "Ratio"], rows);
rmSync(home, { recursive: true });

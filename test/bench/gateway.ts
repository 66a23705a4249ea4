// The built gateway over the shared catalogs: memory, fairness and throughput. It fails if a target is missed.
// With MCPSH_TEST_POSTGRES, the throughput of that store is measured too.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import pLimit from "p-limit";
import { spawnServer } from "../gateway/clients.js";
import { needsPostgres, newDatabase, newFolder } from "../storage/stores.js";
import { printTable, quantile, readCatalogs, sharedFolder } from "./shared-catalogs.js";
import { shown } from "./timing.js";

const [sessionCount, callerCount, clientCount] = [1000, 100, 8];
const [maxMb, maxP99Ms, sampleMs] = [500, 100, 2000];
const catalogs = readCatalogs(sharedFolder());
const agent = new Agent({ keepAlive: true });
const children = [];
process.on("exit", () => children.map((child) => child.kill("SIGKILL")));

async function start(args: string[]) {
  const server = await spawnServer(args, { ...process.env, MCPSH_HOME: newFolder() });
  children.push(server.child);
  return server;
}

const bare = await start(["--import", "tsx", "test/bench/bare-server.ts", sharedFolder()]);

function startGateway(more = {}) {
  const file = join(newFolder(), "config.json");
  const mcpServers = Object.fromEntries(catalogs.map(({ name }) => [name, { url: new URL(name, bare.url) }]));
  const tokens = Array.from({ length: callerCount }, (_, n) => ({ token: `token${n}`, subject: `caller${n}` }));
  writeFileSync(file, JSON.stringify({ mcpServers, auth: { tokens }, ...more }));
  return start(["dist/cli/main.js", "serve", "--http", "0", "--config", file]);
}

/** Plain HTTP, since an SDK client would take more of the machine than the server does. */
async function send(url: string, headers: object, body?: object) {
  const common = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const sent = request(url, { agent, method: body ? "POST" : "GET", headers: { ...common, ...headers } });
  const [response] = await once(sent.end(body && JSON.stringify({ jsonrpc: "2.0", id: 1, ...body })), "response");
  if (response.statusCode !== 200) throw new Error(await readText(response));
  return response;
}

/** Gives the function that runs a script in a new session. An older client keeps its stream open too. */
async function open(url: string, era: string, caller: number, name = "shell") {
  const headers = { authorization: `Bearer token${caller}` };
  let _meta: object;
  if (era === "legacy") {
    const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
    const id = (await send(url, headers, { method: "initialize", params })).resume().headers["mcp-session-id"];
    if (id) (await send(url, Object.assign(headers, { "mcp-session-id": id }))).on("error", () => {}).socket.unref();
  } else {
    Object.assign(headers, { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": name });
    _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {},
      "mcpsh/conversation": crypto.randomUUID(),
    };
  }
  return async (command: string, expected = "ok\\n") => {
    const params = { name, arguments: { command }, _meta };
    const answer = await readText(await send(url, headers, { method: "tools/call", params }));
    if (!answer.includes(expected)) throw new Error(`${command}: ${answer}`);
  };
}

/** Each client calls again as soon as it has its answer. */
async function measure(clients: (() => Promise<void>)[], forMs = sampleMs) {
  const times: number[] = [];
  const end = performance.now() + forMs;
  const loop = async (call) => {
    for (let began = performance.now(); began < end; began = performance.now()) {
      await call();
      times.push(performance.now() - began);
    }
  };
  await Promise.all(clients.map(loop));
  return { perSecond: times.length / (forMs / 1000), p50: quantile(times, 0.5), p99: quantile(times, 0.99) };
}

const residentMb = ({ pid }) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;
const gateway = await startGateway();
await (await open(gateway.url, "modern", 0))("help >/dev/null; echo ok");
const emptyMb = residentMb(gateway.child);
const work = "search create issue > hits; mcp_everything_echo --help > page; mcp_everything_echo hi >/dev/null && x=ok";
const sessions = await pLimit(8).map(Array(sessionCount).keys(), async (n) => {
  const run = await open(gateway.url, n < sessionCount / 2 ? "legacy" : "modern", n % callerCount);
  await run(`${work}; echo $x`);
  return run;
});
await pLimit(8).map(sessions, (run) => run("echo $x"));
const fullMb = residentMb(gateway.child);
const toolCount = catalogs.reduce((total, { tools }) => total + tools.length, 0);
printTable(
  [`Resident memory, ${toolCount} tools`, "MB"],
  [
    ["1 session", shown(emptyMb)],
    [`${sessionCount} sessions of ${callerCount} callers, each caller with an upstream session`, shown(fullMb)],
  ],
);

const endless = { nothing: "sleep 60", awk: "awk 'BEGIN { while (1) n++ }'", jq: "jq -n 'last(repeat(1))'" };
const fairness = [];
for (const [name, program] of Object.entries(endless)) {
  const busy = sessions[0](`timeout ${(sampleMs + 500) / 1000} ${program}`, "[exit 124]");
  const others = [1, 2, 503, 504].map((n) => () => sessions[n]("echo $x"));
  fairness.push({ name, ...(await measure(others)) });
  await busy;
}
printTable(
  ["Another caller runs, without end", "p50 ms", "p99 ms"],
  fairness.map(({ name, p50, p99 }) => [name, shown(p50), shown(p99)]),
);

const bashOptions = { allowDataPersistence: true };
const folder = await startGateway({ bashOptions, mcpServers: {} });
const postgres =
  !needsPostgres.skip && (await startGateway({ bashOptions, mcpServers: {}, store: await newDatabase() }));
const contenders = [
  ["bare SDK server", bare, "modern", "", "echo"],
  ["bare SDK server, older protocol", bare, "legacy", "", "echo"],
  ["gateway: `echo`", gateway, "modern", "echo ok"],
  ["gateway: `echo`, older protocol", gateway, "legacy", "echo ok"],
  ["gateway: a tool of the bare server", gateway, "modern", "mcp_everything_echo hi"],
  ["gateway, folder: a durable write", folder, "modern", "echo $RANDOM > f; echo ok"],
  ["gateway, PostgreSQL: `echo`", postgres, "modern", "echo ok"],
  ["gateway, PostgreSQL: a durable write", postgres, "modern", "echo $RANDOM > f; echo ok"],
].filter(([, server]) => server);
const rows = [];
for (const [label, { url }, era, command, tool] of contenders) {
  const runs = await Promise.all(Array.from({ length: clientCount }, (_, n) => open(url, era, n, tool)));
  const clients = runs.map((run) => () => run(command));
  await measure(clients, sampleMs / 2);
  const { perSecond, p50, p99 } = await measure(clients);
  rows.push([label, shown(perSecond), shown(p50), shown(p99)]);
}
printTable([`${clientCount} clients`, "Calls a second", "p50 ms", "p99 ms"], rows);

if (postgres) {
  // Short samples in turn, so that a change in the machine's load falls on both.
  const sides = [await startGateway({ mcpServers: {} }), postgres];
  const runs = await Promise.all(
    sides.map(({ url }) => Promise.all(Array.from({ length: clientCount }, (_, n) => open(url, "modern", n)))),
  );
  const ratios = [];
  for (const command of ["echo ok", "x=$RANDOM; echo ok", "echo $RANDOM > f; echo ok"]) {
    const samples = [];
    for (let round = 0; round < 12; round++) {
      const rates = [];
      for (const side of runs)
        rates.push(
          (
            await measure(
              side.map((run) => () => run(command)),
              500,
            )
          ).perSecond,
        );
      samples.push(rates[1] / rates[0]);
    }
    ratios.push([`\`${command}\``, shown(quantile(samples.slice(3), 0.5))]);
  }
  printTable(["Script", "Calls a second on PostgreSQL, against in memory"], ratios);
}

for (const child of children) child.kill("SIGKILL");
agent.destroy();
if (fullMb > maxMb || fairness.some(({ p99 }) => p99 > maxP99Ms)) {
  console.error(`Missed a target: ${maxMb} MB, or a p99 of ${maxP99Ms} ms.`);
  process.exitCode = 1;
}

// The built gateway over the shared catalogs: memory, fairness and throughput. It fails if a target is missed.
// With MCPSH_TEST_POSTGRES, the throughput of that store is measured too.
import { execFileSync } from "node:child_process";
import pLimit from "p-limit";
import { needsPostgres, newDatabase } from "../storage/stores.js";
import { open, start, startGateway, stopAll } from "./gateway-client.js";
import { printTable, quantile, readCatalogs, sharedFolder } from "./shared-catalogs.js";
import { shown } from "./timing.js";

const [sessionCount, callerCount, clientCount] = [1000, 100, 8];
const [maxMb, maxP99Ms, sampleMs] = [500, 100, 2000];
const catalogs = readCatalogs(sharedFolder());

const bare = await start(["--import", "tsx", "test/bench/bare-server.ts", sharedFolder()]);

const mcpServers = Object.fromEntries(catalogs.map(({ name }) => [name, { url: new URL(name, bare.url) }]));

/** Each client calls again as soon as it has its answer. */
async function measure(clients: (() => Promise<unknown>)[], forMs = sampleMs) {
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
const gateway = await startGateway(callerCount, { mcpServers });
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
const folder = await startGateway(callerCount, { bashOptions });
const postgres = !needsPostgres.skip && (await startGateway(callerCount, { bashOptions, store: await newDatabase() }));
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
  const sides = [await startGateway(callerCount, {}), postgres];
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

stopAll();
if (fullMb > maxMb || fairness.some(({ p99 }) => p99 > maxP99Ms)) {
  console.error(`Missed a target: ${maxMb} MB, or a p99 of ${maxP99Ms} ms.`);
  process.exitCode = 1;
}

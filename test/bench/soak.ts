// Keeps the built gateway starting, ending and cutting off work. It fails unless descriptors and threads stay flat. Linux only.
// Usage: npm run bench -- soak [MINUTES]
import { setTimeout as delay } from "node:timers/promises";
import { open, start, startGateway, stopAll } from "./gateway-client.js";
import { statsOf } from "./process-stats.js";
import { printTable } from "./shared-catalogs.js";

const minutes = Number(process.argv[2] ?? 10);
const [callerCount, spells, pauseMs] = [8, 5, 250];
/** Longer than an idle worker or connection is kept. */
const restMs = 12_000;
const scripts = [
  "seq 30000 | jq . | jq -c '[.]' | jq length | wc -l",
  "seq 200000 | jq . | head -n 1",
  // These two end a thread, the first while it is still loading.
  "timeout 0.05 jq -n 'last(repeat(1))'",
  "timeout 0.2 jq -n 'last(repeat(1))'",
  `echo ${"a".repeat(60)}cb | timeout 0.15 grep -P '^(a+)+\\1b'`,
  "mcp_server_records --mb 1 | jq length",
  "timeout 0.01 mcp_server_records --mb 1",
  "mcp_server_ping | jq -r .ok",
  "sqlite3 :memory: 'select 1'",
  "seq 5000 > a; shuf a | diff a - | wc -l",
  "for i in 1 2 3; do sleep 0.01 & done; wait",
];

const server = await start(["--import", "tsx", "test/bench/records-server.ts"]);
const { url, child } = await startGateway(callerCount, {
  mcpServers: { server: { url: server.url } },
  gateway: { sessionIdleMs: 5000, connectionIdleMs: 5000 },
});

let calls = 0;
const samples = [];
for (let spell = 1; spell <= spells; spell++) {
  const end = performance.now() + (minutes * 60_000) / spells - restMs;
  for (; performance.now() < end; calls++) {
    const run = await open(url, "modern", calls % callerCount);
    await run(`{ ${scripts[calls % scripts.length]}; } >/dev/null 2>&1; echo ok`);
    await delay(pauseMs);
  }
  await delay(restMs);
  samples.push({ minute: (spell * minutes) / spells, calls, ...statsOf(child.pid) });
}
printTable(
  ["Minute", "Calls", "Descriptors", "Threads", "Memory, MB"],
  samples.map(({ minute, calls, descriptors, threads, residentMb }) => [
    minute,
    calls,
    descriptors,
    threads,
    residentMb,
  ]),
);
stopAll();
const [first, last] = [samples[0], samples.at(-1)];
if (last.descriptors > first.descriptors + 2 || last.threads > first.threads) {
  console.error("Descriptors or threads grew.");
  process.exitCode = 1;
}

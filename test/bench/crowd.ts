// 100 heavy callers at once beside one light one, in the built gateway. It fails if a target is missed. Linux only.
// Usage: npm run bench -- crowd [--memory MB] [--timeout SECONDS] [WORKLOAD]...
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { open, start, startGateway, stopAll } from "./gateway-client.js";
import { busyMs, statsOf } from "./process-stats.js";
import { printTable, quantile } from "./shared-catalogs.js";

const { values: flags, positionals } = parseArgs({
  options: { memory: { type: "string", default: "2048" }, timeout: { type: "string", default: "60" } },
  allowPositionals: true,
});
const [heavyCount, maxP99Ms] = [100, 250];
const [maxMemoryMb, timeoutMs] = [Number(flags.memory), 1000 * Number(flags.timeout)];
const workloads = {
  result: "mcp_big_records --mb 20 | jq length",
  jq: `jq -n '[range(400000) | {id: ., title: "Ticket \\(.)"}] | length'`,
  variables: "x=$(yes abcdefghi | head -c 60000000); y=${x^^}; sleep 1; echo ${#y}",
  sort: "seq 1000000 | sort -r | tail -n 1",
  awk: "seq 600000 | awk '{ seen[$0 \"x\"] = $0 } END { print length(seen) }'",
};
const chosen = positionals.length > 0 ? positionals : Object.keys(workloads);
const light = ["echo ok", `echo '{"a":"ok"}' | jq -r .a`, "mcp_small_ping | grep -o ok | tail -n 1"];

// Two servers, so that the light caller's figures are the gateway's and not a busy server's.
const [big, small] = await Promise.all([0, 1].map(() => start(["--import", "tsx", "test/bench/records-server.ts"])));
const mcpServers = { big: { url: big.url }, small: { url: small.url } };
const { url, child } = await startGateway(heavyCount + 1, { mcpServers, timeoutMs, gateway: { maxMemoryMb } });
const runLight = await open(url, "modern", heavyCount);
for (const script of light) await runLight(script);

const endings = new Map<string, number>();
let running = heavyCount;
const began = performance.now();
for (let caller = 0; caller < heavyCount; caller++) {
  const run = await open(url, "modern", caller);
  // A subshell, so that no session keeps what its call made.
  void run(`(${workloads[chosen[caller % chosen.length]]}) && echo finished`, "")
    .then(
      (answer) => /finished|stopped as the largest|It waited|timed out(?!.*It waited)/.exec(answer)?.[0] ?? answer,
      String,
    )
    .then((ending) => endings.set(ending, (endings.get(ending) ?? 0) + 1))
    .finally(() => running--);
}

const times: number[] = [];
/** The gateway's own work during each call, which a busy machine does not stretch. */
const work: number[] = [];
let [failed, threads] = [0, 0];
while (running > 0) {
  const [sent, busy] = [performance.now(), busyMs(child.pid)];
  await runLight(light[times.length % light.length]).catch((error) => {
    console.error(String(error).slice(0, 300));
    failed++;
  });
  times.push(performance.now() - sent);
  work.push(busyMs(child.pid) - busy);
  threads = Math.max(threads, statsOf(child.pid).threads);
  await delay(20);
}
const { peakMb } = statsOf(child.pid);
const p99 = quantile(times, 0.99);
const labels = { "It waited": "timed out, and told what it waited for" };
printTable(
  [`${heavyCount} heavy callers, \`maxMemoryMb\` ${maxMemoryMb}`, "Measured"],
  [
    ["Peak memory, MB", peakMb],
    ["Most threads", threads],
    ["All answered after, s", Math.round((performance.now() - began) / 1000)],
    ...[...endings].map(([ending, count]) => [`Heavy calls: ${labels[ending] ?? ending.slice(0, 300)}`, count]),
    ["Light calls", times.length],
    ["Light calls that failed", failed],
    ["Light call, p50 ms", Math.round(quantile(times, 0.5))],
    ["Light call, p99 ms", Math.round(p99)],
    ["Light call, p99 ms of the gateway's main thread", Math.round(quantile(work, 0.99))],
  ],
);
stopAll();
if (peakMb > 1.25 * maxMemoryMb || failed > 0 || p99 > maxP99Ms) {
  console.error(`Missed a target: ${1.25 * maxMemoryMb} MB, no failed light call, or a p99 of ${maxP99Ms} ms.`);
  process.exitCode = 1;
}

// Ten times the input should take about ten times as long, and a long life should leave nothing behind.
import assert from "node:assert/strict";

import { createShell } from "mcpsh";
import { printTable } from "./shared-catalogs.js";
import { race, shown } from "./timing.js";
import { inputFiles, workloads } from "./workloads.js";

const collect = globalThis.gc ?? assert.fail("Run node with --expose-gc.");
const heldMb = () => {
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
};
const rows: string[][] = [];

async function tenfold(name: string, small: () => unknown, large: () => unknown) {
  const [[little], [much]] = [await race([small], 300), await race([large], 300)];
  rows.push([name, shown(little), shown(much), shown(much / little)]);
}

const [small, large] = [await createShell({ files: inputFiles(1) }), await createShell({ files: inputFiles(10) })];
const succeeds = async (shell: typeof small, script: string) =>
  assert.equal((await shell.run(script)).exitCode, 0, script);
for (const { name, script } of workloads.filter((workload) => workload.name.includes("MB"))) {
  await tenfold(
    name,
    () => succeeds(small, script),
    () => succeeds(large, script),
  );
}

const loops = {
  "appending to a variable": 's=; for ((i = 0; i < n; i++)); do s+="line $i"; done; echo ${#s}',
  "appending to a file": ': > f; for ((i = 0; i < n; i++)); do echo "line $i" >> f; done; wc -l < f',
  "`$(...)` into an array": 'a=(); for ((i = 0; i < n; i++)); do a+=("$(echo $i)"); done; echo ${#a[@]}',
  "an associative array": "unset m; declare -A m; for ((i = 0; i < n; i++)); do m[k$i]=$i; done; echo ${!m[@]} | wc -w",
  "`shift` through the arguments": "set -- $(seq $n); while (($#)); do shift; done",
  "`while read` from a pipe": 'seq $n | while read -r x; do echo "$x"; done | wc -l',
};
for (const [name, script] of Object.entries(loops)) {
  await tenfold(
    `${name}, 10,000 steps`,
    () => succeeds(small, `n=10000; ${script}`),
    () => succeeds(small, `n=100000; ${script}`),
  );
}

const inputSchema = { type: "object", properties: { id: { type: "string" } } };
const toolsOf = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    name: `get_item_${index}`,
    description: `Get item ${index}`,
    inputSchema,
    execute: (args: object) => args,
  }));
const withTools = (tools: ReturnType<typeof toolsOf>) => async () =>
  succeeds(await createShell({ tools }), "search item; get_item_7 --id 1");
await tenfold("1,000 tools: start, search and call", withTools(toolsOf(1000)), withTools(toolsOf(10_000)));

const shell = await createShell({ tools: toolsOf(10_000) });
const sessions = (count: number) => () =>
  Promise.all(Array.from({ length: count }, () => shell.session().run("get_item_7 > f")));
await tenfold("100 sessions over 10,000 tools", sessions(100), sessions(1000));
printTable(["Work", "ms", "Ten times as much, ms", "Ratio"], rows);

async function tenfoldHeld(name: string, count: number, make: (count: number) => Promise<unknown>) {
  const kept: unknown[] = [];
  const heldBy = async (many: number) => {
    const before = heldMb();
    kept.push(await make(many));
    return heldMb() - before;
  };
  // The first pass is thrown away: it also frees about 0.5 MB that earlier steps left, which would count against it.
  await heldBy(count);
  const [little, much] = [await heldBy(count), await heldBy(10 * count)];
  return [name, shown(little), shown(much), shown(much / little)];
}

const after = async (session: Pick<typeof shell, "run">, script: string) => [session, await session.run(script)];
printTable(
  ["Memory held by", "MB", "Ten times as much, MB", "Ratio"],
  [
    await tenfoldHeld("A file and an array of 100,000 lines", 100_000, (count) =>
      after(shell.session(), `seq ${count} > f; mapfile a < f`),
    ),
    await tenfoldHeld("1,000 tools, searched", 1000, async (count) =>
      after(await createShell({ tools: toolsOf(count) }), "search item"),
    ),
    await tenfoldHeld("1,000 sessions", 1000, (count) =>
      Promise.all(Array.from({ length: count }, () => after(shell.session(), "echo a > f"))),
    ),
  ],
);

const mixed = [
  "x=$RANDOM; echo $x > f; cat f",
  "get_item_7 --id N | jq -r .id",
  "seq 5 | awk '{ s += $1 * N } END { print s }'",
  "echo aN | sed s/N/b/ | grep -E 'b|N'",
  "get_item_8 --id N & get_item_9 & wait",
  "f() { echo N; }; nothing_N",
  "seq 2000 | sort -r | head -n 1",
  "timeout 5 cat <(echo N)",
];
const life: (string | number)[][] = [];
for (let call = 1; call <= 100_000; call++) {
  await shell.run(mixed[call % mixed.length].replace(/\bN\b|(?<=[a_])N/g, String(call)));
  if (call % 25_000 === 0)
    life.push([call.toLocaleString("en"), shown(heldMb()), process.getActiveResourcesInfo().length]);
}
printTable(["Mixed calls in one process", "Memory held, MB", "Open handles"], life);
await Promise.all([small.close(), large.close(), shell.close()]);

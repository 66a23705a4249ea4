// Runaway scripts under a 1 s limit. Each gets a process of its own, so that its peak memory is its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { createShell } from "mcpsh";
import { printTable } from "./shared-catalogs.js";

const many = "a".repeat(60);
const runaways: Record<string, string> = {
  "Endless loop in bash": "while :; do :; done",
  "Endless loop in awk": "awk 'BEGIN { while (1) for (;;) n++ }'",
  "Endless loop in sed": "echo a | sed ':x; b x'",
  "Endless loop in jq": "jq -n 'def f: f; f'",
  "`jq -n '[range(1e9)]'`": "jq -n '[range(1e9)]'",
  "Backtracking regex": `echo ${many}cb | grep -P '^(a+)+\\1b'`,
  "Backtracking glob": `shopt -s extglob; while :; do [[ ${many} == +(+(a)*)b* ]]; done`,
  "String doubling": "s=x; while :; do s=$s$s; done",
  "Array doubling": 'a=(x); while :; do a=("${a[@]}" "${a[@]}"); done',
  "Brace explosion": "echo {1..9999}{1..9999}{1..9999}",
  "`yes > file`": "yes > file",
  "`yes`": "yes",
  Recursion: "f() { f; }; f",
  "Fork bomb": "f() { f | f & }; f",
  "`diff` of huge files": "seq 400000 > a; shuf a > b; diff a b > c",
};

const [name] = process.argv.slice(2);
if (name) {
  const shell = await createShell({ timeoutMs: 1000 });
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  await delay(5);
  const start = performance.now();
  const { stdout, exitCode } = await shell.run(`kept=1; echo before; ${runaways[name]}`);
  const elapsed = performance.now() - start;
  await delay(20);
  assert.ok(stdout.startsWith("before\n"));
  assert.equal((await shell.run("echo $kept")).text, "1\n");
  console.log(
    JSON.stringify([exitCode, elapsed, stalls.max / 1e6, process.resourceUsage().maxRSS / 1024].map(Math.round)),
  );
  await shell.close();
} else {
  const measure = (each: string) =>
    JSON.parse(String(execFileSync(process.execPath, [...process.execArgv, process.argv[1], each])));
  printTable(
    ["Script", "Exit code", "Ended after, ms", "Longest stall, ms", "Peak memory, MB"],
    Object.keys(runaways).map((each) => [each, ...measure(each)]),
  );
}

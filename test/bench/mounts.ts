// A mount of 100,000 files beside real bash, whose output must be the same. Usage: npm run bench -- mounts
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { createShell } from "../../dist/index.js";

const path = mkdtempSync(join(tmpdir(), "mcpsh-bench-"));
for (let folder = 0; folder < 200; folder++) {
  mkdirSync(join(path, `tree/${folder}`), { recursive: true });
  for (let file = 0; file < 500; file++) writeFileSync(join(path, `tree/${folder}/${file}.txt`), `line ${file}\n`);
}
writeFileSync(join(path, "large"), "some words on a line, and é too\n".repeat(6_000_000));

const scripts = [
  "true",
  "cat tree/7/7.txt",
  "find tree -name '7.txt' | wc -l",
  "grep -r 'line 499' tree | wc -l",
  "head -n 1 large",
  "grep -c words large",
  "cp large copy; rm copy",
  "for i in {1..2000}; do echo $i >> log; done; rm log",
  "for i in {1..2000}; do echo $i > out; done",
];

try {
  console.log("| Script | mcpsh ms | Its CPU ms | Longest stall ms | bash ms |\n|---|---|---|---|---|");
  for (const script of scripts) {
    const stalls = monitorEventLoopDelay({ resolution: 1 });
    stalls.enable();
    await setTimeout(5);
    const [start, cpu] = [performance.now(), process.cpuUsage()];
    await using shell = await createShell({ mounts: [{ path, writable: true }] });
    const { text } = await shell.run(`cd ${path}; ${script}`);
    const [ours, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
    await setTimeout(5);
    stalls.disable();
    const bashStart = performance.now();
    const { stdout } = spawnSync("bash", ["-c", script], { cwd: path, encoding: "utf8" });
    if (text.replace("(no output)", "") !== stdout) throw new Error(`${script}: ${text}`);
    const figures = [ours, (user + system) / 1000, stalls.max / 1e6, performance.now() - bashStart];
    console.log(`| \`${script.replaceAll("|", "\\|")}\` | ${figures.map(Math.round).join(" | ")} |`);
  }
} finally {
  rmSync(path, { recursive: true });
}

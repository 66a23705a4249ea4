// Runs the scripts that it is sent in the built product, and says how long each held the event loop.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { createShell } from "mcpsh";
import { makeValue } from "./values.js";

export interface Trial {
  script: string;
  shape: string;
  size: number;
  timeoutMs: number;
}

export interface Outcome {
  stallMs: number;
  /** Set if the process died or hung, or the run failed inside. */
  fault?: string;
  text?: string;
}

/** This thread's own time where the system tells it, so that a busy machine does not look like a stall. */
const schedstat = "/proc/thread-self/schedstat";
const clock = existsSync(schedstat)
  ? () => Number.parseInt(readFileSync(schedstat, "latin1"), 10) / 1e6
  : () => performance.now();

/** Watched here, since `--max-old-space-size` would also lift the workers' own limits, and so hide their faults. */
const maxMemoryMb = 2048;

let value = { key: "", text: "" };

async function run({ script, shape, size, timeoutMs }: Trial): Promise<Outcome> {
  if (value.key !== shape + size) value = { key: shape + size, text: makeValue(shape, size) };
  const properties = { text: { type: "string" }, number: { type: "number" }, list: { type: "array" } };
  const tools = [
    { name: "take", inputSchema: { type: "object", properties }, execute: () => "" },
    { name: "give", inputSchema: { type: "object" }, execute: () => value.text },
  ];
  const shell = await createShell({ timeoutMs, tools, files: { f: value.text } });
  if (/\bx\b/.test(script)) await shell.run("x=$(<f)");
  if (/\bw\b/.test(script)) await shell.run(`w=({1..${Math.floor(size / 50)}})`);
  let stallMs = 0;
  let last = clock();
  const watch = setInterval(() => {
    stallMs = Math.max(stallMs, clock() - last);
    last = clock();
    if (process.memoryUsage.rss() > 1.25 * maxMemoryMb * 2 ** 20) process.exit(3);
  }, 2);
  const { text } = await shell.run(`exec 3>&1 >/dev/null\n${script}`);
  await delay(3);
  clearInterval(watch);
  await shell.close();
  if (process.memoryUsage.rss() > (maxMemoryMb / 3) * 2 ** 20) globalThis.gc?.();
  return { stallMs: Math.round(stallMs), text: text.slice(0, 200), fault: /internal error.*/.exec(text)?.[0] };
}

process.on("message", async (trial: Trial) => process.send?.(await run(trial)));
process.on("disconnect", () => process.exit());

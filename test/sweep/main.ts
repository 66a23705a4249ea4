// Feeds every builtin, expansion and utility values near `valueSize`, in a child process that may take 2.5 GB.
// Usage: npm run sweep -- [--sample COUNT] [--seed N] [--only REGEX] [--shape REGEX] [--size CHARS] [--part 1/4]
import { type ChildProcess, fork } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { allCases, hardest } from "./cases.js";
import type { Outcome, Trial } from "./child.js";
import { units } from "./values.js";

const text = (value: string) => ({ type: "string", default: value }) as const;
const { values: flags } = parseArgs({
  options: {
    sample: text("Infinity"),
    seed: text("1"),
    only: text(""),
    shape: text(""),
    size: text("90000000"),
    part: text("1/1"),
    /** A file of failures that an earlier sweep printed, to try again. */
    from: { type: "string" },
    "max-stall": text("500"),
    timeout: text("3000"),
  },
});
const hangMs = 30_000;

let state = Number(flags.seed);
const random = () => {
  state = (state * 48271) % 2147483647;
  return state;
};

async function chosenTrials(): Promise<Trial[]> {
  const [part, parts] = flags.part.split("/").map(Number);
  const scripts = await allCases();
  const shapes = Object.keys(units);
  // A script that uses only the many words is the same for every shape.
  const isNeeded = (script: string, shape: string) => shape === shapes[0] || /\b[xf]\b|give/.test(script);
  const pairs: string[][] = flags.from
    ? [...readFileSync(flags.from, "utf8").matchAll(/^FAIL (\[.*?"\]) /gm)].map(([, pair]) => JSON.parse(pair))
    : shapes.flatMap((shape) => scripts.filter((script) => isNeeded(script, shape)).map((script) => [shape, script]));
  const sample = pairs
    .filter(([shape, script]) => new RegExp(flags.only).test(script) && new RegExp(flags.shape).test(shape))
    .map((pair) => ({ pair, rank: random() }))
    .sort((left, right) => left.rank - right.rank)
    .slice(0, Number(flags.sample))
    .map(({ pair }) => pair);
  return [...(flags.from || flags.only || flags.shape ? [] : hardest), ...sample]
    .filter((_, index) => index % parts === part - 1)
    .map(([shape, script]) => ({ shape, script, size: Number(flags.size), timeoutMs: Number(flags.timeout) }))
    .sort((left, right) => left.shape.localeCompare(right.shape));
}

let child: ChildProcess | undefined;

function attempt(trial: Trial): Promise<Outcome> {
  child ??= fork("test/sweep/child.ts", {
    execArgv: ["--import", "tsx", "--expose-gc"],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const running = child;
  return new Promise((resolve) => {
    const timer = setTimeout(() => running.kill("SIGKILL"), hangMs);
    const settle = (outcome: Outcome) => {
      clearTimeout(timer);
      running.removeAllListeners();
      resolve(outcome);
    };
    running.on("message", settle).on("exit", (code, signal) => {
      child = undefined;
      settle({
        stallMs: 0,
        fault: signal === "SIGKILL" ? "hung" : code === 3 ? "took too much memory" : `crashed (${signal ?? code})`,
      });
    });
    running.send(trial);
  });
}

const trials = await chosenTrials();
const isSlow = ({ stallMs }: Outcome) => stallMs > Number(flags["max-stall"]);
let failures = 0;
let longest = 0;
for (const trial of trials) {
  let outcome = await attempt(trial);
  // A near miss may be the collection of an earlier trial's garbage. A real stall comes again.
  if (isSlow(outcome) && !isSlow({ stallMs: outcome.stallMs / 3 })) outcome = await attempt(trial);
  longest = Math.max(longest, outcome.stallMs);
  if (!outcome.fault && !isSlow(outcome)) continue;
  failures++;
  const cause = outcome.fault ?? `${outcome.stallMs} ms ${JSON.stringify(outcome.text?.slice(0, 50))}`;
  console.log(`FAIL ${JSON.stringify([trial.shape, trial.script])} ${cause}`);
}
child?.disconnect();
console.log(`${trials.length} trials, ${failures} failed. The longest stall was ${longest} ms.`);
process.exitCode = failures > 0 || trials.length === 0 ? 1 : 0;

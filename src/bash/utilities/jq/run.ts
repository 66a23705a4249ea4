import type { Context } from "../../command/context.js";
import { lengthOf } from "../../fs/nodes.js";
import { now } from "../../runtime/scheduler.js";
import { forecast } from "./arguments.js";
import { compileJq } from "./binary.js";
import type { JqHost, JqInvocation } from "./host.js";
import { chunkLength, type JqInput } from "./input.js";
import { JqMachine } from "./machine.js";
import { runOnWorker } from "./remote.js";
import { type JqOptions, ReplayableIo } from "./replayable-io.js";

/** A command moves to a worker past any of these. */
const maxInputLength = chunkLength;
const maxMemory = 24 * 1024 * 1024;
const maxTotalMs = 30;
/** V8 compiles each function at its first call, which must not count against the first command's time. */
const firstCommandExtraMs = 40;

const needsWorker: unique symbol = Symbol("needs a worker");

/** The exit code, or why the run was cut off: it needs a worker, or more from this input. */
type Outcome = number | JqInput | typeof needsWorker;

let machine: JqMachine | undefined;

/**
 * Runs the real jq with this command line, on the command's files and budget, and gives its exit code.
 *
 * It runs on this thread while that is quick. Here it cannot wait for input, so a run that wants more
 * is cut off, and is repeated from the start when more has come; only new output is printed.
 * A command that proves slow or large is repeated one last time on a worker, which can wait.
 */
export async function runJq(args: readonly string[], io: Context, options: JqOptions = {}): Promise<number> {
  const env = Array.from(io.process.environment(), ([name, value]) => `${name}=${value}`);
  const job = { args, env, cwd: io.cwd };
  const inputs = new ReplayableIo(io, options);
  const line = forecast(args);
  const stdin = line.purpose === "stdin" && (options.stdin ?? io.descriptors[0]?.input) ? inputs.source(0) : undefined;
  const room = maxInputLength - [...args, ...env].reduce((sum, text) => sum + text.length, 0);
  let inputLength = stdin ? await stdin.fill(io.budget) : 0;
  let outcome: Outcome = needsWorker;
  if (inputLength < room && !line.operands.slice(1).some((path) => isLargeFile(io, path))) {
    let spentMs = machine ? 0 : -firstCommandExtraMs;
    machine ??= new JqMachine(compileJq({ metered: true }));
    do {
      const start = now();
      outcome = attempt(machine, job, inputs, spentMs);
      spentMs += now() - start;
      await inputs.print(machine.stdout.take(), machine.stderr.take());
      if (typeof outcome !== "object") break;
      inputLength += await outcome.fill(io.budget);
    } while (inputLength < room && spentMs < maxTotalMs);
  }
  // What was read is kept while the command waits for a thread, as hundreds may.
  if (typeof outcome !== "number") io.holdBytes(inputLength);
  const code = typeof outcome === "number" ? outcome : await runOnWorker(job, inputs, io);
  stdin?.giveBackIfUnread();
  if (code !== 0) await inputs.explainParseError();
  return code;
}

function attempt(machine: JqMachine, job: JqInvocation, inputs: ReplayableIo, spentMs: number): Outcome {
  let outcome: Outcome = needsWorker;
  const cutOff = (reason: Outcome): never => {
    outcome = reason;
    throw needsWorker;
  };
  let pausedAt = now();
  const deadline = pausedAt + maxTotalMs - spentMs;
  let longestGap = 0;
  const host: JqHost = {
    stat: (path) => inputs.stat(path),
    open: (descriptor, path) => inputs.open(descriptor, path),
    read: (descriptor, index) => inputs.source(descriptor).chunk(index) ?? cutOff(inputs.source(descriptor)),
    now: (index) => (inputs.times[index] ??= Date.now()),
    reserve: (size) => size > maxMemory && cutOff(needsWorker),
    wrote: (full) => full && cutOff(needsWorker),
    pause(long) {
      // The longest gap between pauses is not counted, since on a busy machine another process may have run then.
      const time = now();
      longestGap = Math.max(longestGap, time - pausedAt);
      pausedAt = time;
      if (long || time - longestGap > deadline) cutOff(needsWorker);
    },
  };
  inputs.startRun();
  try {
    return machine.run(job, host);
  } catch {
    // If it was not cut off but failed, the worker will meet that too, and report it.
    return outcome;
  }
}

function isLargeFile(io: Context, path: string): boolean {
  const node = io.fs.find(path, io.cwd);
  return node?.type === "file" && lengthOf(node) > maxInputLength;
}

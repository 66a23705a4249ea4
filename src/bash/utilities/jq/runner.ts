import type { Context } from "../../command/context.js";
import type { FileNode } from "../../fs/nodes.js";
import { runBriefly, tooSlow } from "../../runtime/guard.js";
import { now } from "../../runtime/scheduler.js";
import { forecast } from "./arguments.js";
import type { Host, Job } from "./host.js";
import { Machine } from "./machine.js";
import { runOnWorker } from "./remote.js";
import { type JqOptions, ReplayableIo } from "./replayable-io.js";
import { chunkLength, type Source } from "./source.js";
import { isTrivial } from "./trivial.js";

/** A command moves to a worker past any of these. */
const maxInputLength = chunkLength;
const maxMemory = 40 * 1024 * 1024;
const maxTotalMs = 30;

const needsWorker: unique symbol = Symbol("needs a worker");

/** The exit code, or why the run was cut off: a source means that it wanted more from there. */
type Outcome = number | Source | typeof needsWorker;

/** V8 compiles each function at its first call, which must not count against a first command's time. */
const warmUp: Job = { args: ["-n", '"[{\\"a\\":1}]" | fromjson | map(select(.a > 0))'], env: [], cwd: "/" };

/**
 * Runs jq on this thread while that is quick. Here it cannot wait for input, so a run that wants more
 * is cut off, and is repeated from the start when more has come; only new output is printed.
 * A command that proves slow or large is repeated one last time on a worker, which can wait.
 */
export class Runner {
  private readonly module: WebAssembly.Module;
  private machine: Machine;

  constructor(module: WebAssembly.Module) {
    this.module = module;
    this.machine = new Machine(module);
    this.machine.run(warmUp, { wrote() {} } as unknown as Host);
    this.machine.stdout.take();
  }

  async run(args: readonly string[], io: Context, options: JqOptions): Promise<number> {
    const env = Array.from(io.process.environment(), ([name, value]) => `${name}=${value}`);
    const job = { args, env, cwd: io.cwd };
    const inputs = new ReplayableIo(io, options);
    const line = forecast(args);
    const stdin =
      line.purpose === "stdin" && (options.stdin ?? io.descriptors[0]?.input) ? inputs.source(0) : undefined;
    const room = maxInputLength - [...args, ...env].reduce((sum, text) => sum + text.length, 0);
    let inputLength = stdin ? await stdin.fill(io.budget) : 0;
    let outcome: Outcome = needsWorker;
    const hasLargeFile = line.operands.slice(1).some((path) => (fileAt(io, path)?.content.length ?? 0) > room);
    for (let spentMs = 0; !hasLargeFile && inputLength < room && spentMs < maxTotalMs; ) {
      const start = now();
      outcome = this.attempt(
        job,
        inputs,
        isTrivial(line, stdin ? inputLength : 0, (path) => fileLength(io, path)),
      );
      spentMs += now() - start;
      await inputs.print(this.machine.stdout.take(), this.machine.stderr.take());
      if (typeof outcome !== "object") break;
      inputLength += await outcome.fill(io.budget);
    }
    // What was read is kept while the command waits for a thread, as hundreds may.
    if (typeof outcome !== "number") io.holdBytes(inputLength);
    const code = typeof outcome === "number" ? outcome : await runOnWorker(this.module, job, inputs, io);
    stdin?.giveBackIfUnread();
    if (code !== 0) await inputs.explainParseError();
    return code;
  }

  private attempt(job: Job, inputs: ReplayableIo, trivial: boolean): Outcome {
    let outcome: Outcome = needsWorker;
    const cutOff = (reason: Outcome): never => {
      outcome = reason;
      throw needsWorker;
    };
    const host: Host = {
      stat: (path) => inputs.stat(path),
      // Beside its operands, a trivial call can open only ~/.jq, which may give its words another meaning.
      open: (descriptor, path) =>
        trivial && !job.args.includes(path) ? cutOff(needsWorker) : inputs.open(descriptor, path),
      read: (descriptor, index) => inputs.source(descriptor).chunk(index) ?? cutOff(inputs.source(descriptor)),
      now: (index) => (inputs.times[index] ??= Date.now()),
      reserve: (size) => size > maxMemory && cutOff(needsWorker),
      wrote: (full) => full && cutOff(needsWorker),
    };
    inputs.startRun();
    try {
      const code = trivial ? this.machine.run(job, host) : runBriefly(() => this.machine.run(job, host), maxTotalMs);
      if (code !== tooSlow) return code;
    } catch (error) {
      if (error === needsWorker) return outcome;
    }
    // It may have stopped halfway through anything. If it failed, the worker will meet and report that too.
    const { stdout, stderr } = this.machine;
    this.machine = new Machine(this.module, stdout, stderr);
    return needsWorker;
  }
}

function fileAt(io: Context, path: string): FileNode | undefined {
  const node = io.fs.find(path, io.cwd);
  return node?.type === "file" ? node : undefined;
}

/** Anything but a regular file could go on for ever. */
function fileLength(io: Context, path: string): number {
  return (path.endsWith(".jq") ? undefined : fileAt(io, path)?.content.length) ?? Number.POSITIVE_INFINITY;
}

import type { Worker } from "node:worker_threads";
import type { Budget } from "./budget.js";
import { messageOf, ShellError } from "./errors.js";
import { LimitError } from "./limits.js";
import type { Maybe } from "./maybe.js";
import { workerFile } from "./package-files.js";

/** Workers that one run keeps busy at a time. More would only multiply its memory. */
const busyPerRun = 2;
const idlePerModule = 2;
const idleMs = 10_000;
const heapMb = 384;

type Reply = { piece: unknown } | { result: unknown; spent: boolean } | { failure: string };

interface Thread {
  worker: Worker;
  /** The worker sleeps on this after sending a piece, until the piece has been used. */
  gate: Int32Array;
  retirement?: NodeJS.Timeout;
}

/** Most runs need no thread, and loading this takes a while. */
const workerThreads = (): typeof import("node:worker_threads") => process.getBuiltinModule("node:worker_threads");

const idle = new Map<string, Set<Thread>>();
const runs = new WeakMap<Budget, { busy: number; waiting: Set<() => void> }>();

/**
 * Runs work that cannot yield on a thread, which is ended if the budget stops.
 * `module` is the path under `src` of a `*.worker.ts` file that calls `serveTasks`, without that ending.
 */
export async function offload<Result, Piece = never>(
  module: string,
  task: unknown,
  budget: Budget,
  onPiece?: (piece: Piece) => Maybe<void>,
): Promise<Result> {
  let giveSlotBack = await takeSlot(budget);
  const thread = takeThread(module);
  try {
    thread.worker.postMessage({ task, gate: thread.gate });
    for (;;) {
      const reply = await budget.race(nextReply(thread.worker, budget));
      if ("failure" in reply) throw new ShellError(reply.failure);
      if ("result" in reply) {
        if (reply.spent) void thread.worker.terminate();
        else park(module, thread);
        return reply.result as Result;
      }
      // The reader of this piece may need a worker of its own.
      giveSlotBack();
      await onPiece?.(reply.piece as Piece);
      giveSlotBack = await takeSlot(budget);
      Atomics.store(thread.gate, 0, 1);
      Atomics.notify(thread.gate, 0);
    }
  } catch (error) {
    void thread.worker.terminate();
    throw error;
  } finally {
    giveSlotBack();
  }
}

let spent = false;

/** Called on a worker that holds memory which only its end would free. */
export function retireAfterTask(): void {
  spent = true;
}

/** The worker's side. `send` hands over a piece of output and blocks until it has been used. */
export function serveTasks<Task, Result, Piece = never>(
  handle: (task: Task, send: (piece: Piece) => void) => Maybe<Result>,
): void {
  const { parentPort } = workerThreads();
  const reply = (message: Reply): void => parentPort?.postMessage(message);
  parentPort?.on("message", async ({ task, gate }: { task: Task; gate: Int32Array }) => {
    const send = (piece: Piece): void => {
      Atomics.store(gate, 0, 0);
      reply({ piece });
      Atomics.wait(gate, 0, 0);
    };
    try {
      reply({ result: await handle(task, send), spent });
    } catch (error) {
      reply({ failure: messageOf(error) });
    }
  });
}

function nextReply(worker: Worker, budget: Budget): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const fail = (error: NodeJS.ErrnoException): void =>
      reject(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? new LimitError("memorySize", budget.limits) : error);
    worker.once("error", fail).once("message", (reply: Reply) => {
      worker.off("error", fail);
      resolve(reply);
    });
  });
}

async function takeSlot(budget: Budget): Promise<() => void> {
  const run = runs.get(budget.root) ?? { busy: 0, waiting: new Set() };
  runs.set(budget.root, run);
  budget.throwIfStopped();
  while (run.busy >= busyPerRun) await budget.race(new Promise<void>((resume) => run.waiting.add(resume)));
  run.busy++;
  let held = true;
  return () => {
    if (!held) return;
    held = false;
    run.busy--;
    for (const resume of run.waiting) resume();
    run.waiting.clear();
  };
}

function takeThread(module: string): Thread {
  const [thread] = idle.get(module) ?? [];
  if (thread) {
    idle.get(module)?.delete(thread);
    clearTimeout(thread.retirement);
    thread.worker.ref();
    return thread;
  }
  const { Worker } = workerThreads();
  const worker = new Worker(workerFile(module), {
    env: {},
    // The host's flags, such as --input-type, can keep a worker from starting.
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: heapMb },
  });
  return { worker, gate: new Int32Array(new SharedArrayBuffer(4)) };
}

function park(module: string, thread: Thread): void {
  const threads = idle.get(module) ?? new Set();
  idle.set(module, threads);
  const retire = (): void => {
    threads.delete(thread);
    void thread.worker.terminate();
  };
  thread.worker.unref();
  thread.retirement = setTimeout(retire, threads.size < idlePerModule ? idleMs : 0).unref();
  threads.add(thread);
}

import type { Worker } from "node:worker_threads";
import type { Budget } from "./budget.js";
import { messageOf, ShellError, Stop } from "./errors.js";
import { mebi } from "./limits.js";
import type { Maybe } from "./maybe.js";
import { onMemoryShortage } from "./memory.js";
import { type MovedText, moveText, withoutLongTexts, withTexts } from "./moved-text.js";
import { workerFile } from "./package-files.js";
import { now } from "./scheduler.js";
import { giveBack, isContended, takeSlot } from "./thread-slots.js";

const idlePerModule = 2;
const idleMs = 10_000;
/** A worker's heap. Gradual growth past it ends only the worker, but one large allocation past it ends the process. */
const heapMb = 1024;
/** The memory of a thread that has just started. */
const threadBytes = 12 * mebi;
/** An idle thread collects no garbage, so one that was given more than this is not kept. */
const mostKeptBytes = 64 * mebi;

interface TaskMessage {
  task: unknown;
  moved: MovedText[];
  resumeFlag: Int32Array;
  isLowPriority: boolean | undefined;
}

type Reply = { piece: unknown } | { result: unknown; mustEnd: boolean } | { failure: string };

interface Thread {
  worker: Worker;
  /** The worker sleeps on this after sending a piece, until the piece has been used. */
  resumeFlag: Int32Array;
  /** A worker that is ended while it loads its modules leaves their descriptors open. */
  loaded: Promise<unknown>;
  /** Its priority has been lowered, which cannot be undone. */
  isLowPriority?: boolean;
  idleTimer?: NodeJS.Timeout;
}

/** Most runs need no thread, and loading this takes a while. */
const workerThreads = (): typeof import("node:worker_threads") => process.getBuiltinModule("node:worker_threads");

const idle = new Map<string, Set<Thread>>();

onMemoryShortage.add(() => {
  for (const threads of idle.values()) for (const thread of threads) endIdle(thread, threads);
});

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
  const slot = await takeSlot(module, budget);
  let thread: Thread | undefined;
  let isReusable = false;
  const longTexts: [string[], string][] = [];
  const light = withoutLongTexts(task, longTexts);
  // A long text is there twice, as the bytes that are moved and as the worker's string.
  const bytes = longTexts.reduce((sum, [, text]) => sum + 3 * text.length, threadBytes);
  budget.occupy(0, bytes);
  try {
    await budget.tick();
    const moved: MovedText[] = [];
    for (const [path, text] of longTexts) moved.push(await moveText(path, text, budget));
    thread = takeThread(module);
    thread.isLowPriority ||= isContended(budget);
    await budget.race(thread.loaded);
    const message: TaskMessage = {
      task: light,
      moved,
      resumeFlag: thread.resumeFlag,
      isLowPriority: thread.isLowPriority,
    };
    thread.worker.postMessage(
      message,
      moved.map((text) => text.bytes),
    );
    for (;;) {
      const reply = await budget.race(nextReply(thread.worker));
      if ("failure" in reply) throw new ShellError(reply.failure);
      if ("result" in reply) {
        isReusable = !reply.mustEnd && bytes < mostKeptBytes;
        return reply.result as Result;
      }
      slot.blockedAt = now();
      await onPiece?.(reply.piece as Piece);
      slot.blockedAt = undefined;
      // While memory is short, this is where a thread waits for its turn to grow.
      await budget.tick();
      Atomics.store(thread.resumeFlag, 0, 1);
      Atomics.notify(thread.resumeFlag, 0);
    }
  } finally {
    budget.occupy(0, -bytes);
    if (thread && isReusable) keepIdle(module, thread);
    if (thread && !isReusable) void end(thread).then(() => giveBack(slot));
    else giveBack(slot);
  }
}

let mustEnd = false;

/** Called on a worker that holds memory which only its end would free. */
export function retireAfterTask(): void {
  mustEnd = true;
}

/** The worker's side. `send` hands over a piece of output and blocks until it has been used. */
export function serveTasks<Task, Result, Piece = never>(
  handle: (task: Task, send: (piece: Piece) => void) => Maybe<Result>,
): void {
  const { parentPort } = workerThreads();
  const reply = (message: Reply): void => parentPort?.postMessage(message);
  parentPort?.on("message", async ({ task, moved, resumeFlag, isLowPriority }: TaskMessage) => {
    if (isLowPriority) lowerPriority();
    const send = (piece: Piece): void => {
      Atomics.store(resumeFlag, 0, 0);
      reply({ piece });
      Atomics.wait(resumeFlag, 0, 0);
    };
    try {
      reply({ result: await handle(withTexts(task as Task, moved), send), mustEnd });
    } catch (error) {
      reply({ failure: messageOf(error) });
    }
  });
  reply({ result: "loaded", mustEnd });
}

/** Only on Linux does a thread have a priority of its own. Elsewhere this would slow the whole process. */
function lowerPriority(): void {
  if (process.platform !== "linux") return;
  const { getPriority, setPriority } = process.getBuiltinModule("node:os");
  try {
    setPriority(Math.min(19, getPriority(process.pid) + 5));
  } catch {
    // A sandbox may forbid it, and the task can do without.
  }
}

const outOfMemory = `one command needed over ${heapMb} MB of working memory. Give it less data at a time.`;

function nextReply(worker: Worker): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const fail = (error: NodeJS.ErrnoException): void =>
      reject(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? new Stop("limit", outOfMemory) : error);
    worker.once("error", fail).once("message", (reply: Reply) => {
      worker.off("error", fail);
      resolve(reply);
    });
  });
}

function takeThread(module: string): Thread {
  const [thread] = idle.get(module) ?? [];
  if (thread) {
    idle.get(module)?.delete(thread);
    clearTimeout(thread.idleTimer);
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
  // An error between tasks would otherwise end the process.
  worker.on("error", () => {});
  return { worker, resumeFlag: new Int32Array(new SharedArrayBuffer(4)), loaded: nextReply(worker) };
}

function keepIdle(module: string, thread: Thread): void {
  const threads = idle.get(module) ?? new Set();
  idle.set(module, threads);
  thread.worker.unref();
  thread.idleTimer = setTimeout(
    endIdle,
    threads.size < idlePerModule && !thread.isLowPriority ? idleMs : 100,
    thread,
    threads,
  ).unref();
  threads.add(thread);
}

function endIdle(thread: Thread, among: Set<Thread>): void {
  clearTimeout(thread.idleTimer);
  among.delete(thread);
  void end(thread);
}

async function end({ worker, loaded }: Thread): Promise<void> {
  await loaded.catch(() => {});
  await worker.terminate();
}

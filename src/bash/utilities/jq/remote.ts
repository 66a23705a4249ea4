import type { Context } from "../../command/context.js";
import { maxBytes } from "../../runtime/memory-gauge.js";
import { offload } from "../../runtime/workers.js";
import { compileJq } from "./binary.js";
import { chunkBytes, type JqInvocation } from "./host.js";
import type { ReplayableIo } from "./replayable-io.js";

export interface JqTask {
  module: WebAssembly.Module;
  job: JqInvocation;
  times: readonly number[];
  /** WebAssembly memory never shrinks, so a thread with more than this is not kept for the next command. */
  maxIdleMemory: number;
  /** The answer to a question, in shared memory: a number, and for `read` that many bytes. */
  answer: Int32Array;
  chunk: Uint8Array;
}

export type JqRequest =
  | [kind: "stat", path: string]
  | [kind: "open", descriptor: number, path: string]
  | [kind: "read", descriptor: number, index: number]
  | [kind: "reserve", size: number, leftByEarlierRuns: number];

/** The output so far goes with each question, so nothing is held back while jq waits. */
export interface Message {
  stdout: Uint8Array;
  stderr: Uint8Array;
  question: JqRequest | undefined;
}

/** Small records take up to this many times their text once parsed. */
const maxExpansion = 32;

let unmetered: WebAssembly.Module | undefined;

/** Runs jq on a worker, and answers its questions. */
export async function runOnWorker(job: JqInvocation, inputs: ReplayableIo, io: Context): Promise<number> {
  unmetered ??= compileJq({ metered: false });
  const shared = new SharedArrayBuffer(4 + chunkBytes);
  const task: JqTask = {
    module: unmetered,
    job,
    times: inputs.times,
    maxIdleMemory: maxBytes() / 4,
    answer: new Int32Array(shared, 0, 1),
    chunk: new Uint8Array(shared, 4),
  };
  let bytesRead = 0;
  let held = 0;
  let occupied = 0;
  const reserve = (size: number, leftOver: number): void => {
    // So that 50 MB of small records fit, only half of the memory that the input accounts for counts against the
    // script's `memorySize`. All of it counts against the process's limit.
    const toHold = size - (Math.min(size, bytesRead * maxExpansion) >>> 1);
    const toOccupy = Math.max(size, leftOver) - toHold;
    const [moreHeld, moreOccupied] = [toHold - held, toOccupy - occupied];
    [held, occupied] = [toHold, toOccupy];
    io.budget.occupy(0, moreOccupied);
    io.holdBytes(moreHeld);
  };
  const read = async (descriptor: number, index: number): Promise<number> => {
    const source = inputs.source(descriptor);
    if (!source.chunk(index)) await source.fill(io.budget);
    const chunk = source.chunk(index) as Uint8Array;
    source.forget(index);
    task.chunk.set(chunk);
    bytesRead += chunk.length;
    return chunk.length;
  };
  inputs.startRun();
  const serve = async ({ stdout, stderr, question }: Message): Promise<void> => {
    await inputs.print(stdout, stderr);
    if (question?.[0] === "stat") task.answer[0] = inputs.stat(question[1]);
    else if (question?.[0] === "open") task.answer[0] = inputs.open(question[1], question[2]);
    else if (question?.[0] === "read") task.answer[0] = await read(question[1], question[2]);
    else if (question) reserve(question[1], question[2]);
  };
  try {
    return await offload<number, Message>("bash/utilities/jq/jq", task, io.budget, serve);
  } finally {
    reserve(0, 0);
  }
}

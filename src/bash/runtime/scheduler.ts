import { FairQueue } from "./fair-queue.js";

/**
 * All scripts in the process share one time slice per turn of the event loop, so the host's
 * stall stays short however many of them are busy.
 */
const sliceMs = 4;
/** A new run gets this many slices before the busy ones, so that a short script is not held up. */
const quickTurns = 5;

/** One run's place in the queue. */
export class RunTurns {
  /** The slices that it has waited for. */
  count = 0;
  /** The time that others had while it waited. */
  delayMs = 0;
  queuedAt = 0;
  /** Runs of one caller share a turn. By default each run is its own caller. */
  caller: unknown = this;
}

let sliceEnd = 0;
let turnScheduled = false;
let servedMs = 0;
let current: RunTurns | undefined;

/** Callers take turns, and so do the runs of each, so that nobody's many jobs can crowd out another's. */
const queue = new FairQueue<RunTurns>(quickTurns * sliceMs);
const waiting = new Map<RunTurns, (() => void)[]>();

export function sliceIsSpent(now: number): boolean {
  if (sliceEnd === 0) startSlice(now);
  return now > sliceEnd;
}

export function waitForTurn(run: RunTurns): Promise<void> {
  return new Promise((resume) => {
    const tasks = waiting.get(run);
    if (tasks) tasks.push(resume);
    else enqueue(run, [resume]);
    scheduleTurn();
  });
}

/** Wakes every waiting task of a run at once, so that they can unwind. */
export function wakeAll(run: RunTurns): void {
  for (const resume of waiting.get(run) ?? []) resume();
  if (waiting.delete(run)) queue.remove(run.caller, run);
}

function enqueue(run: RunTurns, tasks: (() => void)[]): void {
  waiting.set(run, tasks);
  run.queuedAt = servedMs;
  queue.add(run.caller, run, run.count < quickTurns);
}

function startSlice(now: number): void {
  sliceEnd = now + sliceMs;
  scheduleTurn();
}

function scheduleTurn(): void {
  if (turnScheduled) return;
  turnScheduled = true;
  setImmediate(nextTurn);
}

function nextTurn(): void {
  // A step that could not yield may have taken far more than the slice.
  if (current) {
    const usedMs = now() - sliceEnd + sliceMs;
    queue.charge(current.caller, usedMs);
    servedMs += usedMs;
    current.queuedAt = servedMs;
  }
  turnScheduled = false;
  sliceEnd = 0;
  current = queue.take();
  if (!current) return;
  const tasks = waiting.get(current) ?? [];
  waiting.delete(current);
  current.count++;
  current.delayMs += servedMs - current.queuedAt;
  tasks.shift()?.();
  if (tasks.length > 0) enqueue(current, tasks);
  startSlice(now());
}

// The global is a getter, which would cost more than the reading.
const clock = performance;

export const now = (): number => clock.now();

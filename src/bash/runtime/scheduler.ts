/**
 * All scripts in the process share one time slice per turn of the event loop, so the host's
 * stall stays short however many of them are busy.
 */
const sliceMs = 4;

let sliceEnd = 0;
let turnScheduled = false;

/** Waiting tasks by run. Runs take turns, so one run's many jobs cannot crowd out another's. */
const waiting = new Map<object, (() => void)[]>();

export function sliceIsSpent(now: number): boolean {
  if (sliceEnd === 0) startSlice(now);
  return now > sliceEnd;
}

export function waitForTurn(run: object): Promise<void> {
  return new Promise((resume) => {
    const tasks = waiting.get(run);
    if (tasks) tasks.push(resume);
    else waiting.set(run, [resume]);
    scheduleTurn();
  });
}

/** Wakes every waiting task of a run at once, so that they can unwind. */
export function wakeAll(run: object): void {
  for (const resume of waiting.get(run) ?? []) resume();
  waiting.delete(run);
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
  turnScheduled = false;
  sliceEnd = 0;
  const [next] = waiting;
  if (!next) return;
  const [run, tasks] = next;
  waiting.delete(run);
  tasks.shift()?.();
  if (tasks.length > 0) waiting.set(run, tasks);
  startSlice(now());
}

// The global is a getter, which would cost more than the reading.
const clock = performance;

export const now = (): number => clock.now();

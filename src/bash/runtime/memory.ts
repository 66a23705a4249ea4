import { Stop } from "./errors.js";
import { FairQueue } from "./fair-queue.js";
import { mebi } from "./limits.js";
import { collectGarbage, inMb, maxBytes, measure, type Pressure } from "./memory-gauge.js";
import { now } from "./scheduler.js";
import { deferred } from "./waiting.js";

/**
 * The memory of all runs in the process. Small runs are never held up. Above `throttleLevel`, large runs
 * grow one at a time, so that some finish and make room. Above `stopLevel`, the largest is stopped.
 */
const throttleLevel = 0.6;
const stopLevel = 0.9;

/** A run under `alwaysSmall` is small and one over `alwaysLarge` is large. In between, the number of runs decides. */
const alwaysSmall = mebi / 4;
const alwaysLarge = 8 * mebi;
const reviewMs = 20;
/** How long an admitted run may go without growing before the next is admitted. Ten times this when nearly full. */
const idleGraceMs = 200;
/** How long the system needs to take back collected memory, before it is measured again. */
const settleMs = 60;

interface Owner {
  readonly caller: unknown;
  readonly stopped?: Stop | undefined;
  /** Without it, the owner can only be made to wait. */
  stop?(reason: Stop): void;
}

const accounts = new Set<MemoryAccount>();
const queue = new FairQueue<MemoryAccount>();
let level = 0;
let timer: NodeJS.Timeout | undefined;
let reviewedAt = 0;
/** When garbage was collected, if memory has been full ever since and no run has been stopped. */
let collectedAt: number | undefined;
let stoppedAt = 0;

/** Called while memory is short, to drop what is only kept for speed. */
export const onMemoryShortage = new Set<() => void>();

/** About how many bytes one run has added to the process. */
export class MemoryAccount {
  inHeap = 0;
  outside = 0;
  /** It may grow although memory is above `throttleLevel`. */
  isAdmitted = false;
  grewAt = 0;
  readonly owner: Owner;
  private largestValue = 0;
  private growth = 0;
  private isClosed = false;
  private turn: { come: Promise<void>; resume: () => void } | undefined;

  constructor(owner: Owner) {
    this.owner = owner;
  }

  get size(): number {
    return this.inHeap + this.outside;
  }

  get isWaiting(): boolean {
    return this.turn !== undefined;
  }

  get isLarge(): boolean {
    return this.size > Math.max(alwaysSmall, Math.min(alwaysLarge, maxBytes() / 16 / accounts.size));
  }

  add(inHeap: number, outside = 0): void {
    this.inHeap += inHeap;
    this.outside += outside;
    this.growth += inHeap + outside;
    if (this.growth > alwaysSmall || this.growth < -alwaysSmall) this.report();
  }

  /** Nothing counts the values in expansions and pipes one by one, so the largest seen serves as an estimate. */
  addValue(size: number): void {
    if (size <= this.largestValue) return;
    const more = size - this.largestValue;
    this.largestValue = size;
    this.add(more);
  }

  /** Gives a promise if the run must wait before it takes more. */
  wait(): Promise<void> | undefined {
    if (level < throttleLevel || (this.isAdmitted && level < stopLevel) || !accounts.has(this) || !this.isLarge)
      return undefined;
    if (!this.turn) {
      const { promise: come, resolve: resume } = deferred();
      this.turn = { come, resume };
      queue.add(this.owner.caller, this, this.isAdmitted);
      timer?.ref();
    }
    return this.turn.come;
  }

  resume(): void {
    this.turn?.resume();
    this.turn = undefined;
  }

  close(): void {
    this.isClosed = true;
    this.leave();
  }

  private report(): void {
    const grew = this.growth > 0;
    this.growth = 0;
    if (this.isClosed || this.size <= alwaysSmall) this.leave();
    else if (grew) {
      this.grewAt = now();
      accounts.add(this);
      timer ??= setInterval(review, reviewMs).unref();
      if (this.grewAt > reviewedAt + 1) review();
    }
  }

  private leave(): void {
    if (!accounts.delete(this)) return;
    queue.remove(this.owner.caller, this);
    this.isAdmitted = false;
    this.resume();
    if (accounts.size > 0) return;
    clearInterval(timer);
    timer = undefined;
    collectedAt = undefined;
    level = 0;
  }
}

/** What all running scripts hold. */
export function heldByRuns(): { inHeap: number; outside: number } {
  const total = { inHeap: 0, outside: 0 };
  for (const { inHeap, outside } of accounts) {
    total.inHeap += inHeap;
    total.outside += outside;
  }
  return total;
}

function review(): void {
  reviewedAt = now();
  const { inHeap, outside } = heldByRuns();
  const pressure = measure(inHeap, outside);
  level = pressure.level;
  if (level >= throttleLevel) for (const drop of onMemoryShortage) drop();
  if (level >= stopLevel) freeMemory(pressure);
  else {
    collectedAt = undefined;
    admit();
  }
  if (queue.size === 0) timer?.unref();
}

function admit(): void {
  const resumeAll = (isReady: (account: MemoryAccount) => boolean): void => {
    for (let next = queue.take(isReady); next; next = queue.take(isReady)) next.resume();
  };
  resumeAll((account) => level < throttleLevel || account.isAdmitted || !account.isLarge);
  const since = now() - (level < (throttleLevel + stopLevel) / 2 ? idleGraceMs : 10 * idleGraceMs);
  if (queue.size === 0 || [...accounts].some(({ isAdmitted, grewAt }) => isAdmitted && grewAt > since)) return;
  const next = queue.take() as MemoryAccount;
  queue.charge(next.owner.caller, 1);
  next.isAdmitted = true;
  next.grewAt = now();
  next.resume();
}

/** One step at each review: collect garbage, see whether that was enough, and only then stop a run. */
function freeMemory(pressure: Pressure): void {
  const largest = largestRun();
  if (!largest && queue.size > 0) {
    if (pressure.hasGarbage) collectGarbage();
    admit();
  }
  if (!largest || now() < stoppedAt + settleMs) return;
  if (pressure.hasGarbage) {
    if (collectedAt === undefined && collectGarbage()) collectedAt = now();
    if (collectedAt === undefined || now() < collectedAt + settleMs) return;
  }
  collectedAt = undefined;
  stoppedAt = now();
  const message = `${pressure.describe()}. This call was stopped as the largest, at about ${inMb(largest.size)}. Work on less data at a time, or try again later.`;
  largest.owner.stop?.(new Stop("limit", message));
}

/** The largest run of the caller who holds the most. */
function largestRun(): MemoryAccount | undefined {
  const large = [...accounts].filter((account) => account.isLarge && account.owner.stop && !account.owner.stopped);
  const byCaller = new Map<unknown, number>();
  for (const { owner, size } of large) byCaller.set(owner.caller, (byCaller.get(owner.caller) ?? 0) + size);
  const totalOf = ({ owner }: MemoryAccount): number => byCaller.get(owner.caller) ?? 0;
  return large.sort((left, right) => totalOf(right) - totalOf(left) || right.size - left.size)[0];
}

import type { Budget } from "./budget.js";
import { Stop } from "./errors.js";
import { FairQueue } from "./fair-queue.js";
import { now } from "./scheduler.js";
import { deferred } from "./waiting.js";

/**
 * Who may have a thread. A few start at once. More start only while those are stalled, since
 * a thread may be waiting on a pipe for the very command that asks for the next, as in `jq | jq | jq`.
 */
const atOncePerRun = 3;
const maxPerRun = 32;
/** The limit is for each worker module, so that a quick regex or schema check does not queue behind jq. */
let atOncePerModule: number | undefined;
const maxShared = 32;
const maxPerCaller = 16;

/** A thread counts as stalled once it has waited `blockedMs` for its pipes, or spent `longMs` on one task. */
const blockedMs = 10;
const longMs = 1000;
const deadlockMs = 2000;

interface Slot {
  readonly module: string;
  readonly budget: Budget;
  startedAt: number;
  /** Set while the thread waits for the host. */
  blockedAt: number | undefined;
}

interface Request {
  readonly slot: Slot;
  readonly grant: () => void;
}

const taken = new Set<Slot>();
const queue = new FairQueue<Request>();
let timer: NodeJS.Timeout | undefined;
/** The one run that may exceed the shared limits. Otherwise runs that each hold some threads could deadlock. */
let exemptRun: Budget | undefined;

export async function takeSlot(module: string, budget: Budget): Promise<Slot> {
  budget.throwIfStopped();
  const slot: Slot = { module, budget, startedAt: 0, blockedAt: undefined };
  const { promise: granted, resolve: grant } = deferred();
  const request = { slot, grant };
  queue.add(budget.caller, request);
  if (isReady(request) || queue.size === 1) grantSlots();
  if (taken.has(slot)) return slot;
  await budget.queued("a worker thread", granted, () => {
    queue.remove(budget.caller, request);
    if (taken.has(slot)) giveBack(slot);
  });
  return slot;
}

/** Whether several callers are using so many threads that they could take the processor from the main thread. */
export function isContended({ caller }: Budget): boolean {
  return taken.size + queue.size > atOncePerRun && [...taken].some(({ budget }) => budget.caller !== caller);
}

export function giveBack(slot: Slot): void {
  taken.delete(slot);
  if (![...taken].some(({ budget }) => budget.root === exemptRun)) exemptRun = undefined;
  grantSlots();
}

function grantSlots(): void {
  for (let next = takeReady(); next; next = takeReady()) {
    const { slot, grant } = next;
    if (!isWithinShare(slot)) exemptRun = slot.budget.root;
    queue.charge(slot.budget.caller, 1);
    slot.startedAt = now();
    taken.add(slot);
    grant();
  }
  clearTimeout(timer);
  if (queue.size > 0) timer = setTimeout(grantSlots, 2 * blockedMs);
}

/** Only the first of a run's requests for a module is tested, since the run may have thousands that are alike. */
function takeReady(): Request | undefined {
  const seen = new Map<Budget, string>();
  return queue.take((request) => {
    const { budget, module } = request.slot;
    if (seen.get(budget.root) === module) return false;
    seen.set(budget.root, module);
    return isReady(request);
  });
}

const slotsWhere = (test: (slot: Slot) => boolean): Slot[] => [...taken].filter(test);

function isBlocked({ blockedAt }: Slot, forMs = blockedMs): boolean {
  return blockedAt !== undefined && now() - blockedAt > forMs;
}

function isWithinShare({ budget }: Slot): boolean {
  const ofCaller = slotsWhere((other) => other.budget.caller === budget.caller).length;
  const shared = slotsWhere((other) => other.budget.root !== exemptRun).length;
  // The last quarter of the threads is reserved for callers who have none.
  return ofCaller === 0 ? shared < maxShared : ofCaller < maxPerCaller && shared < maxShared * 0.75;
}

function isReady({ slot }: Request): boolean {
  const { budget, module } = slot;
  const ofRun = slotsWhere((other) => other.budget.root === budget.root);
  if (ofRun.length >= maxPerRun) {
    if (ofRun.every((other) => other.budget === budget && isBlocked(other, deadlockMs))) refuse(budget);
    return false;
  }
  if (ofRun.length > 0 && ofRun.every((other) => isBlocked(other))) {
    return isWithinShare(slot) || (exemptRun ?? budget.root) === budget.root;
  }
  if (ofRun.length >= atOncePerRun || !isWithinShare(slot)) return false;
  const ofModule = slotsWhere((other) => other.module === module);
  atOncePerModule ??= Math.min(16, Math.max(4, process.getBuiltinModule("node:os").availableParallelism()));
  const surplus = ofModule.length - atOncePerModule;
  // Extra threads slow the others, so the time that counts as stalled grows with their number.
  return (
    surplus < 0 || ofModule.every((other) => isBlocked(other) || now() - other.startedAt > longMs * (1 + 3 * surplus))
  );
}

function refuse({ root }: Budget): void {
  const message = `over ${maxPerRun} commands of one pipeline need a thread each, as jq does on large input. Join them, or go through a file.`;
  // Not from within the queue's own search, since stopping changes the queue.
  queueMicrotask(() => root.stop(new Stop("limit", message)));
}

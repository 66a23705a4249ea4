import { type Drain, Stop } from "./errors.js";
import { defaultLimits, LimitError, type Limits } from "./limits.js";
import { MemoryAccount } from "./memory.js";
import { now, RunTurns, sliceIsSpent, waitForTurn, wakeAll } from "./scheduler.js";
import { longestWaitMs } from "./waiting.js";

/** Units of `spend` between looks at the clock. A unit is about one character or one simple step. */
const unitsPerTick = 4096;

/** `memorySize` counts characters of text, and parsed data is several times larger, so 3 real bytes count as 1. */
const bytesPerUnit = 3;

/** Is told which parts of a run are waiting, and which keep using up their time slices. */
export interface BudgetObserver {
  idle(budget: Budget, until: Promise<unknown>): void;
  busy(budget: Budget): void;
}

/**
 * The time and memory that a run may use, and the way to stop it. A job or a `timeout` command
 * gets a child, which can be stopped alone.
 */
export class Budget {
  readonly limits: Limits;
  /** The budget of the whole run. */
  readonly root: Budget;
  stopped: Stop | undefined;
  /** Set on the root once the run may make no more calls. */
  draining: Drain | undefined;
  /** Work that cannot yield adds itself here, and refuses to go on once it has kept others waiting too long. */
  workSinceTick = 0;

  /** Set on the root, for the whole run. */
  observer: BudgetObserver | undefined;

  private parent: Budget | undefined;
  private readonly account: MemoryAccount;
  private readonly turns: RunTurns;
  /** The longest wait for something that the whole process shares. */
  private longestWait: { what: string; ms: number } | undefined;
  private deadline: number;
  private timer: NodeJS.Timeout | undefined;
  private listeners: Set<(reason: Stop) => void> | undefined;
  private controller: AbortController | undefined;
  private detach: (() => void) | undefined;
  private credit = unitsPerTick;
  private held = 0;
  private pauses = 0;
  private pausedAt = 0;

  constructor(timeoutMs = Number.POSITIVE_INFINITY, limits: Limits = defaultLimits, parent?: Budget) {
    this.limits = limits;
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.turns = parent?.turns ?? new RunTurns();
    this.account = parent?.account ?? new MemoryAccount(this);
    this.deadline = now() + timeoutMs;
    this.stopped = parent?.stopped;
    this.detach = parent?.onStop((reason) => this.stop(reason));
    if (parent) this.arm();
  }

  /** Whom the run counts for in the fair queues for time, memory and threads. By default each run is its own caller. */
  get caller(): unknown {
    return this.turns.caller;
  }

  /** Call it before the run starts. Callers are told apart by `===`. */
  onBehalfOf(caller: unknown): this {
    this.turns.caller = caller;
    return this;
  }

  /** Call `close` on the child when its work is over. */
  child(timeoutMs?: number): Budget {
    return new Budget(timeoutMs, this.limits, this);
  }

  /** Whether it is `other`, or one of the budgets below it. */
  isWithin(other: Budget): boolean {
    return this === other || (this.parent?.isWithin(other) ?? false);
  }

  /** Makes it a child of the root, so that stopping its former parent no longer stops it. */
  moveToRoot(): void {
    this.detach?.();
    this.parent = this.root;
    this.detach = this.root.onStop((reason) => this.stop(reason));
  }

  /** Puts off the deadline. */
  extend(ms: number): void {
    this.deadline += ms;
    if (this.timer) this.arm();
  }

  close(): void {
    clearTimeout(this.timer);
    this.detach?.();
    if (this.root === this) this.account.close();
  }

  get remainingMs(): number {
    const left = this.deadline - (this.pauses > 0 ? this.pausedAt : now());
    return Math.max(0, this.root === this ? left : Math.min(left, this.root.remainingMs));
  }

  /** Aborts with the `Stop` as its reason. */
  get signal(): AbortSignal {
    if (!this.controller) {
      const controller = new AbortController();
      this.controller = controller;
      if (this.stopped) controller.abort(this.stopped);
      else this.onStop((reason) => controller.abort(reason));
    }
    return this.controller.signal;
  }

  /** Throws if the work must stop. Gives a promise, to be awaited, when it is time to let others run. */
  tick(): Promise<void> | undefined {
    const time = now();
    const { root } = this;
    if (time > root.deadline && root.pauses === 0) root.stop(new Stop("timeout"));
    this.throwIfStopped();
    this.workSinceTick = 0;
    const room = this.account.wait();
    if (room) return this.queued("memory", room).then(() => this.nextTurn());
    return sliceIsSpent(time) ? this.nextTurn() : undefined;
  }

  /** Goes to the back of the queue of busy tasks. */
  nextTurn(): Promise<void> {
    this.root.observer?.busy(this);
    return waitForTurn(this.turns).then(() => this.throwIfStopped());
  }

  /** `tick` for hot loops: it looks at the clock only once enough work has added up. */
  spend(units: number): Promise<void> | undefined {
    this.credit -= units;
    if (this.credit > 0) return undefined;
    this.credit = unitsPerTick;
    return this.tick();
  }

  throwIfStopped(): void {
    if (this.stopped) throw this.stopped;
  }

  /** Counts memory against the run's `memorySize`; a negative size gives it back. */
  hold(size: number): void {
    this.account.add(size);
    this.count(size);
  }

  /** As `hold`, for real bytes outside the JavaScript heap: WebAssembly memory, or the data of a worker. */
  holdBytes(bytes: number): void {
    this.account.add(0, bytes);
    this.count(bytes / bytesPerUnit);
  }

  /** Counts against `memorySize` alone: for what the session held before this run. */
  count(size: number): void {
    this.root.held += size;
    if (size > 0 && this.root.held > this.limits.memorySize) throw new LimitError("memorySize", this.limits);
  }

  /** Counts against the memory of the process alone: for what has a limit of its own, as files and output do. */
  occupy(inHeap: number, outside = 0): void {
    this.account.add(inHeap, outside);
  }

  /** Refuses a value of this size past `valueSize`. Call it before building the value. */
  checkSize(size: number): void {
    if (size > this.limits.valueSize) throw new LimitError("valueSize", this.limits);
    this.account.addValue(size);
  }

  /** Tells the process of a large value that is on its way through the run, such as a tool's result. */
  passValue(size: number): void {
    this.account.addValue(size);
  }

  stop(reason: Stop): void {
    if (this.stopped) return;
    this.stopped = reason;
    for (const listener of this.listeners ?? []) listener(reason);
    this.listeners = undefined;
    if (this.root === this) wakeAll(this.turns);
  }

  /** Returns the function that removes the listener. */
  onStop(listener: (reason: Stop) => void): () => void {
    // Only a run that waits needs a timer; a busy one meets its deadline in `tick`.
    if (!this.timer) this.arm();
    this.listeners ??= new Set();
    this.listeners.add(listener);
    return () => this.listeners?.delete(listener);
  }

  /** Waits for the work, or throws as soon as the budget stops. `abandon` then undoes the wait. */
  race<T>(work: Promise<T>, abandon?: () => void): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = (reason: Stop): void => {
        abandon?.();
        reject(reason);
      };
      if (this.stopped) giveUp(this.stopped);
      const forget = this.onStop(giveUp);
      work.then(
        (value) => {
          forget();
          resolve(value);
        },
        (error: unknown) => {
          forget();
          reject(error);
        },
      );
    });
  }

  /** As `race`, for a wait behind other runs. The longest such wait is named if the run times out. */
  async queued(what: string, turn: Promise<void>, abandon?: () => void): Promise<void> {
    const { root } = this;
    const start = now();
    const note = (): void => {
      const ms = now() - start;
      if (ms > (root.longestWait?.ms ?? 0)) root.longestWait = { what, ms };
    };
    await this.race(turn, () => {
      note();
      abandon?.();
    });
    note();
  }

  /** A sentence for the timeout notice, if the run spent long waiting for other runs. */
  get delayNote(): string | undefined {
    const { longestWait } = this.root;
    const forTime = { what: "the processor", ms: this.turns.delayMs };
    const { what, ms } = longestWait && longestWait.ms > forTime.ms ? longestWait : forTime;
    if (ms < 500) return undefined;
    return `It waited ${(ms / 1000).toFixed(1)} s for ${what}, which other work was using. Run less at once, or try again later.`;
  }

  sleep(ms: number): Promise<void> {
    let timer: NodeJS.Timeout;
    const elapsed = new Promise<void>((resolve) => {
      timer = setTimeout(resolve, Math.min(ms, longestWaitMs));
    });
    return this.idle(elapsed, () => clearTimeout(timer));
  }

  /** As `race`, and tells the observer that this budget is idle meanwhile. */
  idle<T>(until: Promise<T>, abandon?: () => void): Promise<T> {
    const wait = this.race(until, abandon);
    this.root.observer?.idle(this, wait);
    return wait;
  }

  /** Waits for a person. The run's clock stands still meanwhile, so the wait needs a limit of its own. */
  async offTheClock<T>(wait: Promise<T>): Promise<T> {
    const { root } = this;
    if (root.pauses++ === 0) root.pausedAt = now();
    root.arm();
    try {
      return await this.race(wait);
    } finally {
      if (--root.pauses === 0) root.deadline += now() - root.pausedAt;
      root.arm();
    }
  }

  private arm(): void {
    clearTimeout(this.timer);
    const left = this.deadline - now();
    if (this.pauses > 0 || this.stopped || left > longestWaitMs) return;
    this.timer = setTimeout(() => this.stop(new Stop("timeout")), left);
  }
}

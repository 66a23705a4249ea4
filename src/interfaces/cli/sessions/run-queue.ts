import { now } from "../../../bash/runtime/scheduler.js";

/** A wait for a stream that is shorter than this is the ordinary flow of a pipe. */
const stallMs = 100;

/** A run that has asked for its turn. */
export class QueuedRun {
  private waits = 0;
  private waitingSince = 0;
  private readonly isCall: boolean;

  constructor(isCall: boolean) {
    this.isCall = isCall;
  }

  /** Whether other runs may start beside it. */
  get yields(): boolean {
    return this.isCall || (this.waits > 0 && now() - this.waitingSince >= stallMs);
  }

  /** Marks a wait for the run's stdin or for its reader. */
  waitingFor<T>(stream: Promise<T>): Promise<T> {
    if (this.waits++ === 0) this.waitingSince = now();
    return stream.finally(() => this.waits--);
  }
}

/**
 * Scripts take turns, so that each sees the variables of the one before. But in `mcpsh ... | mcpsh ...` one waits for
 * the other, so a script that is held up by its streams lets the next one start. A lone tool call never waits.
 */
export class RunQueue {
  private readonly running = new Set<QueuedRun>();
  private readonly waiting: { turn: QueuedRun; start(): void }[] = [];
  private timer: NodeJS.Timeout | undefined;

  /** Gives nothing if the signal aborts first. */
  take(isCall: boolean, signal: AbortSignal): Promise<QueuedRun | undefined> {
    const turn = new QueuedRun(isCall);
    if (isCall || (this.running.size === 0 && this.waiting.length === 0)) {
      this.running.add(turn);
      return Promise.resolve(turn);
    }
    return new Promise((resolve) => {
      const waiter = { turn, start: () => resolve(turn) };
      this.waiting.push(waiter);
      signal.addEventListener("abort", () => {
        if (this.waiting.includes(waiter)) this.waiting.splice(this.waiting.indexOf(waiter), 1);
        resolve(undefined);
      });
      this.startNext();
    });
  }

  end(turn: QueuedRun): void {
    this.running.delete(turn);
    this.startNext();
  }

  private startNext(): void {
    clearTimeout(this.timer);
    const next = [...this.running].every((turn) => turn.yields) ? this.waiting.shift() : undefined;
    if (next) this.running.add(next.turn);
    next?.start();
    if (this.waiting.length > 0) this.timer = setTimeout(() => this.startNext(), stallMs / 2);
  }
}

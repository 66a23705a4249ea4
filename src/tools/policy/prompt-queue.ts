import type { Budget } from "../../bash/runtime/budget.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import type { Callbacks } from "./control.js";

/** A run's way to its user, who gets one question at a time, off the run's clock. */
export class PromptQueue {
  readonly callbacks: Callbacks;
  private readonly timeoutMs: number;
  private last: Promise<unknown> | undefined;
  private isAway = false;

  constructor(callbacks: Callbacks, timeoutMs: number) {
    this.callbacks = callbacks;
    this.timeoutMs = timeoutMs;
  }

  /** Throws if no answer comes in time. After that it throws at once, or a loop would wait again for each call. */
  ask<T>(put: (signal: AbortSignal) => Maybe<T>, budget: Budget): Promise<T> {
    const silence = (): never => {
      this.isAway = true;
      throw new Error(`no answer came within ${this.timeoutMs / 1000} s`);
    };
    const wait = async (): Promise<T> => {
      const { default: pTimeout } = await import("p-timeout");
      budget.throwIfStopped();
      if (this.isAway) silence();
      const withdrawal = new AbortController();
      const answer = budget.race(Promise.resolve(put(withdrawal.signal)));
      try {
        return await budget.offTheClock(pTimeout(answer, { milliseconds: this.timeoutMs, fallback: silence }));
      } catch (error) {
        withdrawal.abort(error);
        throw error;
      }
    };
    const answer = this.last?.then(wait, wait) ?? wait();
    this.last = answer;
    return budget.race(answer);
  }
}

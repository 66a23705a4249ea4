import pLimit from "p-limit";
import pTimeout from "p-timeout";
import type { Budget } from "../../bash/runtime/budget.js";
import type { Maybe } from "../../bash/runtime/maybe.js";

/** The person behind one run. They get one question at a time, off the run's clock. */
export class PromptQueue {
  private readonly timeoutMs: number;
  private readonly inTurn = pLimit(1);
  private isAway = false;

  constructor(timeoutMs: number) {
    this.timeoutMs = timeoutMs;
  }

  /** Throws if no answer comes in time. After that it throws at once, or a loop would wait again for each call. */
  ask<T>(put: (signal: AbortSignal) => Maybe<T>, budget: Budget): Promise<T> {
    const silence = (): never => {
      this.isAway = true;
      throw new Error(`no answer came within ${this.timeoutMs / 1000} s`);
    };
    const wait = async (): Promise<T> => {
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
    return budget.race(this.inTurn(wait));
  }
}

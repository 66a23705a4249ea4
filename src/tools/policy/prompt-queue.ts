import type { Budget } from "../../bash/runtime/budget.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import type { Callbacks } from "./control.js";

/** Puts a question through the queue's `callbacks`. The signal aborts when it is withdrawn. */
export type Prompt<T> = (signal: AbortSignal) => Maybe<T>;

/** A run's way to its user, who gets one question at a time, off the run's clock. */
export class PromptQueue {
  readonly callbacks: Callbacks;
  protected isAway = false;
  private readonly timeoutMs: number;
  private last: Promise<unknown> | undefined;

  constructor(callbacks: Callbacks, timeoutMs: number) {
    this.callbacks = callbacks;
    this.timeoutMs = timeoutMs;
  }

  /** Throws if no answer comes in time. After that it throws at once, or a loop would wait again for each call. */
  ask<T>(prompt: Prompt<T>, budget: Budget): Promise<T> {
    const put = (): Promise<T> => this.put(prompt, budget);
    const answer = this.last?.then(put, put) ?? put();
    this.last = answer;
    return budget.race(answer);
  }

  protected async put<T>(prompt: Prompt<T>, budget: Budget): Promise<T> {
    const silence = (): never => {
      this.isAway = true;
      throw new Error(`no answer came within ${this.timeoutMs / 1000} s`);
    };
    const { default: pTimeout } = await import("p-timeout");
    budget.throwIfStopped();
    if (this.isAway) silence();
    const withdrawal = new AbortController();
    const answer = budget.race(Promise.resolve(prompt(withdrawal.signal)));
    try {
      return await budget.offTheClock(pTimeout(answer, { milliseconds: this.timeoutMs, fallback: silence }));
    } catch (error) {
      withdrawal.abort(error);
      throw error;
    }
  }
}

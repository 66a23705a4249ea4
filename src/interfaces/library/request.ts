import type { Budget } from "../../bash/runtime/budget.js";
import { Stop } from "../../bash/runtime/errors.js";
import { atMost } from "../../bash/runtime/waiting.js";
import type { Preapproval } from "../../tools/policy/call-context.js";
import type { Callbacks } from "../../tools/policy/control.js";
import type { Config } from "../config/schema.js";
import type { Engine } from "./engine.js";
import type { CallOptions, RunOptions } from "./types.js";

export interface HostOptions extends CallOptions, Pick<RunOptions, "maxChars"> {
  /** How long the call has waited before reaching its session. */
  spentMs?: number;
  /** The part of `maxOutputChars` that the host needs for a line of its own. */
  reservedChars?: number;
  /** One of the people that a caller serves. Each has a stored workspace of their own. */
  endUser?: string;
  /** The stored workspace's revision, if the host has just read it. That saves a query. */
  workspaceRevision?: number;
  /**
   * Holds back the answer for work that would otherwise go on as a job, for as long as a job may take. With "script",
   * commands after `nohup` or `disown` still become jobs.
   */
  waitsForJobs?: boolean | "script";
  preapproval?: Preapproval;
}

/** The part of `timeoutMs` that is kept for unwinding and answering, since the caller's own clock is running too. */
export function windDownMs(timeoutMs: number): number {
  return Math.min(1000, timeoutMs / 10);
}

/** Only the operator can let a call choose its cap. Models that must fill in every argument send null or 0 for none. */
export function capFor({ maxOutputChars, maxRequestedOutputChars }: Config, requested = 0): number {
  if (maxRequestedOutputChars === undefined || !(requested >= 1)) return maxOutputChars;
  return Math.min(Math.floor(requested), Math.max(maxOutputChars, maxRequestedOutputChars));
}

/** Someone waiting for an answer: by when they need it, how long it may be, and how to reach them meanwhile. */
export class ShellRequest {
  readonly timeLeftMs: number;
  readonly windDownMs: number;
  readonly maxOutputChars: number;
  readonly callbacks: Callbacks;
  readonly preapproval: Preapproval | undefined;
  readonly endUser: string | undefined;
  readonly workspaceRevision: number | undefined;
  readonly signal: AbortSignal | undefined;

  constructor({ config, handlers, closed }: Engine, options: HostOptions) {
    if (closed) throw new Error("the shell is closed");
    this.windDownMs = windDownMs(config.timeoutMs);
    this.timeLeftMs = config.timeoutMs - this.windDownMs - (options.spentMs ?? 0);
    this.maxOutputChars = capFor(config, options.maxChars) - (options.reservedChars ?? 0);
    this.endUser = options.endUser;
    this.workspaceRevision = options.workspaceRevision;
    this.signal = options.signal;
    this.preapproval = options.preapproval;
    this.callbacks = {
      onApproval: options.onApproval ?? handlers.onApproval,
      onQuestion: options.onQuestion ?? handlers.onQuestion,
      onProgress: options.onProgress ?? handlers.onProgress,
    };
  }

  /**
   * Starts the run's work and waits for it. Cancelling the request cancels the run. The answer is due whether or not
   * a stopped run has unwound, so the result may be the `Stop`.
   */
  follow<T>(budget: Budget, start: () => Promise<T>, hasStarted = (): boolean => true): Promise<T | Stop> {
    const { signal } = this;
    const outcome = (): Promise<T | Stop> =>
      outcomeWithin(budget, start(), () => (hasStarted() ? this.windDownMs / 2 : 0));
    if (!signal) return outcome();
    const cancel = (): void => budget.root.stop(new Stop("cancelled"));
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    return outcome().finally(() => signal.removeEventListener("abort", cancel));
  }
}

/** The work's result, or the budget's `Stop` if the work has not unwound `unwindMs` after that. */
export function outcomeWithin<T>(budget: Budget, work: Promise<T>, unwindMs: () => number): Promise<T | Stop> {
  return budget.race(work).catch(async (error: unknown) => {
    if (!(error instanceof Stop)) throw error;
    let result: T | Stop = error;
    const waitMs = unwindMs();
    if (waitMs > 0)
      await atMost(
        waitMs,
        work.then((unwound) => (result = unwound)),
      );
    return result;
  });
}

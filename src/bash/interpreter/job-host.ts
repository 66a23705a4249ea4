import type { Context } from "../command/context.js";
import type { Budget } from "../runtime/budget.js";
import type { Stop } from "../runtime/errors.js";
import type { StateChange } from "./changes.js";
import type { BackgroundJob } from "./execution/jobs.js";
import type { JobTaints } from "./taint/jobs.js";

/** A job that has outlived the run which started it. */
export interface HostedJob {
  readonly number: number;
  readonly pid: number;
  readonly text: string;
  /** Absent while it runs. */
  readonly status: number | undefined;
  /** Whether it is running, or has output or a status that no answer has shown yet. */
  readonly isListed: boolean;
  /** As in `Running` or `Exit 2`. */
  readonly state: string;
  /** What it is doing, for `jobs`. */
  readonly detail: string;
  /** The process that ran it has gone, and no answer has reported that yet. */
  readonly isLostUnseen: boolean;
}

/** Keeps jobs from one run to the next. Without one, every job ends with its run. */
export interface JobHost {
  /** Oldest first. */
  readonly jobs: readonly HostedJob[];
  /** The call that started the run has been answered. */
  readonly isAnswered: boolean;
  /** Settles when the run is over, with all the jobs that it left. */
  readonly ended: Promise<void>;
  /** Tells whether the run may end without the job. It throws if there are too many. `name` is the command's. */
  keep(job: BackgroundJob, name: string): boolean;
  /** Prints the jobs' output until all have ended, or with `isAny` the first, and gives those that have. */
  wait(jobs: readonly HostedJob[], io: Context, isAny: boolean): Promise<HostedJob[]>;
  /** Waits, on `budget`, until it has ended. */
  kill(job: HostedJob, reason: Stop, budget: Budget): Promise<void>;
  /**
   * Hands over, once, what the jobs that have ended assigned. `apply` tells whether it took a change.
   * Gives the taints of the jobs whose end no answer has reported yet.
   */
  bringBack(apply: (change: StateChange) => boolean): JobTaints[];
}

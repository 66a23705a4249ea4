import type { StateChange } from "../../../bash/interpreter/changes.js";
import type { Budget } from "../../../bash/runtime/budget.js";
import { Stop } from "../../../bash/runtime/errors.js";
import { deferred } from "../../../bash/runtime/waiting.js";
import { clip, oneLine, shortList } from "../../../bash/text/prose.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import { digestOf } from "./assignments.js";
import { type JobRecord, SessionJob } from "./job.js";

/** A call through which a job can reach the user. */
export interface Asker {
  readonly callbacks: Callbacks;
  /** It stops at the call's deadline, and when the call is cancelled. */
  readonly clock: Budget;
  canAsk: boolean;
  /** Asks in its turn, and holds back the call's answer meanwhile. */
  attend<T>(ask: () => Promise<T>): Promise<T>;
}

/** An approval or a question that waits for the session's next call. */
export interface WaitingQuestion {
  readonly budget: Budget;
  askThrough(asker: Asker): void;
}

/** As after SIGKILL. */
const lostStatus = 137;
const maxTextChars = 60;
/** Past this many, the oldest that the reader has been told of are forgotten. */
const maxRemembered = 50;

/** The jobs of one session. */
export class JobTable {
  /** Oldest first. */
  jobs: SessionJob[] = [];
  readonly questions = new Set<WaitingQuestion>();
  /** Set once the session has ended. */
  closedBy: Stop | undefined;
  private change: ReturnType<typeof deferred<void>> | undefined;

  get isRunning(): boolean {
    return this.jobs.some(({ running }) => running);
  }

  /** A job keeps the number and the process id that its script knew it by, if they are free. */
  add(text: string, pid: number, number = 0): SessionJob {
    const listed = this.jobs.filter(({ isListed }) => isListed).map((job) => job.number);
    const pids = this.jobs.map((job) => job.pid);
    const job = new SessionJob({
      number: number > 0 && !listed.includes(number) ? number : Math.max(0, ...listed) + 1,
      pid: pids.includes(pid) ? Math.max(...pids) + 1 : pid,
      text: clip(oneLine(text.trim().slice(0, 4 * maxTextChars)), maxTextChars),
      report: "",
    });
    const told = this.jobs.filter(({ record }) => record.isTold);
    const forgotten = told.slice(0, Math.max(0, told.length - maxRemembered));
    this.jobs = [...this.jobs.filter((old) => old.number !== job.number && !forgotten.includes(old)), job];
    return job;
  }

  /** Settles when a job prints, asks or ends. */
  nextChange(): Promise<void> {
    this.change ??= deferred();
    return this.change.promise;
  }

  announce(): void {
    this.change?.resolve();
    this.change = undefined;
  }

  isAsking({ running }: SessionJob): boolean {
    return running !== undefined && [...this.questions].some(({ budget }) => budget.isWithin(running.budget));
  }

  /** Marks unfinished jobs that do not run here as lost. Call it only in the process that should be running them. */
  markLost(): void {
    for (const { record, running } of this.jobs) {
      if (record.status === undefined && !running) Object.assign(record, { status: lostStatus, isLost: true });
    }
  }

  bringBack(apply: (change: StateChange) => boolean): void {
    for (const [index, { record }] of this.jobs.entries()) {
      const { assignments, supersedes = [] } = record;
      if (!assignments) continue;
      record.assignments = record.supersedes = undefined;
      const refused = assignments.filter(
        ({ to, from }) =>
          !apply({ to, replaces: (now) => [from, digestOf(to), ...supersedes].includes(digestOf(now)) }),
      );
      const digests = assignments.map(({ to }) => digestOf(to));
      for (const { record: later } of this.jobs.slice(index + 1))
        if (later.status === undefined || later.assignments)
          later.supersedes = [...(later.supersedes ?? []), ...digests];
      if (refused.length === 0) continue;
      const names = refused.map(({ to }) => to.name);
      const { taints } = record;
      record.taints = taints && { ...taints, variables: taints.variables.filter(([name]) => !names.includes(name)) };
      record.report = `${record.report}\nA later call also set ${shortList(names)}, and that stands.`.trimStart();
    }
  }

  /** Cancels the running jobs, and any that a call in progress leaves. */
  async close(cause = "its session ended"): Promise<void> {
    const reason = new Stop("cancelled", cause);
    this.closedBy = reason;
    const running = this.jobs.flatMap((job) => job.running ?? []);
    for (const job of running) job.stop(reason);
    await Promise.all(running.map(({ ended }) => ended));
  }

  stored(): JobRecord[] | undefined {
    return this.jobs.length > 0 ? this.jobs.map((job) => job.stored()) : undefined;
  }

  recall(records: readonly JobRecord[] = []): void {
    this.jobs = records.map((record) => new SessionJob(record));
  }
}

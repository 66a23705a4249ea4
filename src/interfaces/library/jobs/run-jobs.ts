import {
  failureBehind,
  type JobTaints,
  type TaintedNames,
  taintedFiles,
} from "../../../bash/interpreter/taint/jobs.js";
import type { Taintable } from "../../../bash/io/taint.js";
import type { Budget } from "../../../bash/runtime/budget.js";
import { Stop } from "../../../bash/runtime/errors.js";
import { type CallEntry, recordedCalls } from "../../../tools/policy/call-record.js";
import { type Engine, shutdown } from "../engine.js";
import { outcomeWithin } from "../request.js";
import type { Run } from "../run.js";
import type { Workspace } from "../workspace.js";
import type { Activity } from "./activity.js";
import type { JobAssignment } from "./assignments.js";
import type { SessionJob } from "./job.js";
import type { JobSlot } from "./slots.js";
import { watchComputing } from "./watchdog.js";

/** How a job's files reach the store and the host. */
export interface JobSaving {
  saveSoon(): void;
  /** Gives the job's status, which a failure to save may change. `isLast`: the run has no other job. */
  saveAtEnd(status: number, isLast: boolean): Promise<number>;
}

/** What becomes a job: the processes under one budget. */
interface Part {
  readonly budget: Budget;
  readonly work: Promise<number>;
  stop(reason: Stop): void;
  assignments?(): JobAssignment[];
  taintedVariables?(): TaintedNames;
}

let accounting: typeof import("../../../tools/policy/account.js") | undefined;

/** A snapshot lists a running job's calls and cannot await an import, so this is loaded at the first tool call. */
export function loadAccounting(): void {
  if (!accounting) void import("../../../tools/policy/account.js").then((loaded) => (accounting = loaded));
}

const unwindMs = 1000;

/** The parts of one run that have become jobs of the session, each followed to its end. */
export class RunJobs {
  /** The script's exit status, if it became a job and has ended. */
  scriptStatus: number | undefined;
  /** Collects the taints of what the run prints to stdout. */
  readonly printed: Taintable & { content: string } = { content: "" };
  private readonly engine: Engine;
  private readonly run: Run;
  private readonly activity: Activity;
  private readonly workspace: Workspace;
  private readonly saving: JobSaving;
  private readonly running = new Map<Budget, SessionJob>();
  private readonly accounted = new Set<CallEntry>();
  private readonly endings = new Set<Promise<void>>();

  constructor(engine: Engine, run: Run, activity: Activity, workspace: Workspace, saving: JobSaving) {
    this.engine = engine;
    this.run = run;
    this.activity = activity;
    this.workspace = workspace;
    this.saving = saving;
  }

  get any(): SessionJob | undefined {
    return this.running.size > 0 ? this.running.values().next().value : undefined;
  }

  /** Whether the run has left any job, though it may have ended since. */
  get wereLeft(): boolean {
    return this.endings.size > 0;
  }

  jobOf(budget: Budget | undefined): SessionJob | undefined {
    for (const [part, job] of this.running) if (budget?.isWithin(part)) return job;
    return undefined;
  }

  hasOtherThan(part: Budget): boolean {
    return this.running.size > Number(this.running.has(part));
  }

  /** Settles when all have ended, also those that they start meanwhile. */
  async ended(): Promise<void> {
    for (const ending of this.endings) await ending;
  }

  /** The tool calls of a job, or without one those of the script. Each is given only once. */
  takeEntries(job?: SessionJob): CallEntry[] {
    const entries = this.entriesOf(job);
    for (const entry of entries) this.accounted.add(entry);
    return entries;
  }

  add(job: SessionJob, slot: JobSlot, part: Part): void {
    const { budget, stop } = part;
    const table = this.workspace.jobs;
    const ended = this.follow(job, part).finally(() => {
      this.running.delete(budget);
      this.engine.jobSlots.release(slot);
      job.running = undefined;
      table.announce();
    });
    const detail = (): string =>
      table.isAsking(job) ? "waiting for the user's approval or answer" : this.activity.describe(budget);
    job.running = { budget, ended, stop, detail, account: () => this.accountOf(this.entriesOf(job)) };
    slot.ended = ended;
    this.running.set(budget, job);
    this.endings.add(ended);
    if (table.closedBy) stop(table.closedBy);
  }

  /** A call that never reached the gate has no budget, so it counts for whichever job ends next. */
  private entriesOf(job: SessionJob | undefined): CallEntry[] {
    return this.run.context.record.entries.filter(
      (entry) => !this.accounted.has(entry) && (this.jobOf(this.activity.budgetOf(entry)) ?? job) === job,
    );
  }

  private accountOf(entries: readonly CallEntry[]): string {
    const maxChars = this.run.context.maxOutputChars / 3;
    return (entries.length > 0 && accounting?.accountOf(entries, maxChars, undefined)) || "";
  }

  private async follow(job: SessionJob, { budget, work, stop, assignments, taintedVariables }: Part): Promise<void> {
    const { engine, run, saving } = this;
    const { outputs } = this.workspace;
    const onTick = saving.saveSoon;
    const unwatch = watchComputing(budget, this.activity, engine.config.timeoutMs, { stop, onTick });
    const outcome = await outcomeWithin(budget, work, () => unwindMs).finally(unwatch);
    const { draining } = budget.root;
    const stopped = budget.stopped ?? (outcome === draining?.exitCode ? draining : undefined);
    const ownStatus = stopped?.exitCode ?? (outcome instanceof Stop ? outcome.exitCode : outcome);
    const status = await saving.saveAtEnd(ownStatus, !this.hasOtherThan(budget));
    const entries = this.takeEntries(job);
    const { notices, attachments } = run.context;
    // Whatever the job printed may never be read, so every failure counts as unseen.
    const conclusion = await run.conclusion(true, (record) => outputs.saveCalls(record), { stopped, entries });
    const lines = [...notices, conclusion || (entries.length > 1 ? this.accountOf(entries) : "")];
    const report = lines
      .filter(Boolean)
      .join("\n")
      .replace(/^mcpsh: /gm, "");
    notices.clear();
    job.output.settle(outputs);
    job.calls = recordedCalls(entries);
    const taints: JobTaints = {
      output: stopped ? `job ${job.number} (cut off)` : failureBehind(this.printed),
      variables: taintedVariables?.() ?? [],
      files: taintedFiles(this.workspace.fs),
    };
    Object.assign(job.record, {
      taints,
      status,
      report,
      attachments: attachments.splice(0),
      assignments: assignments?.(),
    });
    if (budget === run.script) this.scriptStatus = status;
    if (stopped === shutdown) engine.gate.warn(`job ${job.number} was cut off. ${countsOf(entries)}`);
  }
}

/** For the operator's log, which gets no arguments. */
function countsOf(entries: readonly CallEntry[]): string {
  const unknown = entries.filter(({ outcome }) => outcome === "unknown").map(({ tool }) => tool);
  const finished = entries.filter(({ outcome }) => outcome === "ok" || outcome === "error").length;
  return `Tool calls finished: ${finished}. Outcome unknown: ${[...new Set(unknown)].join(", ") || "none"}.`;
}

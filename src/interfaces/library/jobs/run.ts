import type { Context } from "../../../bash/command/context.js";
import type { StateChange } from "../../../bash/interpreter/changes.js";
import type { BackgroundJob } from "../../../bash/interpreter/execution/jobs.js";
import type { Interpreter } from "../../../bash/interpreter/interpreter.js";
import type { HostedJob, JobHost } from "../../../bash/interpreter/job-host.js";
import type { JobTaints } from "../../../bash/interpreter/taint/jobs.js";
import type { Output } from "../../../bash/io/streams.js";
import type { Budget } from "../../../bash/runtime/budget.js";
import { ShellError, Stop } from "../../../bash/runtime/errors.js";
import { now } from "../../../bash/runtime/scheduler.js";
import { deferred } from "../../../bash/runtime/waiting.js";
import { notify } from "../../../tools/policy/call-context.js";
import type { CallEntry } from "../../../tools/policy/call-record.js";
import type { RequestScope } from "../../../tools/policy/request-scope.js";
import type { Progress } from "../../../tools/protocol/source.js";
import type { Engine } from "../engine.js";
import type { ShellRequest } from "../request.js";
import { Run } from "../run.js";
import type { Workspace } from "../workspace.js";
import { Activity } from "./activity.js";
import { assignmentsBetween } from "./assignments.js";
import type { SessionJob } from "./job.js";
import { JobPrompts } from "./prompts.js";
import { JobRequest, stillRunningCode, waitCutOff } from "./request.js";
import { type JobSaving, loadAccounting, RunJobs } from "./run-jobs.js";
import type { JobSlot } from "./slots.js";
import { allowsJobs, longTimeoutOf } from "./time-limits.js";
import { watchComputing } from "./watchdog.js";

export interface JobRunSetup extends JobSaving {
  readonly script: string;
  readonly workspace: Workspace;
  /** See `HostOptions.waitsForJobs`. */
  readonly waitsForJobs: boolean | "script";
}

/**
 * A run that may outlive its call. The root budget has the jobs' deadline. Below it are the script's, and that of
 * each command after `nohup` or `disown`; each of those can become a job of the session.
 */
export class JobRun extends Run implements JobHost {
  override readonly script: Budget;
  readonly request: JobRequest;
  readonly ownJobs: RunJobs;
  /** Whether the script itself has become a job. */
  hasBecomeJob = false;
  jobOutputChars = 0;
  private readonly setup: JobRunSetup;
  private readonly activity = new Activity();
  private readonly givenTaints = new Set<JobTaints>();
  private readonly closing = deferred();
  /** Commands under `nohup` or `disown`. They become jobs if they still run when the call is answered. */
  private readonly kept = new Map<BackgroundJob, JobSlot>();
  private started: { interpreter: Interpreter; work: Promise<number>; leave(status: number): void } | undefined;

  constructor(engine: Engine, scope: RequestScope, request: ShellRequest, setup: JobRunSetup) {
    super(engine, scope, request);
    const { workspace } = setup;
    const { jobTimeoutMs = 0, policy } = engine.config;
    this.setup = setup;
    this.allow(jobTimeoutMs, "jobTimeoutMs");
    this.script = this.budget.child();
    this.budget.observer = this.activity;
    this.request = new JobRequest(request, workspace, this.budget, () => this.stopScript(waitCutOff));
    this.request.clock.onStop(({ kind }) => kind === "timeout" && this.atDeadline());
    this.context = { ...this.context, prompts: new JobPrompts(this.request, workspace.jobs, policy.askTimeoutMs) };
    this.ownJobs = new RunJobs(engine, this, this.activity, workspace, setup);
  }

  get jobs(): readonly HostedJob[] {
    return this.setup.workspace.jobs.jobs;
  }

  get isAnswered(): boolean {
    return this.request.isOver;
  }

  get ended(): Promise<void> {
    return this.closing.promise;
  }

  /** Gives the script's status, or `stillRunningCode` as soon as it becomes a job. */
  follow(interpreter: Interpreter, work: Promise<number>): Promise<number> {
    return new Promise((leave) => {
      this.started = { interpreter, work, leave };
      void work.then(leave);
    });
  }

  /** An output that passes writes on, until the writer becomes a job. From then on they go to the job's output. */
  routed(output: Output, isError: boolean): Output {
    const write: Output["write"] = (text, budget) => {
      const job = this.ownJobs.jobOf(budget) ?? this.ownJobs.any;
      if (!job) return output.write(text, budget);
      this.jobOutputChars += text.length;
      job.output.write(isError, text, budget);
      return this.setup.workspace.jobs.announce();
    };
    return isError ? { ...output, write } : { ...output, write, isEnd: false, origin: this.ownJobs.printed };
  }

  /** Turns the kept commands into jobs. Call it when the script has ended or become a job. */
  leaveJobs(): void {
    // This answer reports the ended script's failed calls, so they must not taint the output of its jobs.
    if (!this.request.isOver && !this.hasBecomeJob) this.ownJobs.printed.taints = undefined;
    this.request.isOver = true;
    for (const [job, slot] of this.budget.stopped ? [] : this.kept) this.adopt(job, slot);
  }

  keep(job: BackgroundJob, name: string): boolean {
    if (!allowsJobs(this.engine.config)) this.noteNotKept(name);
    if (!allowsJobs(this.engine.config) || this.setup.waitsForJobs === true) return false;
    const slot = this.newSlot();
    const cause = this.engine.jobSlots.take(slot);
    if (cause) {
      const fate = name === "nohup" ? "Its command was not run" : "The job ends with this call";
      // The command's own errors mostly go to a file.
      notify(this.context, `${name} was refused: ${cause}. ${fate}. Use wait or kill, or xargs -P in one job.`);
      throw new ShellError(cause, { exitCode: 125 });
    }
    if (this.request.isOver) this.adopt(job, slot);
    else {
      this.kept.set(job, slot);
      void wholeOf(job).then(() => this.kept.delete(job) && this.engine.jobSlots.release(slot));
    }
    return true;
  }

  wait(jobs: readonly HostedJob[], io: Context, isAny: boolean): Promise<HostedJob[]> {
    const wanted = new Set(jobs as SessionJob[]);
    const own = this.ownJobs.jobOf(io.budget);
    if (own && wanted.has(own)) throw new ShellError("a job cannot wait for itself", { exitCode: 127 });
    return this.request.wait([...wanted], io, isAny);
  }

  async kill(job: HostedJob, reason: Stop, budget: Budget): Promise<void> {
    const { running } = job as SessionJob;
    running?.stop(reason);
    if (running) await budget.race(running.ended);
  }

  bringBack(apply: (change: StateChange) => boolean): JobTaints[] {
    if (this.request.isOver) return [];
    const table = this.setup.workspace.jobs;
    table.markLost();
    table.bringBack(apply);
    const fresh = table.jobs.flatMap(({ record: { taints } }) =>
      taints && !this.givenTaints.has(taints) ? taints : [],
    );
    for (const taints of fresh) this.givenTaints.add(taints);
    return fresh;
  }

  override began(entry: CallEntry, source: string, budget: Budget): void {
    const { config } = this.engine;
    super.began(entry, source, budget);
    loadAccounting();
    this.activity.began(entry, budget, (config.jobTimeoutMs ?? longTimeoutOf(config, source)) !== undefined);
  }

  progressed(entry: CallEntry, progress: Progress): void {
    const { request, activity } = this;
    activity.update(entry, { progress });
    const followers = request.isOver ? this.ownJobs.jobOf(activity.budgetOf(entry))?.followers : [request.callbacks];
    for (const { onProgress } of followers ?? []) onProgress?.(progress, { tool: entry.tool });
  }

  finished(entry: CallEntry): void {
    this.activity.update(entry, { endedAt: now() });
  }

  override close(): void {
    this.script.close();
    super.close();
    this.closing.resolve();
  }

  protected override stopNotice(stop: Stop): string {
    if (stop !== waitCutOff) return super.stopNotice(stop);
    const onlyWaits = /^\s*wait[ \t%\d$!]*\s*$/.test(this.setup.script);
    return onlyWaits ? "" : "mcpsh: the script ended at its wait, so any commands after that were not run.";
  }

  private atDeadline(): void {
    const { script, activity, started, setup } = this;
    if (script.stopped || this.request.isOver) return;
    const reason = this.reasonToStop();
    const stop = (cause: Stop): void => this.stopScript(cause);
    if (reason) stop(reason);
    else if (setup.waitsForJobs) {
      const { timeoutMs } = this.engine.config;
      void this.ended.then(watchComputing(script, activity, timeoutMs, { stop, onTick: setup.saveSoon }));
    } else if (started) this.becomeJob(started);
  }

  /**
   * Why the script must stop at the deadline. It may go on if it is in a tool call, or sleeps or briefly computes after
   * one.
   */
  private reasonToStop(): Stop | undefined {
    const { script, activity } = this;
    const { timeoutMs, jobTimeoutMs } = this.engine.config;
    const sinceCallMs = activity.sinceCallMs(script);
    if (this.request.waits > 0 && sinceCallMs > 0) return waitCutOff;
    if (!this.started || this.limitMs <= timeoutMs) return this.timeout();
    const hasCalled = Number.isFinite(activity.sinceCallMs(this.budget));
    if (hasCalled && Math.min(sinceCallMs, activity.sinceIdleMs(script)) < timeoutMs / 3) return undefined;
    return this.timeout(jobTimeoutMs ? " Only a script that waits on tools goes on as a job." : "");
  }

  private timeout(why = ""): Stop {
    return new Stop("timeout", this.timeoutNotice(this.engine.config.timeoutMs) + why);
  }

  private becomeJob({ interpreter, work, leave }: NonNullable<JobRun["started"]>): void {
    const slot = this.newSlot();
    const cause = this.engine.jobSlots.take(slot);
    if (cause) {
      this.stopScript(this.timeout(` It could not go on as a job: ${cause}.`));
      return;
    }
    const detached = interpreter.detach();
    const before = detached.values();
    this.hasBecomeJob = true;
    this.leaveJobs();
    const job = this.setup.workspace.jobs.add(this.setup.script, detached.pid);
    this.ownJobs.add(job, slot, {
      budget: this.script,
      work,
      stop: (reason) => this.stopScript(reason),
      assignments: () => assignmentsBetween(before, detached.values()),
      taintedVariables: detached.taintedVariables,
    });
    leave(stillRunningCode);
  }

  private adopt(kept: BackgroundJob, slot: JobSlot): void {
    const { budget, text, pid, number } = kept;
    const job = this.setup.workspace.jobs.add(text, pid, number);
    this.kept.delete(kept);
    this.ownJobs.add(job, slot, { budget, work: wholeOf(kept), stop: (reason) => budget.stop(reason) });
  }

  /** Stops the script. If it has no kept commands or other jobs, this stops the whole run. */
  private stopScript(reason: Stop): void {
    const sparesOthers = this.kept.size > 0 || this.ownJobs.hasOtherThan(this.script);
    (sparesOthers ? this.script : this.budget).stop(reason);
  }

  private newSlot(): JobSlot {
    return { table: this.setup.workspace.jobs, subject: this.owner.caller?.subject };
  }
}

/** Its status, once the jobs that it started have ended too. */
async function wholeOf(job: BackgroundJob): Promise<number> {
  const status = await job.ended;
  await job.closed;
  return status;
}

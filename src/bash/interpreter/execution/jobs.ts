import { textInput } from "../../io/streams.js";
import type { Failure } from "../../io/taint.js";
import type { Budget } from "../../runtime/budget.js";
import { internalError, Stop } from "../../runtime/errors.js";
import { enforce } from "../../runtime/limits.js";
import { always, type Maybe, repeat } from "../../runtime/maybe.js";
import { deferred } from "../../runtime/waiting.js";
import type { ShellProcess, Step } from "../shell.js";
import { runChild } from "./subshell.js";

export interface BackgroundJob {
  readonly pid: number;
  /** As in `%1`; 0 for a process substitution. */
  number: number;
  readonly text: string;
  readonly budget: Budget;
  /** The process, while it runs. */
  shell: ShellProcess | undefined;
  status: number | undefined;
  /** The failed calls behind its status. */
  causes?: readonly Failure[] | undefined;
  /** Resolves with the exit status, and never rejects. */
  readonly ended: Promise<number>;
  /** Settles once the jobs that it started have ended too. */
  closed?: Promise<void>;
  /** Set by `nohup` or `disown`: the job may outlive the run. */
  isKept?: boolean;
  /** Resolved when the job is kept, to wake the processes that no longer have to wait for it. */
  kept?: ReturnType<typeof deferred<void>> | undefined;
}

const rememberedJobs = 30_000;

/** Counts a job or a pipeline stage against `limits.jobs`. */
export function concurrently({ run, budget }: ShellProcess, work: () => Maybe<number>): Maybe<number> {
  enforce(budget.limits, "jobs", run.concurrent + 1);
  run.concurrent++;
  return always(work, () => run.concurrent--);
}

export function startJob(
  sh: ShellProcess,
  body: Step,
  text: string,
  prepare: (child: ShellProcess) => void,
): BackgroundJob {
  const budget = sh.budget.child();
  const child = sh.fork(budget);
  prepare(child);
  const finish = (status: number): number => {
    job.status = status;
    job.causes = child.tracker?.causes;
    job.shell = undefined;
    for (let owner: ShellProcess | undefined = sh; owner; owner = owner.parent) owner.runningJobs?.delete(job);
    // Its own jobs may live on, and must still stop with the run.
    job.closed = Promise.resolve(jobsEnded(child)).then(() => budget.close());
    return status;
  };
  const fail = (error: unknown): number => {
    if (error instanceof Stop) return finish(error.exitCode);
    budget.root.stop(new Stop("cancelled", internalError(error), 1));
    return finish(1);
  };
  // The parent goes on first, as it does in bash.
  const running = concurrently(sh, () => Promise.resolve().then(() => runChild(child, body, true))) as Promise<number>;
  const job: BackgroundJob = {
    pid: child.pid,
    number: 0,
    text,
    budget,
    shell: child,
    status: undefined,
    ended: running.then(finish, fail),
  };
  child.job = job;
  for (let owner: ShellProcess | undefined = sh; owner; owner = owner.job?.isKept ? undefined : owner.parent) {
    owner.runningJobs ??= new Set();
    owner.runningJobs.add(job);
  }
  remember(sh.run.jobs, job);
  sh.lastJobPid = job.pid;
  return job;
}

/** A long run forgets the statuses of its oldest jobs, as bash does. */
function remember(jobs: Map<number, BackgroundJob>, job: BackgroundJob): void {
  jobs.set(job.pid, job);
  if (jobs.size < 2 * rememberedJobs) return;
  for (const { pid, status } of [...jobs.values()].slice(0, rememberedJobs)) if (status !== undefined) jobs.delete(pid);
}

export function compileBackground(step: Step, text: string): Step {
  return (sh) => {
    if (sh.budget.root.draining) throw sh.budget.root.draining;
    const job = startJob(sh, step, text, (child) => {
      if (child.descriptors[0] === sh.run.stdin) child.setDescriptor(0, { input: textInput("") });
    });
    job.number = (sh.jobs.at(-1)?.number ?? highestHosted(sh)) + 1;
    if (sh.jobs.push(job) > 2 * rememberedJobs) sh.jobs = sh.jobs.filter(({ pid }) => sh.run.jobs.has(pid));
    return sh.budget.tick()?.then(() => 0) ?? 0;
  };
}

function highestHosted({ run }: ShellProcess): number {
  return Math.max(0, ...(run.host?.jobs.map(({ isListed, number }) => (isListed ? number : 0)) ?? []));
}

/** Lets a job outlive the run, where the host allows it. `name` is the command that asks. */
export function keepJob(job: BackgroundJob, name: string): void {
  const { shell } = job;
  if (!shell || enclosingJobs(shell).some(({ isKept }) => isKept)) return;
  const { host, commands } = shell.run;
  if (!host) commands.noteNotKept(name);
  if (!host?.keep(job, name)) return;
  job.isKept = true;
  job.budget.moveToRoot();
  for (let owner = shell.parent; owner; owner = owner.parent) {
    // Whoever reads a pipe that the job writes to still waits for it.
    const pipe = owner.parent && owner.descriptors[1];
    if (pipe?.output && !pipe.output.isShown && shell.descriptors.includes(pipe)) continue;
    for (const released of [job, ...(shell.runningJobs ?? [])]) owner.runningJobs?.delete(released);
  }
  for (const released of [job, ...(shell.runningJobs ?? [])]) {
    released.kept?.resolve();
    released.kept = undefined;
  }
}

/** The `&` jobs that a process is part of, innermost first. */
export function enclosingJobs(sh: ShellProcess | undefined): BackgroundJob[] {
  return sh ? [...(sh.job?.number ? [sh.job] : []), ...enclosingJobs(sh.parent)] : [];
}

/** Waits for the jobs that a process, or any below it, left running: they may still write to its pipe. */
export function jobsEnded(sh: ShellProcess): Maybe<void> {
  return repeat(() => {
    const [running] = sh.runningJobs ?? [];
    return running ? endedOrKept(sh, running).then(() => true) : false;
  });
}

export function endedOrKept(sh: ShellProcess, job: BackgroundJob): Promise<unknown> {
  if (!sh.run.host) return job.ended;
  job.kept ??= deferred();
  return Promise.race([job.ended, job.kept.promise]);
}

import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { takeBackFromJobs } from "../changes.js";
import { type BackgroundJob, enclosingJobs, endedOrKept, keepJob } from "../execution/jobs.js";
import type { HostedJob } from "../job-host.js";
import type { ShellProcess } from "../shell.js";
import { taintRest } from "../taint/jobs.js";
import { inheritCauses } from "../taint/tracker.js";
import { assign } from "../variables/access.js";
import { requireReference } from "../variables/reference.js";
import { defineBuiltin, eachOperand, printed } from "./define.js";
import { findJob, impliedJobs, isOwn, listedJobs, mainShell } from "./job-lookup.js";

async function waitForHosted(sh: ShellProcess, jobs: HostedJob[], io: Context, isAny: boolean): Promise<HostedJob[]> {
  const lost = jobs.find(({ isLostUnseen }) => isLostUnseen);
  if (lost) taintRest(sh, `job ${lost.number} (lost)`);
  const ended = (await sh.run.host?.wait(jobs, io, isAny)) ?? [];
  takeBackFromJobs(mainShell(sh));
  return ended;
}

function forget(sh: ShellProcess, job: BackgroundJob): void {
  const index = sh.jobs.indexOf(job);
  if (index >= 0) sh.jobs.splice(index, 1);
}

async function endOf(sh: ShellProcess, job: BackgroundJob): Promise<number> {
  if (!job.isKept) await sh.budget.race(endedOrKept(sh, job));
  // The host checks a kept job's own use of time, so this process counts as idle while it waits.
  return job.status ?? sh.budget.idle(job.ended);
}

function firstToEnd(sh: ShellProcess, jobs: readonly BackgroundJob[]): Promise<BackgroundJob> | BackgroundJob {
  const ended = jobs.find(({ status }) => status !== undefined);
  return ended ?? sh.budget.race(Promise.race(jobs.map((job) => job.ended.then(() => job))));
}

export const jobBuiltins: Command[] = [
  defineBuiltin({
    name: "wait",
    summary: "Wait for background jobs",
    operands: "[PID | %JOB]...",
    options: {
      n: { short: "n", help: "wait for the next one to end" },
      p: { short: "p", value: "NAME", help: "store its process id" },
      f: { short: "f" },
    },
    async run(sh, { options, operands, io }) {
      const named = operands.map((id) => findJob(sh, id));
      const candidates = operands.length > 0 ? named : [...sh.jobs, ...impliedJobs(sh)];
      const known = candidates.filter((job) => job !== undefined);
      if (options.n && known.length === 0) return 127;
      const own = known.filter(isOwn);
      const hosted = known.filter((job): job is HostedJob => !isOwn(job));
      if (options.n && own.length > 0 && hosted.length > 0)
        throw new UsageError("-n cannot mix jobs of this call with those of earlier calls");
      const ended = hosted.length > 0 ? await waitForHosted(sh, hosted, io, options.n === true) : [];
      let status = 0;
      for (const [index, job] of (options.n ? [ended[0] ?? (await firstToEnd(sh, own))] : candidates).entries()) {
        if (!job) await io.warn(`${operands[index]}: not a job of this ${sh.run.host ? "session" : "call"}`);
        status = job ? (job.status ?? (await endOf(sh, job as BackgroundJob))) : 127;
        if (job && isOwn(job)) {
          forget(sh, job);
          inheritCauses(sh, job.causes);
        }
        if (job && options.p) assign(sh, requireReference(sh, options.p), String(job.pid));
      }
      // A plain `wait` reports a failed job of an earlier call, whose status has not been shown yet.
      return options.n || operands.length > 0 ? status : (ended.findLast((job) => job.status)?.status ?? 0);
    },
  }),
  defineBuiltin({
    name: "jobs",
    summary: "List background jobs",
    options: {
      p: { short: "p", help: "only process ids" },
      r: { short: "r", help: "only running jobs" },
      l: { short: "l", help: "with process ids" },
    },
    run(sh, { options, operands, io }) {
      if (operands.length > 0) {
        throw new UsageError("operands are not supported", { hint: "Run jobs alone, or test one with kill -0 PID." });
      }
      const isForScript = options.p || options.r;
      const earlier = isForScript ? impliedJobs(sh) : (sh.run.host?.jobs.filter(({ isListed }) => isListed) ?? []);
      const all = [...earlier, ...listedJobs(sh)];
      const line = (job: BackgroundJob | HostedJob): string => {
        const mark = job === all.at(-1) ? "+" : job === all.at(-2) ? "-" : " ";
        const [state, end] = isOwn(job) ? ["Running", " &"] : [job.state, job.detail && `  # ${job.detail}`];
        return `[${job.number}]${mark} ${options.l ? job.pid : ""} ${state.padEnd(24)}${job.text}${end}`;
      };
      // Bash drops an ended job between commands, so `$(jobs | wc -l)` counts the running ones.
      const shown = all.filter((job) => job.status === undefined || !(isForScript || isOwn(job)));
      return printed(io, shown.map(options.p ? ({ pid }) => String(pid) : line));
    },
  }),
  defineBuiltin({
    name: "disown",
    summary: "Let jobs outlive this call, if the config has jobTimeoutMs",
    operands: "[PID | %JOB]...",
    options: { a: { short: "a", help: "all jobs" }, h: { short: "h", help: "leave them on this call's list" } },
    run(sh, { options, operands, io }) {
      const implied = options.a ? sh.jobs.map(({ pid }) => String(pid)) : ["%%"];
      return eachOperand(io, operands.length > 0 ? operands : implied, (id) => {
        const job = findJob(sh, id);
        if (!job) throw new ShellError(`${id}: no such job`);
        if (!isOwn(job)) return;
        keepJob(job, "disown");
        if (!options.h) forget(sh, job);
      });
    },
  }),
  defineBuiltin({
    name: "nohup",
    summary: "Run a command. With &, it outlives this call, if the config has jobTimeoutMs",
    operands: "COMMAND [ARG]...",
    longArguments: true,
    usageExitCode: 125,
    run(sh, { operands }) {
      if (operands.length === 0)
        throw new UsageError("missing operand", { exitCode: 125, hint: "Try: nohup COMMAND &" });
      const [job] = enclosingJobs(sh);
      if (job) keepJob(job, "nohup");
      return sh.spawn(operands);
    },
  }),
];

import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import type { BackgroundJob } from "../execution/jobs.js";
import type { HostedJob } from "../job-host.js";
import type { ShellProcess } from "../shell.js";

/** A subshell, as in `kill $(jobs -p)`, lists its parent's jobs. */
export function listedJobs(sh: ShellProcess): BackgroundJob[] {
  return sh.jobs.length > 0 || !sh.parent || sh.isMain ? sh.jobs : listedJobs(sh.parent);
}

export function isOwn(job: BackgroundJob | HostedJob): job is BackgroundJob {
  return "budget" in job;
}

/**
 * The jobs of earlier calls that a plain `wait` or `kill $(jobs -p)` covers. There are none if this script has
 * jobs of its own, or has itself become a job.
 */
export function impliedJobs(sh: ShellProcess): HostedJob[] {
  const { host, jobs } = sh.run;
  const listed = host && !host.isAnswered ? host.jobs.filter(({ isListed }) => isListed) : [];
  return listed.length === 0 || [...jobs.values()].some(({ number }) => number > 0) ? [] : listed;
}

export function mainShell(sh: ShellProcess): ShellProcess {
  return sh.parent ? mainShell(sh.parent) : sh;
}

export function findJob(sh: ShellProcess, id: string): BackgroundJob | HostedJob | undefined {
  const hosted = sh.run.host?.jobs ?? [];
  if (/^\d+$/.test(id)) return sh.run.jobs.get(Number(id)) ?? hosted.find(({ pid }) => pid === Number(id));
  if (!id.startsWith("%")) throw new ShellError(`${preview(id)}: not a process id or job`);
  if (/^%[%+-]?$/.test(id)) return [...hosted, ...sh.jobs].at(id === "%-" ? -2 : -1);
  return [...sh.jobs, ...hosted].find(({ number, text }) => id === `%${number}` || text.startsWith(id.slice(1)));
}

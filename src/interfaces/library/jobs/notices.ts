// What an answer says about the session's jobs.
import type { SavedOutputs } from "../answer/saved-outputs.js";
import type { SessionJob } from "./job.js";
import type { JobTable } from "./table.js";

export interface WaitOutcome {
  /** The jobs that this call waited for, and that are still running. */
  readonly pending: ReadonlySet<SessionJob>;
  /** Those whose end this call's `wait` saw. */
  readonly collected: ReadonlySet<SessionJob>;
}

const noWait: WaitOutcome = { pending: new Set(), collected: new Set() };

/**
 * The lines about jobs for an answer. Past `maxChars`, the details go to a file. A job's end is reported once, and
 * again by the `wait` that collects it.
 */
export function jobNotices(table: JobTable, outputs: SavedOutputs, maxChars: number, news = noWait): string {
  const { pending, collected } = news;
  table.markLost();
  const isNews = (job: SessionJob): boolean =>
    job.running ? job.isNew || pending.has(job) || table.isAsking(job) : collected.has(job) || !job.record.isTold;
  const jobs = table.jobs.filter(isNews);
  const lineOf = (job: SessionJob): string =>
    job.running ? runningLine(job, table.isAsking(job)) : endedLines(job, collected.has(job));
  const text = jobs.map(lineOf).join("\n");
  for (const job of jobs) job.isNew = false;
  for (const job of jobs.filter(({ running }) => !running)) {
    job.record.isTold = true;
    job.record.taints = undefined;
    job.record.isCollected ||= collected.has(job);
  }
  if (text.length <= maxChars) return text;
  const path = outputs.save(outputs.nextPath(), `${text}\n`);
  const states = jobs.map(({ number, state }) => `%${number} ${state}`).join(", ");
  return `mcpsh: jobs: ${states}. Do not repeat them; use wait.${path ? ` Read ${path}` : ""}`;
}

function runningLine({ number, text, detail }: SessionJob, isAsking: boolean): string {
  const state = isAsking ? "It is waiting for the user's approval or answer. " : detail && `So far: ${detail}. `;
  return `mcpsh: job ${number} (${text}) is still running. ${state}Do not repeat it. To collect it, run: wait %${number}`;
}

function endedLines(job: SessionJob, isCollected: boolean): string {
  const { number, text, status, report, isLost } = job.record;
  const end = isLost
    ? "was lost, because the process that ran it has ended. It may have made more tool calls than are known, so check before repeating it."
    : `has ended with status ${status}.`;
  const advice = job.hasOutput && !isCollected ? ` For its output, run: wait %${number}` : "";
  return `mcpsh: job ${number} (${text}) ${end}${advice}\n${report}`.trimEnd();
}

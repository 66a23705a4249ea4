import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { ShellError, Stop, UsageError } from "../../runtime/errors.js";
import type { Maybe } from "../../runtime/maybe.js";
import { singleQuote } from "../../text/quote.js";
import { preview } from "../../text/text.js";
import { takeBackFromJobs } from "../changes.js";
import { type BackgroundJob, enclosingJobs, endedOrKept, keepJob } from "../execution/jobs.js";
import { signalName, signals } from "../execution/traps.js";
import { firstPid } from "../identity.js";
import type { HostedJob } from "../job-host.js";
import type { ShellProcess } from "../shell.js";
import { taintRest } from "../taint/jobs.js";
import { inheritCauses } from "../taint/tracker.js";
import { assign } from "../variables/access.js";
import { requireReference } from "../variables/reference.js";
import { defineBuiltin, eachOperand, printed } from "./define.js";

/** Signals that end no process. */
const harmless = new Set(["EXIT", "CHLD", "CONT", "URG", "WINCH"]);

/** A subshell, as in `kill $(jobs -p)`, lists its parent's jobs. */
function listedJobs(sh: ShellProcess): BackgroundJob[] {
  return sh.jobs.length > 0 || !sh.parent || sh.isMain ? sh.jobs : listedJobs(sh.parent);
}

function isOwn(job: BackgroundJob | HostedJob): job is BackgroundJob {
  return "budget" in job;
}

/**
 * What a plain `wait` or `kill $(jobs -p)` takes in of earlier calls. It is nothing in a script that has jobs of its
 * own, or that has become one.
 */
function impliedJobs(sh: ShellProcess): HostedJob[] {
  const { host, jobs } = sh.run;
  const listed = host && !host.isAnswered ? host.jobs.filter(({ isListed }) => isListed) : [];
  return listed.length === 0 || [...jobs.values()].some(({ number }) => number > 0) ? [] : listed;
}

function mainShell(sh: ShellProcess): ShellProcess {
  return sh.parent ? mainShell(sh.parent) : sh;
}

async function waitForHosted(sh: ShellProcess, jobs: HostedJob[], io: Context, isAny: boolean): Promise<HostedJob[]> {
  const lost = jobs.find(({ isLostUnseen }) => isLostUnseen);
  if (lost) taintRest(sh, `job ${lost.number} (lost)`);
  const ended = (await sh.run.host?.wait(jobs, io, isAny)) ?? [];
  takeBackFromJobs(mainShell(sh));
  return ended;
}

function findJob(sh: ShellProcess, id: string): BackgroundJob | HostedJob | undefined {
  const hosted = sh.run.host?.jobs ?? [];
  if (/^\d+$/.test(id)) return sh.run.jobs.get(Number(id)) ?? hosted.find(({ pid }) => pid === Number(id));
  if (!id.startsWith("%")) throw new ShellError(`${preview(id)}: not a process id or job`);
  if (/^%[%+-]?$/.test(id)) return [...hosted, ...sh.jobs].at(id === "%-" ? -2 : -1);
  return [...sh.jobs, ...hosted].find(({ number, text }) => id === `%${number}` || text.startsWith(id.slice(1)));
}

function forget(sh: ShellProcess, job: BackgroundJob): void {
  const index = sh.jobs.indexOf(job);
  if (index >= 0) sh.jobs.splice(index, 1);
}

async function endOf(sh: ShellProcess, job: BackgroundJob): Promise<number> {
  if (!job.isKept) await sh.budget.race(endedOrKept(sh, job));
  // A kept job answers for its own computing.
  return job.status ?? sh.budget.idle(job.ended);
}

function firstToEnd(sh: ShellProcess, jobs: readonly BackgroundJob[]): Promise<BackgroundJob> | BackgroundJob {
  const ended = jobs.find(({ status }) => status !== undefined);
  return ended ?? sh.budget.race(Promise.race(jobs.map((job) => job.ended.then(() => job))));
}

function signalSelf(sh: ShellProcess, signal: string): void {
  const target = mainShell(sh);
  if (target.traps.has(signal) && signal !== "KILL") target.pendingSignals.push(signal);
  else if (!harmless.has(signal)) throw new ShellError("the shell itself cannot be killed", { hint: "Use exit." });
}

function sendSignal(sh: ShellProcess, id: string, signal: string): Maybe<void> {
  const job = findJob(sh, id);
  if (!job || job.status !== undefined) throw new ShellError(`${id}: no such process`);
  const reason = new Stop("killed", signal, 128 + signals.indexOf(signal));
  if (!isOwn(job)) return harmless.has(signal) ? undefined : sh.run.host?.kill(job, reason, sh.budget);
  if (job.shell?.traps.has(signal) && !["KILL", "EXIT"].includes(signal)) job.shell.pendingSignals.push(signal);
  else if (!harmless.has(signal)) job.budget.stop(reason);
}

function requireSignal(text: string): string {
  const signal = signalName(text);
  if (!signal || /^(STOP|TSTP|TT..)$/.test(signal)) throw new ShellError(`${preview(text)}: unsupported signal`);
  return signal;
}

function trapName(text: string): string {
  return /^(ERR|RETURN)$/i.test(text) ? text.toUpperCase() : requireSignal(text);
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
      // The reader of an earlier call is still owed that call's status.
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
  defineBuiltin({
    name: "kill",
    summary: "Stop background jobs",
    operands: "[-SIGNAL | -s SIGNAL] PID | %JOB...",
    run(sh, { operands: args, io }) {
      const [first = "", second] = args;
      if (first === "-l") {
        const describe = (text: string): string =>
          /^\d+$/.test(text) ? requireSignal(String(Number(text) % 128)) : String(signals.indexOf(requireSignal(text)));
        return printed(io, second === undefined ? [signals.slice(1).join(" ")] : args.slice(1).map(describe));
      }
      const flagCount = first === "-s" || first === "-n" ? 2 : /^-[^-]/.test(first) ? 1 : 0;
      const signal = requireSignal(["TERM", first.slice(1), second][flagCount] ?? "");
      const ids = args.slice(flagCount).filter((id) => id !== "--");
      if (ids.length === 0) throw new UsageError("missing process id", { hint: "Try: kill $!" });
      return eachOperand(io, ids, (id) =>
        id === String(firstPid) ? signalSelf(sh, signal) : sendSignal(sh, id, signal),
      );
    },
  }),
  defineBuiltin({
    name: "trap",
    summary: "Run a command at EXIT, ERR, RETURN or a signal, during this call",
    operands: "[COMMAND | -] EVENT...",
    options: { p: { short: "p", help: "print the traps" } },
    run(sh, { options, operands, io }) {
      const [action, ...events] = operands;
      if (action === undefined || options.p) {
        const wanted = operands.map(trapName);
        const order = [...signals, "ERR", "RETURN"].filter((name) => wanted.length === 0 || wanted.includes(name));
        const lines = order.flatMap((name) => {
          const command = sh.traps.get(name);
          const shown = signals.indexOf(name) > 0 ? `SIG${name}` : name;
          return command === undefined ? [] : `trap -- ${singleQuote(command)} ${shown}`;
        });
        return printed(io, lines);
      }
      const resets = events.length === 0 || /^\d+$/.test(action);
      const command = resets || action === "-" ? undefined : action;
      return eachOperand(io, resets ? operands : events, (event) => sh.setTrap(trapName(event), command));
    },
  }),
];

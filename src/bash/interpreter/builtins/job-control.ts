import type { Command } from "../../command/command.js";
import { ShellError, Stop, UsageError } from "../../runtime/errors.js";
import { singleQuote } from "../../text/quote.js";
import { preview } from "../../text/text.js";
import type { Job } from "../execution/jobs.js";
import { signalName, signals } from "../execution/traps.js";
import { firstPid } from "../identity.js";
import type { Shell } from "../shell.js";
import { inheritCauses } from "../taint/tracker.js";
import { assign } from "../variables/access.js";
import { requireReference } from "../variables/reference.js";
import { defineBuiltin, eachOperand, printed } from "./define.js";

/** Signals that end no process. */
const harmless = new Set(["EXIT", "CHLD", "CONT", "URG", "WINCH"]);

/** A subshell, as in `kill $(jobs -p)`, lists its parent's jobs. */
function listedJobs(sh: Shell): Job[] {
  return sh.jobs.length > 0 || !sh.parent || sh.isMain ? sh.jobs : listedJobs(sh.parent);
}

function findJob(sh: Shell, id: string): Job | undefined {
  if (/^\d+$/.test(id)) return sh.run.jobs.get(Number(id));
  if (!id.startsWith("%")) throw new ShellError(`${preview(id)}: not a process id or job`);
  if (/^%[%+-]?$/.test(id)) return sh.jobs.at(id === "%-" ? -2 : -1);
  return sh.jobs.find(({ number, text }) => id === `%${number}` || text.startsWith(id.slice(1)));
}

function forget(sh: Shell, job: Job): void {
  const index = sh.jobs.indexOf(job);
  if (index >= 0) sh.jobs.splice(index, 1);
}

function firstToEnd(sh: Shell, jobs: readonly Job[]): Promise<Job> | Job {
  const ended = jobs.find(({ status }) => status !== undefined);
  return ended ?? sh.budget.race(Promise.race(jobs.map((job) => job.ended.then(() => job))));
}

function signalSelf(sh: Shell, signal: string): void {
  let target = sh;
  while (target.parent) target = target.parent;
  if (target.traps.has(signal) && signal !== "KILL") target.pendingSignals.push(signal);
  else if (!harmless.has(signal)) throw new ShellError("the shell itself cannot be killed", { hint: "Use exit." });
}

function sendSignal(sh: Shell, id: string, signal: string): void {
  const job = findJob(sh, id);
  if (!job?.shell) throw new ShellError(`${id}: no such process`);
  if (job.shell.traps.has(signal) && !["KILL", "EXIT"].includes(signal)) job.shell.pendingSignals.push(signal);
  else if (!harmless.has(signal)) job.budget.stop(new Stop("killed", signal, 128 + signals.indexOf(signal)));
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
      const candidates = operands.length > 0 ? named : [...sh.jobs];
      const known = candidates.filter((job) => job !== undefined);
      if (options.n && known.length === 0) return 127;
      let status = 0;
      for (const [index, job] of (options.n ? [await firstToEnd(sh, known)] : candidates).entries()) {
        if (!job) await io.warn(`${operands[index]}: not a job of this call`);
        status = job ? (job.status ?? (await sh.budget.race(job.ended))) : 127;
        if (job) forget(sh, job);
        inheritCauses(sh, job?.causes);
        if (job && options.p) assign(sh, requireReference(sh, options.p), String(job.pid));
      }
      return options.n || operands.length > 0 ? status : 0;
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
      const all = listedJobs(sh);
      const line = (job: Job): string => {
        const mark = job === all.at(-1) ? "+" : job === all.at(-2) ? "-" : " ";
        return `[${job.number}]${mark} ${options.l ? job.pid : ""} ${"Running".padEnd(24)}${job.text} &`;
      };
      // Bash drops an ended job between commands, so `$(jobs | wc -l)` counts the running ones.
      const running = all.filter(({ status }) => status === undefined);
      return printed(io, running.map(options.p ? ({ pid }) => String(pid) : line));
    },
  }),
  defineBuiltin({
    name: "disown",
    summary: "Take jobs off the list that wait and jobs use. They still end with this call",
    operands: "[PID | %JOB]...",
    options: { a: { short: "a", help: "all jobs" } },
    run(sh, { options, operands, io }) {
      if (options.a) sh.jobs = [];
      return eachOperand(io, operands.length > 0 || options.a ? operands : ["%%"], (id) => {
        const job = findJob(sh, id);
        if (!job) throw new ShellError(`${id}: no such job`);
        forget(sh, job);
      });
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

import type { Command } from "../../command/command.js";
import { ShellError, Stop, UsageError } from "../../runtime/errors.js";
import type { Maybe } from "../../runtime/maybe.js";
import { signalName, signals } from "../../runtime/signals.js";
import { singleQuote } from "../../text/quote.js";
import { preview } from "../../text/text.js";
import { firstPid } from "../identity.js";
import type { ShellProcess } from "../shell.js";
import { defineBuiltin, eachOperand, printed } from "./define.js";
import { findJob, isOwn, mainShell } from "./job-lookup.js";

/** Signals that end no process. */
const harmless = new Set(["EXIT", "CHLD", "CONT", "URG", "WINCH"]);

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

export const signalBuiltins: Command[] = [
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

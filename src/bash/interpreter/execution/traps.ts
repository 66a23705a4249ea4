import { after, always, type Maybe } from "../../runtime/maybe.js";
import type { ShellProcess } from "../shell.js";
import { runText } from "./run-text.js";

/** Signal names by number, as on Linux. */
export const signals: readonly string[] = (
  "EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU " +
  "URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
).split(" ");

/** The plain name for `15`, `term` or `SIGTERM`. */
export function signalName(text: string): string | undefined {
  const name = /^\d+$/.test(text) ? signals[Number(text)] : text.toUpperCase().replace(/^SIG/, "");
  return name !== undefined && signals.includes(name) ? name : undefined;
}

/** Runs a trap with `$?` set to `status`. Gives that status back, unless the trap exits or returns. */
export function runTrap(sh: ShellProcess, signal: string, status: number): Maybe<number> {
  const action = sh.traps.get(signal);
  if (!action || sh.runningTrap) return status;
  const { flow, pipeStatus } = sh;
  sh.flow = undefined;
  sh.status = status;
  sh.runningTrap = true;
  const trapStatus = always(
    () => runText(sh, action),
    () => {
      sh.runningTrap = false;
    },
  );
  return after(trapStatus, (final) => {
    if (sh.flow) return final;
    sh.flow = flow;
    sh.pipeStatus = pipeStatus;
    return status;
  });
}

export function runPendingTraps(sh: ShellProcess, status: number): Maybe<number> {
  const signal = sh.pendingSignals.shift();
  return signal === undefined ? status : after(runTrap(sh, signal, status), (final) => runPendingTraps(sh, final));
}

import { after, always, type Maybe } from "../../runtime/maybe.js";
import type { ShellProcess } from "../shell.js";
import { runText } from "./run-text.js";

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

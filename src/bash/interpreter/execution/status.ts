import { ShellError } from "../../runtime/errors.js";
import { after, afterIn, always, type Maybe } from "../../runtime/maybe.js";
import type { ScriptRange } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import { runPendingTraps, runTrap } from "./traps.js";

export const succeed: Step = () => 0;

/** For a command that bash parses, and refuses only when it is reached. */
export function refusal(message: string): Step {
  return (sh) => after(sh.report(new ShellError(message)), () => concluded(sh, 1));
}

/** Runs the steps in order, keeping `$?`, until one breaks, returns or exits. */
export function sequence(steps: readonly Step[]): Step {
  const runFrom = (sh: ShellProcess, start: number, previous: number): Maybe<number> => {
    let status = previous;
    for (let index = start; ; index++) {
      if (index > 0) sh.status = status;
      if (index === steps.length || sh.flow) return status;
      const result = (steps[index] as Step)(sh);
      if (typeof result !== "number") return result.then(runFrom.bind(undefined, sh, index + 1));
      status = result;
    }
  };
  return (sh) => runFrom(sh, 0, 0);
}

/** For a command whose failure is being tested, so that neither `set -e` nor the ERR trap sees it. */
export function asCondition(step: Step): Step {
  return (sh) => {
    sh.conditionDepth++;
    return always(
      () => step(sh),
      () => sh.conditionDepth--,
    );
  };
}

/** Wraps a simple command or pipeline: it ticks the budget before, and applies `set -e` and traps after. */
export function checked(step: Step, place: ScriptRange, setsPipeStatus = false): Step {
  const finish = (sh: ShellProcess, status: number): Maybe<number> => {
    if (!setsPipeStatus) sh.pipeStatus = status;
    if (status !== 0 && !sh.runningTrap) sh.place = place;
    return concluded(sh, status);
  };
  const run = (sh: ShellProcess): Maybe<number> => {
    if (!sh.runningTrap) sh.place = place;
    sh.tracker?.beginCommand();
    return afterIn(sh, step(sh), finish);
  };
  return (sh) => (sh.options.noexec ? 0 : afterIn(sh, sh.budget.tick(), run));
}

/** Acts on a command's status. The result differs from it only if a trap exits. */
export function concluded(sh: ShellProcess, status: number): Maybe<number> {
  if (sh.pendingSignals.length > 0) return after(runPendingTraps(sh, status), (final) => concluded(sh, final));
  if (status === 0 || sh.conditionDepth > 0 || sh.flow) return status;
  return after(runTrap(sh, "ERR", status), (final) => {
    if (sh.options.errexit) sh.flow ??= { kind: "exit" };
    return final;
  });
}

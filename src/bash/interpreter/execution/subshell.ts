import { Drain, ShellError, Stop } from "../../runtime/errors.js";
import { enforce, LimitError } from "../../runtime/limits.js";
import { after, always, attempt, each, type Maybe } from "../../runtime/maybe.js";
import { FatalError } from "../errors.js";
import type { ShellProcess, Step } from "../shell.js";
import { inheritCauses } from "../taint/tracker.js";
import { jobsEnded } from "./jobs.js";
import { runTrap } from "./traps.js";

/** After this many levels the step goes on from a promise, so that deep recursion cannot overflow the stack. */
const levelsPerStack = 12;

/** Runs one level deeper, within `limits.depth`. */
export function nested(sh: ShellProcess, step: Step): Maybe<number> {
  enforce(sh.budget.limits, "depth", sh.depth + 1);
  sh.depth++;
  return always(
    () => (sh.depth % levelsPerStack === 0 ? Promise.resolve(sh).then(step) : step(sh)),
    () => sh.depth--,
  );
}

/** Runs a forked shell to its end. */
export function runChild(child: ShellProcess, body: Step, isJob = false): Maybe<number> {
  const ended = always(
    () => runProcess(child, (sh) => nested(sh, body)),
    () => child.variables.release(),
  );
  return after(ended, (status) => {
    // A parent that was stopped too must not go on with half of this child's output.
    if (!child.job?.isKept) child.parent?.budget.throwIfStopped();
    if (status !== 0 && child.parent && !isJob) inheritCauses(child.parent, child.tracker?.causes);
    return status;
  });
}

/** Runs a process's body and then its EXIT trap. It throws only when more than this process must stop. */
export function runProcess(sh: ShellProcess, body: Step): Maybe<number> {
  const caught = (step: Step): Maybe<number> =>
    attempt(
      () => step(sh),
      (error) => statusAfter(sh, error),
    );
  const ended = after(caught(body), (status) =>
    sh.traps.has("EXIT") ? caught(() => runTrap(sh, "EXIT", status)) : status,
  );
  return after(ended, (status) =>
    after(
      each(sh.keptSubstitutions, ({ close }) => close()),
      () => status,
    ),
  );
}

function statusAfter(sh: ShellProcess, thrown: unknown): Maybe<number> {
  const error = asLimit(sh, thrown);
  if (error instanceof ShellError) {
    // `bash -c` ends with 127 for an unset variable.
    const status = error instanceof FatalError && sh.isMain && !sh.options.errexit ? 127 : error.exitCode;
    return after(sh.report(error), () => status);
  }
  if (!(error instanceof Stop)) throw error;
  if (error instanceof Drain && !sh.budget.stopped) {
    return after(jobsEnded(sh), () => {
      throw error;
    });
  }
  if (error.kind === "broken-pipe" && sh.parent) {
    if (sh.hasWritten) sh.run.commands.noteCutShort();
    return error.exitCode;
  }
  if (error.kind === "limit") sh.budget.root.stop(error);
  if (!sh.parent || sh.budget.root.stopped || error !== sh.budget.stopped) throw error;
  // Only this process was stopped, by `kill` or `timeout`. Its EXIT trap runs on the nearest budget that was not.
  for (let above: ShellProcess | undefined = sh.parent; above && sh.budget.stopped; above = above.parent)
    sh.budget = above.budget;
  return error.exitCode;
}

/** Reports V8's limits on the stack and on strings as the shell's own. */
function asLimit(sh: ShellProcess, error: unknown): unknown {
  if (!(error instanceof RangeError)) return error;
  if (/call stack/.test(error.message)) return new LimitError("depth", sh.budget.limits);
  return /Invalid (string|array) length/.test(error.message) ? new LimitError("valueSize", sh.budget.limits) : error;
}

import type { Redirection } from "unbash";
import { closingFiles, endingOf } from "../../fs/closing.js";
import type { CloseFile, Descriptor, Descriptors, WriteEnding } from "../../fs/descriptor.js";
import { FileError } from "../../fs/errors.js";
import { ShellError } from "../../runtime/errors.js";
import { after, always, attempt, each, type Maybe } from "../../runtime/maybe.js";
import { ExpansionError } from "../errors.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import { compileRedirection, firstNamedDescriptor, named, type Redirector } from "./redirection-kinds.js";
import { concluded } from "./status.js";

export function compileRedirections(nodes: readonly Redirection[], source: ScriptText): Redirector | undefined {
  const redirectors = nodes.map((node) => compileRedirection(node, source));
  return nodes.length > 0 ? (sh, opened) => each(redirectors, (redirect) => redirect(sh, opened)) : undefined;
}

export function compileRedirected(
  step: Step,
  nodes: readonly Redirection[],
  source: ScriptText,
  isCompound: boolean,
): Step {
  const redirect = compileRedirections(nodes, source);
  // Nothing else applies `set -e` to a compound command that never started.
  const onFailure: Step = (sh) => (isCompound ? concluded(sh, 1) : 1);
  return closingSubstitutions((sh) => withRedirections(sh, redirect, step, onFailure));
}

/** Applies the redirections without undoing them later, as `exec` does. Gives whether they all worked. */
export function applyRedirections(sh: ShellProcess, redirect: Redirector, opened?: CloseFile[]): Maybe<boolean> {
  const before = sh.descriptors;
  const applied = (): boolean => {
    if (!opened) for (const old of before) if (old?.close && !sh.descriptors.includes(old)) old.close("done");
    return true;
  };
  return attempt(
    () => after(redirect(sh, opened), sh.fs.hasMounts ? applied : () => true),
    (error) => {
      if (!(error instanceof ShellError) || error instanceof ExpansionError) throw error;
      return after(sh.report(error), () => false);
    },
  );
}

export function withRedirections(
  sh: ShellProcess,
  redirect: Redirector | undefined,
  step: Step,
  onFailure: Step,
): Maybe<number> {
  if (!redirect) return step(sh);
  if (!sh.fs.hasMounts) return redirected(sh, redirect, step, onFailure);
  const opened: CloseFile[] = [];
  let hasStarted = false;
  const start: Step = () => {
    hasStarted = true;
    return step(sh);
  };
  const judge = (status: number): WriteEnding =>
    !hasStarted || (status === 1 && sh.flow?.kind === "exit") ? "failed" : endingOf(status);
  const report = (error: unknown): Maybe<number> => {
    if (!(error instanceof FileError)) throw error;
    return after(sh.report(error), () => onFailure(sh));
  };
  return attempt(() => closingFiles(opened, () => redirected(sh, redirect, start, onFailure, opened), judge), report);
}

function redirected(
  sh: ShellProcess,
  redirect: Redirector,
  step: Step,
  onFailure: Step,
  opened?: CloseFile[],
): Maybe<number> {
  const before = sh.descriptors;
  let applied: Descriptors | undefined;
  const run = (worked: boolean): Maybe<number> => {
    applied = sh.descriptors;
    return worked ? step(sh) : onFailure(sh);
  };
  return always(
    () => after(applyRedirections(sh, redirect, opened), run),
    () => {
      sh.descriptors = restored(before, applied ?? sh.descriptors, sh.descriptors);
    },
  );
}

/** Undoes what the redirections changed, but keeps `{name}>` and what an `exec` inside did to other descriptors. */
function restored(before: Descriptors, applied: Descriptors, current: Descriptors): Descriptors {
  if (current === applied && applied.length <= firstNamedDescriptor) return before;
  return Array.from(current, (descriptor, number) =>
    applied[number] === before[number] || named.get(applied[number] as Descriptor) === number
      ? descriptor
      : before[number],
  );
}

/** Closes the process substitutions that the step's words opened. */
export function closingSubstitutions(step: Step): Step {
  return (sh) => {
    const open = sh.substitutions.length;
    let closing: Maybe<unknown>[] | undefined;
    const closeAll = (): void => {
      if (sh.substitutions.length === open) return;
      closing = sh.substitutions.splice(open).map(({ descriptor, close }) => {
        sh.setDescriptor(descriptor, undefined);
        return close();
      });
    };
    const status = always(() => step(sh), closeAll);
    return after(status, (final) => (closing ? Promise.all(closing).then(() => final) : final));
  };
}

// What a script assigned after it became a background job, and how that is merged into the session.
import type { ShellProcess } from "./shell.js";
import {
  restoreFunction,
  restoreVariable,
  type SavedFunction,
  type SavedVariable,
  saveFunction,
  saveVariable,
} from "./state.js";
import { restoreTaints } from "./taint/jobs.js";

/** Plain JSON. Without a `value`, the variable or function was unset. */
export type StateValue =
  | { kind: "variable"; name: string; value?: SavedVariable | undefined }
  | { kind: "function"; name: string; value?: SavedFunction | undefined }
  | { kind: "directory"; name: "the directory"; value: string };

export interface StateChange {
  readonly to: StateValue;
  /** Whether it may replace what the session has now. */
  replaces(current: StateValue): boolean;
}

/** The global variables, the functions and the directory, each under a key of its own. */
export function valuesOf(sh: ShellProcess): Map<string, StateValue> {
  const values: StateValue[] = [{ kind: "directory", name: "the directory", value: sh.cwd }];
  for (const [name, variable] of sh.variables.globals())
    values.push({ kind: "variable", name, value: saveVariable(name, variable) });
  for (const [name, defined] of sh.functions) values.push({ kind: "function", name, value: saveFunction(defined) });
  return new Map(values.map((value) => [`${value.kind} ${value.name}`, value]));
}

/** Applies to the main process what finished jobs have assigned. */
export function takeBackFromJobs(sh: ShellProcess): void {
  for (const taints of sh.run.host?.bringBack((change) => applyChange(sh, change)) ?? []) restoreTaints(sh, taints);
}

function applyChange(sh: ShellProcess, { to, replaces }: StateChange): boolean {
  const { variables } = sh;
  let isTaken = false;
  const takes = (current: StateValue): boolean => (isTaken = replaces(current));
  if (to.kind === "directory") {
    if (takes({ ...to, value: sh.cwd })) sh.cwd = to.value;
  } else if (to.kind === "function") {
    const current = sh.functions.get(to.name);
    if (takes({ ...to, value: current && saveFunction(current) }))
      sh.setFunction(to.name, to.value && restoreFunction(to.value)[1]);
  } else {
    variables.withGlobal(to.name, () => {
      const current = variables.get(to.name);
      if (takes({ ...to, value: current && saveVariable(to.name, current) }))
        variables.put(to.name, to.value && restoreVariable(to.value));
    });
  }
  return isTaken;
}

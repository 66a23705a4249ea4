// Until an answer has reported a job's end, the job's failed calls taint later scripts too.
import type { FileSystem } from "../../fs/file-system.js";
import { type DirectoryNode, descendants } from "../../fs/nodes.js";
import { isLive, type Taintable, type Taints } from "../../io/taint.js";
import type { ShellProcess } from "../shell.js";
import { trackerOf } from "./tracker.js";

/** Variables or paths, each with the label of a failed call that it derives from. */
export type TaintedNames = [name: string, label: string][];

/** What derives from a job's failures, as plain JSON. */
export interface JobTaints {
  output: string | undefined;
  variables: TaintedNames;
  files: TaintedNames;
}

export function failureBehind({ taints }: Taintable): string | undefined {
  return taints?.find(isLive)?.failure.label;
}

export function taintedAmong(holders: Iterable<[string, object]>): TaintedNames {
  return [...holders].flatMap(([name, holder]): TaintedNames => {
    const label = failureBehind(holder);
    return label ? [[name, label]] : [];
  });
}

export function taintedFiles(fs: FileSystem): TaintedNames {
  return taintedAmong(descendants(fs.get("/") as DirectoryNode, ""));
}

export function restoreTaints(sh: ShellProcess, { variables, files }: JobTaints): void {
  for (const [name, label] of variables) {
    sh.variables.withGlobal(name, () => {
      if (sh.variables.get(name)) sh.variables.own(name).taints = taintsFrom(sh, label);
    });
  }
  for (const [path, label] of files) {
    const file = sh.fs.find(path);
    if (file?.type === "file") file.taints = taintsFrom(sh, label);
  }
}

/** Taints all that the script does from here on. It is for a lost job, whose unfinished work is unknown. */
export function taintRest(sh: ShellProcess, label: string): void {
  const taints = taintsFrom(sh, label);
  for (let each: ShellProcess | undefined = sh; each; each = each.parent) trackerOf(each).inherited = taints;
}

function taintsFrom({ run }: ShellProcess, label: string): Taints {
  run.failures.exist = true;
  return [{ failure: { label, run: run.failures, isHandled: false } }];
}

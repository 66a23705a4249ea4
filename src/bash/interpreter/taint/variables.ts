import { affecting, among, joined, type Taints } from "../../io/taint.js";
import type { ShellProcess } from "../shell.js";
import type { ArrayKey } from "../variables/shell-array.js";
import type { Variable } from "../variables/variables.js";
import { trackerOf } from "./tracker.js";

/** Notes that the command has read one element of a tainted array. */
export function readElement(sh: ShellProcess, taints: Taints, key: ArrayKey, value = ""): void {
  const ofElement = taints.filter((taint) => taint.key === undefined || taint.key === key);
  trackerOf(sh).absorb(affecting(ofElement, value));
}

/** `${name[@]}` */
export function readAllElements(sh: ShellProcess, name: string, values: readonly string[]): void {
  const taints = sh.variables.get(name)?.taints;
  if (taints) trackerOf(sh).absorb(among(() => values, taints));
}

/** `${!name[@]}`, or with no `keys` `${#name[@]}`. Neither depends on the value of one element. */
export function readKeys(sh: ShellProcess, name: string, keys: readonly string[] = []): void {
  const taints = sh.variables.get(name)?.taints?.flatMap((taint) => {
    if (taint.key === undefined) return taint;
    return taint.isInKey ? { failure: taint.failure, spares: (piece: string) => piece !== String(taint.key) } : [];
  });
  if (taints) trackerOf(sh).absorb(among(() => keys, taints));
}

/** `$1`, or with no `value` all of `$@`. */
export function readPositional(sh: ShellProcess, value?: string): void {
  const { tracker, positional } = sh;
  tracker?.absorb(
    value === undefined ? among(() => positional.all(), tracker.positional) : affecting(tracker.positional, value),
  );
}

/** A new value replaces the taints of the old, unless it is appended. */
export function taintScalar(sh: ShellProcess, variable: Variable, value: string, append: boolean): void {
  const taints = sh.tracker?.ofValue(value) ?? [];
  keep(variable, append ? joined(variable.taints, taints).map(({ failure }) => ({ failure })) : taints);
}

export function taintElement(
  sh: ShellProcess,
  variable: Variable,
  key: ArrayKey,
  value: string,
  append: boolean,
): void {
  const isOwn = (taint: Taints[number]): boolean => taint.key === key;
  const old = variable.taints ?? [];
  const spares = (piece: string): boolean => piece !== value;
  const own = [...(append ? old.filter(isOwn) : []), ...(sh.tracker?.ofValue(value) ?? [])];
  // The value's word has ended, so what is pending comes from the subscript.
  const inKey = [
    ...own.filter(({ isInKey }) => isInKey),
    ...(sh.tracker?.inherited ?? []),
    ...(sh.tracker?.pending ?? []),
  ];
  keep(
    variable,
    joined(
      old.filter((taint) => !isOwn(taint)),
      own.map(({ failure }) => ({ failure, key, spares, isInKey: inKey.some((taint) => taint.failure === failure) })),
    ),
  );
}

/** Taints an array that was just filled from `values`: its length and keys, and each value that is not spared. */
export function taintArray(
  variable: Variable,
  values: readonly string[],
  taints: Taints,
  kept: Taints | undefined,
): void {
  const ofArray = taints.map(({ failure, spares }) => {
    if (!spares) return { failure };
    const affected = new Set(["", ...values.filter((value) => !spares(value))]);
    return { failure, spares: (piece: string) => !affected.has(piece) };
  });
  keep(variable, joined(kept, ofArray));
}

/** An exported variable keeps its taints in a new process. */
export function exportTaints(parent: ShellProcess, child: ShellProcess): void {
  for (const [name, variable] of child.variables.entries()) {
    const original = parent.variables.get(name);
    if (original?.taints && original.value === variable.value) child.variables.own(name).taints = original.taints;
  }
}

function keep(variable: Variable, taints: Taints): void {
  variable.taints = taints.length > 0 ? taints : undefined;
}

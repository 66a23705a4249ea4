import { isLive, joined, TaintedText, type Taints, taintStream, whole } from "../../io/taint.js";
import type { ShellProcess } from "../shell.js";
import { isName } from "../variables/reference.js";

const subscript = /\[(?:[^[\]\n]|\[[^[\]\n]{0,99}\]){0,200}\]/.source;
/** `total+=...`, `((n--))`, `((++n))`, `sum=$((sum + x))`, `((sum = sum + x))` and `seen[$x]=1`. */
const accumulating = new RegExp(
  [
    String.raw`\b(\w+)(?:${subscript})?(?:\s*(?:[-+*]=|\+\+)|--(?![\w-]))`,
    String.raw`(?:\+\+|\(\( ?--)(\w+)`,
    String.raw`(?<![\w$])(\w+)(?:=| = )[^;\n]{0,200}?\b\3\b`,
    String.raw`\b(\w+)${subscript}=`,
  ].join("|"),
  "g",
);

/**
 * Call it as a loop ends, with the taints of what it went through. A loop over a list that failed runs too few
 * times, perhaps never, so its output and the variables that it accumulates are incomplete.
 */
export function taintLoopResults(sh: ShellProcess, text: string, taints: Taints | undefined): void {
  const missed = whole(taints?.filter(isLive) ?? []);
  if (missed.length === 0) return;
  const stdout = sh.descriptors[1]?.output;
  if (stdout)
    taintStream(
      stdout,
      missed.map(({ failure }) => new TaintedText(stdout).taintFor(failure)),
    );
  for (const [, ...names] of text.slice(0, 16 * 1024).matchAll(accumulating)) {
    const name = names.find(Boolean) as string;
    if (!isName(name)) continue;
    const variable = sh.variables.own(name);
    // The elements that an array did get are sound.
    const spares = typeof variable.value === "object" ? (piece: string): boolean => piece !== "" : undefined;
    variable.taints = joined(
      variable.taints,
      missed.map(({ failure }) => ({ failure, spares })),
    );
  }
}

import type { CommandLine } from "./arguments.js";

/** With these bounds, the worst trivial call takes some tens of milliseconds. */
const maxDoubledLength = 32 * 1024;
const maxFilterLength = 160;
const maxValueLength = 100;
/** Each `,`, `+` or `\(` can double the number or the size of the results. */
const maxDoublings = 4;

const plainFlag = /^(-[rcjenSRs]+|--raw-output|--compact-output|--arg|--argjson)$/;

/** As in `.items[] | ...`, which only cuts the input into smaller inputs. */
const leadingPath = /^\s*\.(?!\.)(\w|\.(?!\.)|\[\d*\]|\?)*\s*(\||$)/;

/** Iteration, recursion, repetition, division (which splits), assignment, and variables that are not short arguments. */
const costlySyntax = /\[\s*\]|\.\.|[*$]|(?<!\/)\/(?!\/)|(?<![=!<>])=(?!=)|\bdef\b/;

/** What cannot be a call: a field, a key, and an object of keys alone. */
const inert = /(?<![\d.])\.[A-Za-z_]\w*|(?<=\{\s*)\w+:|\{[\w\s,]*\}/g;

/** These take time in proportion to their input, and give at most one result. */
const plainWords = new Set(
  "select length keys type not and or if then else end empty null true false tonumber @tsv @csv".split(" "),
);

/**
 * Whether a call is sure to be quick, so that it can do without `runBriefly`, whose watchdog thread
 * costs as much as such a call. It admits the likes of `jq -r .id` in a loop.
 */
export function isTrivial(line: CommandLine, stdinLength: number, lengthOf: (path: string) => number): boolean {
  const [filter = "-", ...paths] = line.operands;
  const variables = new Set<string | undefined>();
  for (const [flag = "", name, value = ""] of line.options) {
    if (!plainFlag.test(flag) || value.length > maxValueLength) return false;
    if (name !== "ENV" && name !== "ARGS") variables.add(name);
  }
  if (/^-|#/.test(filter) || paths.some((path) => path.startsWith("-"))) return false;
  const inputLength = paths.reduce((total, path) => total + lengthOf(path), stdinLength);
  if (filter.length > maxFilterLength) return false;
  // Only without escapes is it plain where a string ends.
  const code = filter.includes("\\") ? filter : filter.replace(/"[^"]*"/g, '""');
  const rest = code.replace(leadingPath, "").replace(/\$(\w+)/g, (all, name) => (variables.has(name) ? " 0 " : all));
  const doublings = rest.match(/[,+]|\\\(/g)?.length ?? 0;
  if (costlySyntax.test(rest) || doublings > maxDoublings || inputLength * 2 ** doublings > maxDoubledLength)
    return false;
  return (rest.replace(inert, " ").match(/@?[A-Za-z_]\w*/g) ?? []).every((word) => plainWords.has(word));
}

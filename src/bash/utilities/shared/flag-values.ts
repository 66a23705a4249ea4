import type { OptionSpec } from "../../command/options.js";
import { ShellError } from "../../runtime/errors.js";
import { preview, toByteString } from "../../text/text.js";
import { splitFields } from "./split-fields.js";

export const zeroTerminated = { short: "z", help: "lines end with NUL" } as const satisfies OptionSpec;

export function terminatorOf(options: { zeroTerminated?: true }): string {
  return options.zeroTerminated ? "\0" : "\n";
}

/** A whole number. `what` completes "invalid ...". */
export function parseCount(text: string, what: string, minimum = 0): number {
  if (/^\s*[+-]?\d+$/.test(text) && Number(text) >= minimum) return Number(text);
  const bound = Number.isFinite(minimum) ? `, ${minimum} or more` : "";
  throw new ShellError(`invalid ${what}: ${preview(text)}`, { hint: `Give a whole number${bound}.` });
}

/** A count that may end in a multiplier: `b` is 512, `K` and `KiB` are 1024, `KB` is 1000, and so on. */
export function parseSize(text: string, what: string, minimum = 0): number {
  const [, digits, unit, ending] = /^(\d*)(?:b|([kKmMGTPE])(B|iB)?)$/.exec(text) ?? [];
  if (digits === undefined) return parseCount(text, what, minimum);
  const multiplier = unit ? (ending === "B" ? 1000 : 1024) ** ("KMGTPE".indexOf(unit.toUpperCase()) + 1) : 512;
  return parseCount(digits || "1", what, minimum) * multiplier;
}

/** One of the choices, which may be shortened. */
export function parseChoice<const Choice extends string>(
  text: string,
  flag: string,
  choices: readonly Choice[],
): Choice {
  const matches = choices.filter((choice) => choice.startsWith(text));
  const choice = matches.length === 1 ? matches[0] : matches.find((match) => match === text);
  if (choice !== undefined) return choice;
  throw new ShellError(`invalid argument ${preview(text)} for ${flag}`, { hint: `Use one of: ${choices.join(", ")}.` });
}

/** A separator of one byte, as a byte string. An empty one is NUL. */
export function parseSeparator(text: string): string {
  const bytes = toByteString(text) || "\0";
  if (bytes.length === 1) return bytes;
  throw new ShellError("the delimiter must be a single character", {
    hint: `${preview(text)} is ${bytes.length} bytes. Write a tab as $'\\t'; for a longer delimiter use awk -F.`,
  });
}

/** From 1, with both ends included. */
export interface Range {
  first: number;
  last: number;
}

/** A list such as `1,3-5,7-`, in order and with overlaps merged. */
export function parseRanges(list: string): Range[] {
  const parsed = splitFields(list, /[, \t]/, 50_000).map((item): Range => {
    const [, from = "", dash, to] = /^(\d*)(?:(-)(\d*))?$/.exec(item) ?? [];
    const first = Number(from || (to ? 1 : 0));
    const last = dash ? Number(to || Number.POSITIVE_INFINITY) : first;
    if (first >= 1 && last >= first) return { first, last };
    throw new ShellError(`invalid range ${preview(item)}`, { hint: "Positions count from 1, as in 1,3-5,7-" });
  });
  const ranges: Range[] = [];
  for (const range of parsed.sort((left, right) => left.first - right.first)) {
    const previous = ranges.at(-1);
    if (previous && range.first <= previous.last) previous.last = Math.max(previous.last, range.last);
    else ranges.push(range);
  }
  return ranges;
}

/** A size that may also be written in hexadecimal (0x10) or octal (020). */
export function parseOffset(text: string, what: string): number {
  if (/^0x[\da-f]+$/i.test(text)) return Number(text);
  return /^0[0-7]+$/.test(text) ? Number.parseInt(text, 8) : parseSize(text, what);
}

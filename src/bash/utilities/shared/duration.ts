import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";

const unitMs: Record<string, number> = { "": 1000, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads `0.5`, `2m` and the like as milliseconds. */
export function parseDuration(text: string): number {
  if (/^inf(inity)?$/i.test(text)) return Number.POSITIVE_INFINITY;
  const [, amount, unit = ""] = /^((?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)([smhd]?)$/.exec(text) ?? [];
  if (amount === undefined) {
    throw new ShellError(`invalid time interval ${preview(text)}`, { hint: "Use seconds, as in 0.5 or 2." });
  }
  return Number(amount) * (unitMs[unit] as number);
}

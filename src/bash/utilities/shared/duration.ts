import { UsageError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";

const unitMs: Record<string, number> = { "": 1000, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads `0.5`, `2m` and the like as milliseconds. */
export function parseDuration(text: string, exitCode = 1): number {
  if (/^inf(inity)?$/i.test(text)) return Number.POSITIVE_INFINITY;
  const [, amount, unit = ""] = /^((?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)([smhd]?)$/.exec(text) ?? [];
  if (amount === undefined) {
    throw new UsageError(`invalid time interval ${preview(text)}`, { exitCode, hint: "Use seconds, as in 0.5 or 2." });
  }
  return Number(amount) * (unitMs[unit] as number);
}

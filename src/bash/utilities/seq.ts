import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import type { Budget } from "../runtime/budget.js";
import { ShellError } from "../runtime/errors.js";
import { after, type Maybe, repeat } from "../runtime/maybe.js";
import { flatten, preview } from "../text/text.js";
import { parseFormat, resolveSizes } from "./shared/format/conversion.js";
import { nearestLongDouble, withPoint } from "./shared/format/digits.js";
import { formatReal } from "./shared/format/numbers.js";

/** `units` × 10^-`decimals`, exactly. */
interface Decimal {
  units: bigint;
  decimals: number;
}

type Format = (units: bigint) => string;

const batchSize = 8 * 1024;
const mostDigits = 4000;
const one: Decimal = { units: 1n, decimals: 0 };

export const seq: Command = defineCommand({
  name: "seq",
  summary: "Print the numbers from FIRST (1) to LAST, in steps of STEP (1)",
  operands: "[FIRST [STEP]] LAST",
  optionsFirst: true,
  negativeOperands: true,
  options: {
    separator: { short: "s", value: "TEXT", help: "put this between numbers, not a newline" },
    equalWidth: { short: "w", help: "pad with zeros" },
    format: { short: "f", value: "FORMAT", help: "such as %03g or id-%.2f" },
  },
  run({ options, operands, io }) {
    if (operands.length < 1 || operands.length > 3)
      throw new ShellError("needs 1 to 3 numbers", { hint: "Try: seq 1 10" });
    if (options.equalWidth && options.format !== undefined) throw new ShellError("-f and -w cannot be combined");
    const { first, step, last, decimals } = parseRange(operands);
    const plain: Format = decimals === 0 ? integerText : (units) => decimalText(units, decimals);
    const width = Math.max(plain(first).length, plain(last ?? 0n).length, typedWidth(operands, decimals));
    let format = options.equalWidth ? zeroPadded(plain, width) : plain;
    if (options.format !== undefined) format = userFormat(options.format, decimals, io.budget);
    const inRange = (units: bigint): boolean => last === undefined || (step > 0n ? units <= last : units >= last);
    const separator = options.separator ?? "\n";
    let next = first;
    const printBatch = (): Maybe<void> => {
      let batch = "";
      while (inRange(next) && batch.length < batchSize) {
        batch += format(next);
        next += step;
        batch += inRange(next) ? separator : "\n";
      }
      flatten(batch);
      return io.print(batch);
    };
    return after(
      repeat(() => after(printBatch(), () => inRange(next))),
      () => 0,
    );
  },
});

/** All in units of the last decimal that is printed. Without `last`, the range has no end. */
function parseRange(operands: string[]): { first: bigint; step: bigint; last: bigint | undefined; decimals: number } {
  const first = operands.length > 1 ? parseDecimal(operands[0] as string) : one;
  const step = operands.length > 2 ? parseDecimal(operands[1] as string) : one;
  if (step.units === 0n) throw new ShellError("the step must not be 0");
  const decimals = Math.max(first.decimals, step.decimals);
  const scaled = (value: Decimal): bigint => {
    const units = value.units * 10n ** BigInt(decimals);
    const divisor = 10n ** BigInt(value.decimals);
    const overshoots = (units % divisor) * step.units < 0n;
    return units / divisor - (overshoots ? (step.units > 0n ? 1n : -1n) : 0n);
  };
  const lastText = operands.at(-1) as string;
  const endless = step.units > 0n && /^\+?inf(inity)?$/i.test(lastText);
  return {
    first: scaled(first),
    step: scaled(step),
    last: endless ? undefined : scaled(parseDecimal(lastText)),
    decimals,
  };
}

function parseDecimal(text: string): Decimal {
  const [, sign, whole, fraction = "", exponent = "0"] =
    /^\s*([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i.exec(text) ?? [];
  const decimals = fraction.length - Number(exponent);
  if (whole === undefined || text.length + Math.abs(decimals) > mostDigits) {
    throw new ShellError(`invalid number ${preview(text)}`);
  }
  return {
    units: BigInt(sign + whole + fraction) * 10n ** BigInt(Math.max(0, -decimals)),
    decimals: Math.max(0, decimals),
  };
}

/** A small number prints several times faster than a BigInt. */
function integerText(units: bigint): string {
  const small = Number(units);
  return String(Number.isSafeInteger(small) ? small : units);
}

function decimalText(units: bigint, decimals: number): string {
  return units < 0n ? `-${withPoint(-units, decimals)}` : withPoint(units, decimals);
}

/** Zeros that were typed count, as in `seq -w 001 010`, and so do those that an exponent adds. */
function typedWidth(operands: string[], decimals: number): number {
  const ends = [operands[0], operands.at(-1)].map((text = "") => {
    const [, sign = "", whole = "", exponent = "0"] = /^\s*\+?(-?)(\d*)[.\d]*(?:e\+?(\d+))?/i.exec(text) ?? [];
    return sign.length + Math.max(whole.length, 1) + Number(exponent);
  });
  return Math.max(...ends) + (decimals > 0 ? decimals + 1 : 0);
}

function zeroPadded(plain: Format, width: number): Format {
  return (units) => (units < 0n ? `-${plain(-units).padStart(width - 1, "0")}` : plain(units).padStart(width, "0"));
}

function userFormat(format: string, decimals: number, budget: Budget): Format {
  const parts = parseFormat(format);
  const [conversion, ...others] = parts.filter((part) => typeof part !== "string");
  if (!conversion || others.length > 0 || !/^[^*]*[efg]$/i.test(conversion.source)) {
    throw new ShellError(`the format ${preview(format)} needs exactly one %e, %f or %g`, {
      hint: "For 001, use %03g.",
    });
  }
  resolveSizes(conversion, () => 0, budget);
  const position = parts.indexOf(conversion);
  const [prefix, suffix] = [parts.slice(0, position).join(""), parts.slice(position + 1).join("")];
  return (units) => {
    const size = units < 0n ? -units : units;
    const magnitude =
      decimals === 0 && size <= Number.MAX_SAFE_INTEGER ? Number(size) : nearestLongDouble(size, -decimals);
    return prefix + formatReal(units < 0n, magnitude, conversion) + suffix;
  };
}

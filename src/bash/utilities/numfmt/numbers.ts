import { UsageError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { withPoint } from "../shared/format/digits.js";

export const scales = ["none", "si", "iec", "iec-i"] as const;
export const roundings = ["up", "down", "from-zero", "towards-zero", "nearest"] as const;

export interface NumberConversion {
  from: (typeof scales)[number] | "auto";
  to: (typeof scales)[number];
  fromUnit: bigint;
  toUnit: bigint;
  rounding: (typeof roundings)[number];
  precision: number | undefined;
}

/** An exact fraction, so that no rounding depends on a binary approximation. */
interface Amount {
  negative: boolean;
  top: bigint;
  bottom: bigint;
}

const units = "KMGTPEZY";

export function convertNumber(text: string, conversion: NumberConversion): string {
  const [amount, decimals] = readAmount(text, conversion);
  if (conversion.to !== "none") return scaled(amount, conversion);
  const precision = conversion.precision ?? decimals;
  return fixed(amount, round(amount, precision, conversion.rounding), precision);
}

function readAmount(text: string, { from, fromUnit, toUnit }: NumberConversion): [Amount, decimals: number] {
  const [, sign, whole, fraction = "", unit, binary] =
    /^(-?)(?=\.?\d)(\d{0,27})(?:\.(\d{1,27}))?(?: *([KMGTPEZY])(i?))?$/.exec(text) ?? [];
  if (whole === undefined || (binary && (from === "si" || from === "iec")) || (from === "iec-i" && !binary)) {
    throw new UsageError(`invalid number: ${preview(text)}`, {
      hint: "Give a decimal, with K, M, G ... under --from=si or iec, or Ki, Mi ... under --from=auto or iec-i.",
    });
  }
  if (unit && from === "none")
    throw new UsageError(`rejecting suffix in input: ${preview(text)} (consider using --from)`);
  const base = binary || from === "iec" ? 1024n : 1000n;
  const top = BigInt(whole + fraction) * fromUnit * base ** BigInt(unit ? units.indexOf(unit) + 1 : 0);
  return [{ negative: sign === "-", top, bottom: 10n ** BigInt(fraction.length) * toUnit }, unit ? 0 : fraction.length];
}

/** The magnitude, as a count of the last decimal place. */
function round({ negative, top, bottom }: Amount, decimals: number, rounding: NumberConversion["rounding"]): bigint {
  const shifted = top * 10n ** BigInt(decimals);
  const away = rounding === "from-zero" || rounding === (negative ? "down" : "up");
  return (shifted + (rounding === "nearest" ? bottom / 2n : away ? bottom - 1n : 0n)) / bottom;
}

function fixed({ negative }: Amount, count: bigint, decimals: number): string {
  return (negative && count > 0n ? "-" : "") + withPoint(count, decimals);
}

function scaled(whole: Amount, { to, rounding, precision }: NumberConversion): string {
  const base = to === "si" ? 1000n : 1024n;
  let amount = whole;
  let power = 0;
  const scaleUp = (): void => {
    while (amount.top >= amount.bottom * base) {
      amount = { ...amount, bottom: amount.bottom * base };
      power++;
    }
  };
  const isSmall = (): boolean => amount.top < 10n * amount.bottom;
  scaleUp();
  const kept = precision === undefined ? Number(isSmall()) : Math.min(precision, 3 * power);
  amount = { ...amount, top: round(amount, kept, rounding), bottom: 10n ** BigInt(kept) };
  scaleUp();
  if (power > units.length) throw new UsageError("value too large to be printed (past 999Y)");
  const shown = precision ?? Number(isSmall() && power > 0);
  const unit = power === 0 ? "" : units.charAt(power - 1) + (to === "iec-i" ? "i" : "");
  return fixed(amount, roundHalfEven(amount, shown), shown) + unit;
}

/** The last rounding goes to the even digit, since GNU leaves it to printf. */
function roundHalfEven(amount: Amount, decimals: number): bigint {
  const nearest = round(amount, decimals, "nearest");
  const isTie = 2n * amount.top * 10n ** BigInt(decimals) === (2n * nearest - 1n) * amount.bottom;
  return isTie ? nearest - (nearest % 2n) : nearest;
}

import { type Magnitude, nearestLongDouble } from "./digits.js";

/** The number at the start of a text, and whether it is all of the text. */
export interface Reading<Value> {
  value: Value;
  complete: boolean;
}

export interface Real {
  negative: boolean;
  magnitude: Magnitude;
}

/** More digits than any C number type can tell apart. */
const longestNumber = 5000;
const longestText = 4 * longestNumber;
const largestExponent = 4932;

/** As C's `strtoimax` with base 0, but without a bound. */
export function readInteger(text: string): Reading<bigint> {
  const [match = "", sign, digits = "0"] =
    /^\s*([-+]?)(0[xX][\da-fA-F]+|0[0-7]*|\d+)/.exec(text.slice(0, longestText)) ?? [];
  const size = BigInt(digits.slice(0, longestNumber).replace(/^0(?=\d)/, "0o"));
  return { value: sign === "-" ? -size : size, complete: match === text };
}

/** As C's `strtold`, except that a hexadecimal number must be whole. */
export function readReal(text: string): Reading<Real> {
  const [match = "", sign, word, whole = "", decimals = "", exponent = "0"] =
    /^\s*([-+]?)(?:(inf(?:inity)?|nan|0x[\da-f]+)|(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?)/i.exec(
      text.slice(0, longestText),
    ) ?? [];
  const magnitude = word ? wordValue(word) : decimalValue(whole + decimals, Number(exponent) - decimals.length);
  return { value: { negative: sign === "-", magnitude }, complete: match === text };
}

function wordValue(word: string): number {
  return /^i/i.test(word) ? Number.POSITIVE_INFINITY : Number(word);
}

function decimalValue(allDigits: string, powerOfTen: number): Magnitude {
  const digits = allDigits.replace(/^0+/, "");
  if (powerOfTen === 0 && digits.length < 16) return Number(digits);
  const exponent = digits.length + powerOfTen;
  if (digits === "" || exponent < -largestExponent) return 0;
  if (exponent > largestExponent) return Number.POSITIVE_INFINITY;
  const kept = digits.slice(0, longestNumber);
  return nearestLongDouble(BigInt(kept), exponent - kept.length);
}

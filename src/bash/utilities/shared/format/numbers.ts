import { type Conversion, pad } from "./conversion.js";
import { fixedDigits, type Magnitude, significantDigits } from "./digits.js";

const radixes: Record<string, number> = { o: 8, u: 10, x: 16, X: 16 };

/** `%d %i %o %u %x %X` of a whole number. The unsigned ones wrap a negative value at 64 bits. */
export function formatInteger(value: number | bigint, conversion: Conversion): string {
  const { letter, precision, alternate } = conversion;
  const signed = letter === "d" || letter === "i";
  const exact = typeof value === "number" && !Number.isSafeInteger(value) ? BigInt(value) : value;
  let digits = signed
    ? String(exact < 0 ? -exact : exact)
    : (exact < 0 ? BigInt.asUintN(64, BigInt(exact)) : exact).toString(radixes[letter]);
  let prefix = signed ? (exact < 0 ? "-" : conversion.sign) : "";
  if (alternate && radixes[letter] === 16 && digits !== "0") prefix = `0${letter}`;
  if (precision !== undefined) digits = (digits === "0" ? "" : digits).padStart(precision, "0");
  if (alternate && letter === "o" && digits[0] !== "0") digits = `0${digits}`;
  return padNumber(prefix, letter === "X" ? digits.toUpperCase() : digits, conversion, precision === undefined);
}

/** `%e %f %g` and their capitals. */
export function formatFloat(value: number, conversion: Conversion): string {
  return formatReal(value < 0 || Object.is(value, -0), Math.abs(value), conversion);
}

/** `formatFloat` for a number that may be more exact than a double. */
export function formatReal(negative: boolean, magnitude: Magnitude, conversion: Conversion): string {
  const finite = typeof magnitude !== "number" || Number.isFinite(magnitude);
  const body = finite ? floatBody(magnitude, conversion) : Number.isNaN(magnitude) ? "nan" : "inf";
  const cased = conversion.letter < "a" ? body.toUpperCase() : body;
  return padNumber(negative ? "-" : conversion.sign, cased, conversion, finite);
}

function floatBody(value: Magnitude, { letter, precision = 6, alternate }: Conversion): string {
  if (letter === "f" || letter === "F")
    return fixedDigits(value, precision) + (alternate && precision === 0 ? "." : "");
  const general = letter === "g" || letter === "G";
  const count = general ? precision || 1 : precision + 1;
  const { digits, exponent } = significantDigits(value, count);
  const join = (whole: string, decimals: string): string => {
    const kept = general && !alternate ? withoutTrailingZeros(decimals) : decimals;
    return kept || alternate ? `${whole}.${kept}` : whole;
  };
  if (!general || exponent < -4 || exponent >= count) {
    const power = String(Math.abs(exponent)).padStart(2, "0");
    return `${join(digits.charAt(0), digits.slice(1))}e${exponent < 0 ? "-" : "+"}${power}`;
  }
  if (exponent < 0) return join("0", "0".repeat(-exponent - 1) + digits);
  return join(digits.slice(0, exponent + 1), digits.slice(exponent + 1));
}

function withoutTrailingZeros(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end);
}

function padNumber(prefix: string, digits: string, conversion: Conversion, zerosAllowed: boolean): string {
  const { zero, left, width } = conversion;
  if (zero && zerosAllowed && !left) return prefix + digits.padStart(width - prefix.length, "0");
  return pad(prefix + digits, conversion);
}

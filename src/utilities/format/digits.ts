/** A positive number with more precision than a double has. */
export interface Fraction {
  readonly numerator: bigint;
  readonly denominator: bigint;
}

/** A finite number that is not negative. */
export type Magnitude = number | Fraction;

/** Past this many digits, even the smallest long double has only zeros. */
const exactDigits = 16_500;

/** The number with exactly `decimals` digits after the point, ties going to the even digit as in C. */
export function fixedDigits(value: Magnitude, decimals: number): string {
  if (typeof value === "number" && value < 1e21 && decimals <= 100 && !isTie(value, decimals)) {
    return value.toFixed(decimals);
  }
  const exact = Math.min(decimals, exactDigits);
  return withPoint(roundScaled(toFraction(value), exact), exact) + "0".repeat(decimals - exact);
}

/** Writes `units` × 10^-`decimals`, for units that are not negative. */
export function withPoint(units: bigint, decimals: number): string {
  const digits = String(units).padStart(decimals + 1, "0");
  return decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

/** The first `count` significant digits, and the power of ten of the first. */
export function significantDigits(value: Magnitude, count: number): { digits: string; exponent: number } {
  if (value === 0) return { digits: "0".repeat(count), exponent: 0 };
  if (typeof value === "number" && count <= 100) {
    const text = value.toExponential(count - 1);
    const mark = text.indexOf("e");
    const exponent = Number(text.slice(mark + 1));
    const decimals = count - 1 - exponent;
    if (decimals >= 0 ? !isTie(value, decimals) : !Number.isInteger(value)) {
      return { digits: text.charAt(0) + text.slice(2, mark), exponent };
    }
  }
  const fraction = toFraction(value);
  const exact = Math.min(count, exactDigits);
  // The estimate is never too high.
  let exponent = String(fraction.numerator).length - String(fraction.denominator).length - 1;
  for (; ; exponent++) {
    const digits = String(roundScaled(fraction, exact - 1 - exponent));
    if (digits.length <= exact) return { digits: digits.padEnd(count, "0"), exponent };
  }
}

/** Only at a tie does JavaScript round otherwise than C. */
function isTie(value: number, decimals: number): boolean {
  return (value * 2 ** (decimals + 1)) % 2 === 1;
}

function toFraction(value: Magnitude): Fraction {
  if (typeof value !== "number") return value;
  let scaled = value;
  let shift = 0;
  for (; !Number.isInteger(scaled); shift++) scaled *= 2;
  return { numerator: BigInt(scaled), denominator: 1n << BigInt(shift) };
}

function roundScaled({ numerator, denominator }: Fraction, powerOfTen: number): bigint {
  const scale = 10n ** BigInt(Math.abs(powerOfTen));
  return powerOfTen < 0 ? divideToEven(numerator, denominator * scale) : divideToEven(numerator * scale, denominator);
}

function divideToEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  const twiceRest = (numerator % denominator) * 2n;
  return twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/**
 * The x86 long double nearest to `digits` × 10^`powerOfTen`. Bash and seq compute in that type,
 * and it decides which way `2.675` rounds.
 */
export function nearestLongDouble(digits: bigint, powerOfTen: number): Magnitude {
  if (digits === 0n) return 0;
  const scale = 10n ** BigInt(Math.abs(powerOfTen));
  const [numerator, denominator] = powerOfTen < 0 ? [digits, scale] : [digits * scale, 1n];
  for (let shift = 64 + denominator.toString(2).length - numerator.toString(2).length; ; shift--) {
    const [up, down] = shift < 0 ? [0n, BigInt(-shift)] : [BigInt(shift), 0n];
    const mantissa = divideToEven(numerator << up, denominator << down);
    if (mantissa <= 1n << 64n) return { numerator: mantissa << down, denominator: 1n << up };
  }
}

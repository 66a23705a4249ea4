/** A positive number with more precision than a double has. */
interface Fraction {
  readonly numerator: bigint;
  readonly denominator: bigint;
}

/** A finite number that is not negative. */
export type Magnitude = number | Fraction;

/** Past this many digits, even the smallest long double has only zeros. */
const exactDigits = 16_500;
/** Those that a double holds exactly. */
export const powersOfTen: readonly number[] = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** The number with exactly `decimals` digits after the point, ties going to the even digit as in C. */
export function fixedDigits(value: Magnitude, decimals: number): string {
  const exact = Math.min(decimals, exactDigits);
  return withPoint(roundScaled(value, exact), exact) + "0".repeat(decimals - exact);
}

/** Writes `units` × 10^-`decimals`, for units that are not negative. */
export function withPoint(units: number | bigint, decimals: number): string {
  const digits = String(units).padStart(decimals + 1, "0");
  return decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

/** The first `count` significant digits, and the power of ten of the first. */
export function significantDigits(value: Magnitude, count: number): { digits: string; exponent: number } {
  if (value === 0) return { digits: "0".repeat(count), exponent: 0 };
  const exact = Math.min(count, exactDigits);
  for (let exponent = leastExponent(value); ; exponent++) {
    const digits = String(roundScaled(value, exact - 1 - exponent));
    if (digits.length <= exact) return { digits: digits.padEnd(count, "0"), exponent };
  }
}

/** An estimate that is never too high. */
function leastExponent(value: Magnitude): number {
  if (typeof value === "number") return Math.floor(Math.log10(value) - 1e-9);
  return String(value.numerator).length - String(value.denominator).length - 1;
}

function toFraction(value: Magnitude): Fraction {
  if (typeof value !== "number") return value;
  let scaled = value;
  let shift = 0;
  for (; !Number.isInteger(scaled); shift++) scaled *= 2;
  return { numerator: BigInt(scaled), denominator: 1n << BigInt(shift) };
}

function roundScaled(value: Magnitude, powerOfTen: number): number | bigint {
  if (typeof value === "number") {
    // The product is off by less than the margin, so away from a tie it rounds as the exact one does.
    const scaled = value * (powersOfTen[powerOfTen] ?? Number.NaN);
    const nearest = Math.round(scaled);
    if (scaled < 1e13 && Math.abs(scaled - nearest) < 0.49) return nearest;
  }
  const { numerator, denominator } = toFraction(value);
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

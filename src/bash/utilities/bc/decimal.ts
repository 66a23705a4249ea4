import { ShellError } from "../../runtime/errors.js";
import { withPoint } from "../shared/format/digits.js";

/** `units` × 10^-`scale`. */
export interface Decimal {
  readonly units: bigint;
  readonly scale: number;
}

/** A fault that, as in GNU bc, ends only the line that is running. */
export class LineError extends Error {}

/** One operation cannot pause, and on numbers of this size takes some tens of milliseconds. */
const mostDigits = 100_000;
const mostBits = Math.ceil(mostDigits * Math.log2(10));
const largest = 1n << BigInt(mostBits);
const smallest = -largest;

export const zero: Decimal = { units: 0n, scale: 0 };
export const integer = (value: number | boolean): Decimal => ({ units: BigInt(value), scale: 0 });
const tenTo = (power: number): bigint => 10n ** BigInt(power);
const absolute = (units: bigint): bigint => (units < 0n ? -units : units);

export function checkDigits(count: number): void {
  if (count > mostDigits) throw new ShellError(`a number would have more than ${mostDigits} digits`);
}

function decimal(units: bigint, scale: number): Decimal {
  checkDigits(units > largest || units < smallest ? Number.POSITIVE_INFINITY : scale);
  return { units, scale };
}

/** The units at another scale, cut towards zero. */
function unitsAt({ units, scale }: Decimal, wanted: number): bigint {
  return wanted === scale ? units : wanted > scale ? units * tenTo(wanted - scale) : units / tenTo(scale - wanted);
}

export function toInteger(value: Decimal): number {
  return Number(unitsAt(value, 0));
}

export function negate({ units, scale }: Decimal): Decimal {
  return { units: -units, scale };
}

export function add(left: Decimal, right: Decimal): Decimal {
  const scale = Math.max(left.scale, right.scale);
  return decimal(unitsAt(left, scale) + unitsAt(right, scale), scale);
}

export function subtract(left: Decimal, right: Decimal): Decimal {
  return add(left, negate(right));
}

export function multiply(left: Decimal, right: Decimal, scale: number): Decimal {
  const exact = { units: left.units * right.units, scale: left.scale + right.scale };
  const kept = Math.min(exact.scale, Math.max(scale, left.scale, right.scale));
  return decimal(unitsAt(exact, kept), kept);
}

export function divide(left: Decimal, right: Decimal, scale: number): Decimal {
  if (right.units === 0n) throw new LineError("Divide by zero");
  return decimal(unitsAt(left, scale + right.scale) / right.units, scale);
}

export function remainder(left: Decimal, right: Decimal, scale: number): Decimal {
  return subtract(left, multiply(divide(left, right, scale), right, scale + right.scale));
}

export function power(base: Decimal, exponent: Decimal, scale: number): Decimal {
  const count = Math.abs(toInteger(exponent));
  const size = absolute(base.units);
  const digits = size < 1e300 ? Math.log10(Number(size)) : size.toString(16).length * Math.log10(16);
  checkDigits(count * Math.max(digits, base.scale, Number.MIN_VALUE));
  const exact = { units: base.units ** absolute(unitsAt(exponent, 0)), scale: base.scale && base.scale * count };
  if (exponent.units < 0n && count > 0) return divide(integer(1), exact, scale);
  const kept = Math.min(exact.scale, Math.max(scale, base.scale));
  return decimal(unitsAt(exact, kept), kept);
}

export function squareRoot(value: Decimal, scale: number): Decimal {
  if (value.units < 0n) throw new LineError("Square root of a negative number");
  if (value.units === 0n || value.units === tenTo(value.scale)) return integer(value.units !== 0n);
  const kept = Math.max(scale, value.scale);
  return decimal(integerRoot(unitsAt(value, 2 * kept)), kept);
}

/** Newton's method, from the root of the upper half of the bits. */
function integerRoot(square: bigint): bigint {
  const shift = BigInt(square.toString(16).length - 1);
  let root = square < 256n ? square : (integerRoot(square >> (2n * shift)) + 1n) << shift;
  for (let next = (root + square / root) >> 1n; next < root; next = (root + square / root) >> 1n) root = next;
  return root;
}

export function digitCount({ units, scale }: Decimal): number {
  return Math.max(String(absolute(units)).length, scale);
}

/** A lone digit keeps its value in any base; otherwise one that is too large counts as the largest. */
export function parseDecimal(text: string, base: number): Decimal {
  const [whole = "", fraction = ""] = text.split(".");
  const digits = whole + fraction;
  checkDigits(digits.length);
  if (base === 10 && /^\d+$/.test(digits)) return { units: BigInt(digits), scale: fraction.length };
  if (whole.length === 1 && fraction === "") return integer(Number.parseInt(whole, 36));
  const units = (readDigits(digits, base) * tenTo(fraction.length)) / BigInt(base) ** BigInt(fraction.length);
  return decimal(units, fraction.length);
}

function readDigits(digits: string, base: number): bigint {
  if (digits.length < 2) return BigInt(Math.min(Number.parseInt(digits || "0", 36), base - 1));
  const half = digits.length >> 1;
  return (
    readDigits(digits.slice(0, -half), base) * BigInt(base) ** BigInt(half) + readDigits(digits.slice(-half), base)
  );
}

export function formatDecimal({ units, scale }: Decimal, base: number): string {
  if (units <= 0n) return units === 0n ? "0" : `-${formatDecimal({ units: -units, scale }, base)}`;
  if (base === 10) return withPoint(units, scale).replace(/^0/, "");
  const unit = tenTo(scale);
  const whole = units < unit ? "" : writeDigits(units / unit, base, 1);
  if (scale === 0) return whole;
  const count = Math.ceil(scale / Math.log10(base) - 1e-9);
  return `${whole}.${writeDigits(((units % unit) * BigInt(base) ** BigInt(count)) / unit, base, count).trimStart()}`;
}

/** Past base 16, each digit is a decimal number after a space. */
function writeDigits(value: bigint, base: number, least: number): string {
  if (base <= 16) return value.toString(base).toUpperCase().padStart(least, "0");
  if (value < base && least <= 1) return ` ${String(value).padStart(String(base - 1).length, "0")}`;
  const half = Math.max(1, least >> 1, Math.floor(value.toString(2).length / Math.log2(base) / 2));
  const divisor = BigInt(base) ** BigInt(half);
  return writeDigits(value / divisor, base, least - half) + writeDigits(value % divisor, base, half);
}

import { ExpansionError } from "../errors.js";

/** A 64-bit integer: a number wherever that is exact, since bigints are many times slower. */
export type Int = number | bigint;

export type Operation = (left: Int, right: Int) => Int;

export function wrap(value: bigint): Int {
  const wrapped = BigInt.asIntN(64, value);
  return wrapped >= Number.MIN_SAFE_INTEGER && wrapped <= Number.MAX_SAFE_INTEGER ? Number(wrapped) : wrapped;
}

/** Tries plain numbers, and falls back on bigints where the result might be rounded. */
function exact(
  fast: (left: number, right: number) => number,
  slow: (left: bigint, right: bigint) => bigint,
): Operation {
  return (left, right) => {
    if (typeof left === "number" && typeof right === "number") {
      const result = fast(left, right);
      // Adding 0 turns -0 into 0.
      if (Number.isSafeInteger(result)) return result + 0;
    }
    return wrap(slow(BigInt(left), BigInt(right)));
  };
}

function bitwise(
  fast: (left: number, right: number) => number,
  slow: (left: bigint, right: bigint) => bigint,
): Operation {
  return exact((left, right) => ((left | 0) === left && (right | 0) === right ? fast(left, right) : Number.NaN), slow);
}

function divisor(value: bigint): bigint {
  if (value === 0n) throw new ExpansionError("division by 0");
  return value;
}

function power(base: Int, exponent: Int): Int {
  if (exponent < 0) throw new ExpansionError("exponent less than 0");
  let result = 1n;
  let factor = BigInt(base);
  for (let left = BigInt(exponent); left > 0n; left >>= 1n) {
    if (left & 1n) result = BigInt.asIntN(64, result * factor);
    factor = BigInt.asIntN(64, factor * factor);
  }
  return wrap(result);
}

export const add: Operation = exact(
  (a, b) => a + b,
  (a, b) => a + b,
);

export const operations = {
  "+": add,
  "-": exact(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  "*": exact(
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  "/": exact(
    (a, b) => (a - (a % b)) / b,
    (a, b) => a / divisor(b),
  ),
  "%": exact(
    (a, b) => a % b,
    (a, b) => a % divisor(b),
  ),
  "&": bitwise(
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  "|": bitwise(
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  "^": bitwise(
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
  "<<": exact(
    (a, b) => a * 2 ** (b & 63),
    (a, b) => a << (b & 63n),
  ),
  ">>": exact(
    (a, b) => Math.floor(a / 2 ** (b & 63)),
    (a, b) => a >> (b & 63n),
  ),
  "**": power,
  "==": (a, b) => (a === b ? 1 : 0),
  "!=": (a, b) => (a !== b ? 1 : 0),
  "<": (a, b) => (a < b ? 1 : 0),
  "<=": (a, b) => (a <= b ? 1 : 0),
  ">": (a, b) => (a > b ? 1 : 0),
  ">=": (a, b) => (a >= b ? 1 : 0),
} satisfies Record<string, Operation>;

/** The value of a short decimal integer with no leading zero, which is what nearly every variable holds. */
export function plainInteger(text: string): number | undefined {
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  if (text.length === start || text.length > 15 || (text.charCodeAt(start) === 48 && text.length > 1)) return undefined;
  let value = 0;
  for (let at = start; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return undefined;
    value = value * 10 + digit;
  }
  return start === 1 ? -value : value;
}

const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_";

/** Reads `12`, `017`, `0x1f` and `BASE#DIGITS`. */
export function parseLiteral(text: string): Int {
  const [, written, prefix, body = ""] = /^(?:([1-9]\d*)#|(0[xX]?))?(.*)$/.exec(text) ?? [];
  const base = written ? Number(written) : prefix === "0" ? 8 : prefix ? 16 : 10;
  if (base < 2 || base > 64 || (written && body === "")) throw new ExpansionError(`${text}: invalid number`);
  let value = 0n;
  for (const char of base <= 36 ? body.toLowerCase() : body) {
    const digit = digits.indexOf(char);
    if (digit < 0 || digit >= base) {
      const hint = base === 8 ? `A leading 0 means octal. Write 10#${text} for decimal.` : undefined;
      throw new ExpansionError(`${text}: value too great for base`, { hint });
    }
    value = BigInt.asIntN(64, value * BigInt(base) + BigInt(digit));
  }
  return wrap(value);
}

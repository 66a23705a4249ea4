import { ShellError } from "../../runtime/errors.js";
import { mebi } from "../../runtime/limits.js";
import { powersOfTen } from "../shared/format/digits.js";
import type { AwkArray } from "./array.js";

/** Input that looks like a number: it prints as it was read and compares as a number. */
export class NumericText {
  readonly text: string;
  readonly number: number;

  constructor(text: string, number: number) {
    this.text = text;
    this.number = number;
  }
}

/** `undefined` has never been assigned, and is both "" and 0. */
export type AwkValue = number | string | NumericText | AwkArray | undefined;

const leadingNumber = /^\s*(?:[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|[-+](?:inf|nan)(?=\s*$))/i;
const exactDigits = 15;

/** Ends the program while it runs. */
export function fatal(message: string, hint?: string): ShellError {
  return new ShellError(`fatal: ${message}`, { exitCode: 2, hint });
}

/** Text that is parsed, and not only copied, takes one step that cannot yield. */
const longestParsed = mebi;

export function checkParsedSize(what: string, text: string): void {
  if (text.length > longestParsed) throw fatal(`${what} has at most ${longestParsed} characters`);
}

export function arrayAsScalar(): ShellError {
  return fatal("an array was used as a scalar");
}

/** The value of short, plain `12` or `12.5`, or -1 for any other text. */
function plainDecimal(text: string): number {
  const { length } = text;
  if (length > exactDigits) return -1;
  let digits = 0;
  let point = -1;
  for (let at = 0; at < length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (digit === -2 && point < 0 && at > 0) point = at;
    else return -1;
  }
  return point < 0 ? digits : digits / (powersOfTen[length - 1 - point] as number);
}

function numberOfMatch(match: string): number {
  return Number(match.replace(/inf/i, "Infinity"));
}

/** The number at the start of the text, or 0. */
export function parseNumber(text: string): number {
  const plain = plainDecimal(text);
  return plain >= 0 ? plain : numberOfMatch(leadingNumber.exec(text)?.[0] ?? "");
}

/** As a number is read in a program, where `0x1f` and `017` are not decimal. */
export function literalValue(text: string): number {
  const hexadecimal = /^\s*0x[\da-f]+/i.exec(text);
  if (hexadecimal) return Number(hexadecimal[0]);
  return /^0[0-7]+$/.test(text) ? Number.parseInt(text, 8) : parseNumber(text);
}

/** The value of a field, or of other text that comes from outside the program. */
export function fromInput(text: string): string | NumericText {
  if (text === "" || text.charCodeAt(0) > 57) return text;
  const plain = plainDecimal(text);
  if (plain >= 0) return new NumericText(text, plain);
  const match = leadingNumber.exec(text)?.[0];
  return match?.length === text.trimEnd().length ? new NumericText(text, numberOfMatch(match)) : text;
}

export function toNumber(value: AwkValue): number {
  if (typeof value === "number") return value;
  if (value instanceof NumericText) return value.number;
  if (typeof value === "object") throw arrayAsScalar();
  return value === undefined ? 0 : parseNumber(value);
}

export function isTrue(value: AwkValue): boolean {
  return typeof value === "string" ? value !== "" : toNumber(value) !== 0;
}

/** The characters that a scalar holds. */
export function sizeOf(value: AwkValue): number {
  return typeof value === "string" ? value.length : value instanceof NumericText ? value.text.length : 0;
}

/** Negative, zero or positive; NaN if either is. */
export function compareNumbers(left: number, right: number): number {
  return left === right ? 0 : left - right;
}

export function divisor(value: number): number {
  if (value === 0) throw fatal("division by zero attempted");
  return value;
}

/** Only a scalar can be assigned or returned. */
export function scalar(value: AwkValue): AwkValue {
  if (typeof value === "object" && !(value instanceof NumericText)) throw arrayAsScalar();
  return value;
}

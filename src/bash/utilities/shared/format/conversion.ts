import type { Budget } from "../../../runtime/budget.js";
import { UsageError } from "../../../runtime/errors.js";

/** One `%` directive of a C-style format. */
export interface Conversion {
  /** The directive as it was written. */
  readonly source: string;
  /** Empty where the format ends before it. */
  readonly letter: string;
  readonly left: boolean;
  readonly zero: boolean;
  readonly alternate: boolean;
  /** What stands before a number that is not negative. */
  readonly sign: "" | "+" | " ";
  readonly width: number;
  readonly precision: number | undefined;
  readonly starWidth: boolean;
  readonly starPrecision: boolean;
  /** The text between the parentheses of `%(...)T`. */
  readonly timeFormat: string | undefined;
}

const directive = /%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?[hjlLtz]*(?:\(([^%()]*(?:%[^%()]*){0,999})\)(?=T))?(.?)/gsu;

const maxParts = 100_000;
const tooLong = `a format has at most ${maxParts / 2} conversions`;

/** Splits a format into literal text and conversions. `%%` becomes text. */
export function parseFormat(format: string): (string | Conversion)[] {
  const parts: (string | Conversion)[] = [];
  let at = 0;
  for (const match of format.matchAll(directive)) {
    if (parts.length > maxParts) throw new UsageError(tooLong, { hint: "To print text as it is, use the format %s." });
    if (match.index > at) parts.push(format.slice(at, match.index));
    parts.push(match[0] === "%%" ? "%" : conversionOf(match));
    at = match.index + match[0].length;
  }
  if (at < format.length) parts.push(format.slice(at));
  return parts;
}

function conversionOf([source, flags = "", width, precision, timeFormat, letter = ""]: RegExpExecArray): Conversion {
  return {
    source,
    letter,
    left: flags.includes("-"),
    zero: flags.includes("0"),
    alternate: flags.includes("#"),
    sign: flags.includes("+") ? "+" : flags.includes(" ") ? " " : "",
    width: Number(width) || 0,
    precision: precision === undefined ? undefined : Number(precision) || 0,
    starWidth: width === "*",
    starPrecision: precision === "*",
    timeFormat,
  };
}

/** Fills in each `*` from the arguments, and refuses a result that would be larger than a value may be. */
export function resolveSizes(conversion: Conversion, nextNumber: () => number, budget: Budget): Conversion {
  let resolved = conversion;
  if (conversion.starWidth) {
    const width = nextNumber();
    resolved = { ...resolved, width: Math.abs(width), left: conversion.left || width < 0 };
  }
  if (conversion.starPrecision) {
    const precision = nextNumber();
    resolved = { ...resolved, precision: precision < 0 ? undefined : precision };
  }
  budget.checkSize(Math.max(resolved.width, resolved.letter === "s" ? 0 : (resolved.precision ?? 0)));
  return resolved;
}

/** Pads with spaces. `length` is the text's own, in whatever the caller counts. */
export function pad(text: string, { width, left }: Conversion, length = text.length): string {
  if (length >= width) return text;
  const spaces = " ".repeat(width - length);
  return left ? text + spaces : spaces + text;
}

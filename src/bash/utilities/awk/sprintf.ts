import type { Budget } from "../../runtime/budget.js";
import { compiledCache } from "../../runtime/cache.js";
import { charLength, preview, sliceChars } from "../../text/text.js";
import { type Conversion, pad, parseFormat, resolveSizes } from "../shared/format/conversion.js";
import { formatFloat, formatInteger } from "../shared/format/numbers.js";
import { type AwkValue, fatal, toNumber } from "./values.js";

const cached = compiledCache<(string | Conversion)[]>();
const knownLetter = /^[cdieEfFgGosuxX]$/;

function compile(format: string): (string | Conversion)[] {
  return parseFormat(format).map((part) => {
    if (typeof part === "string" || knownLetter.test(part.letter)) return part;
    if (/[$aA]/.test(part.letter)) throw fatal(`the format ${preview(part.source)} is not supported`);
    return part.letter === "%" ? "%" : part.source;
  });
}

/** What formatting needs of the runtime. */
interface FormatRuntime {
  readonly budget: Budget;
  text(value: AwkValue): string;
  sized(text: string): string;
}

export function sprintf(runtime: FormatRuntime, format: string, args: readonly AwkValue[]): string {
  let used = 0;
  const next = (): AwkValue => {
    if (used < args.length) return args[used++];
    throw fatal(`not enough arguments for the format ${preview(format)}`, 'For plain text, use printf "%s", text.');
  };
  const nextSize = (): number => Math.trunc(toNumber(next()));
  let result = "";
  for (const part of cached(format, () => compile(format))) {
    const text =
      typeof part === "string" ? part : convert(runtime, resolveSizes(part, nextSize, runtime.budget), next());
    result = runtime.sized(result + text);
  }
  return result;
}

/** Gawk's spelling of infinity and NaN. */
export function nonFiniteText(value: number): string {
  return Number.isNaN(value) ? "+nan" : value < 0 ? "-inf" : "+inf";
}

function convert(runtime: FormatRuntime, conversion: Conversion, value: AwkValue): string {
  const { letter, precision } = conversion;
  if (letter === "s") {
    const text = runtime.text(value);
    return padCharacters(precision === undefined ? text : sliceChars(text, 0, precision), conversion);
  }
  if (letter === "c") return padCharacters(character(value), conversion);
  const number = toNumber(value);
  if (!Number.isFinite(number)) {
    return pad(letter < "a" ? nonFiniteText(number).toUpperCase() : nonFiniteText(number), conversion);
  }
  if (letter === "d" || letter === "i") return formatInteger(Math.trunc(number), conversion);
  if (!"ouxX".includes(letter)) return formatFloat(number, conversion);
  const fits = number >= -(2 ** 63) && number < 2 ** 64;
  return fits ? formatInteger(Math.trunc(number), conversion) : formatFloat(number, { ...conversion, letter: "g" });
}

function character(value: AwkValue): string {
  if (typeof value === "string") return sliceChars(value, 0, 1) || "\0";
  const code = toNumber(value) >>> 0;
  return String.fromCodePoint(code > 0x10ffff ? code & 0xff : code).toWellFormed();
}

function padCharacters(text: string, conversion: Conversion): string {
  return conversion.width === 0 ? text : pad(text, conversion, charLength(text));
}

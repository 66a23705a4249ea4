import { messageOf } from "../../../bash/runtime/errors.js";
import { endOfString, tryJson, typeOf } from "../../../bash/text/json.js";
import { clip, oneLine } from "../../../bash/text/prose.js";
import { preview } from "../../../bash/text/text.js";
import { hasLongIntegers, longInteger, parseExactly } from "../../protocol/exact-numbers.js";
import { typeText } from "../schema/notation.js";
import type { Shape } from "../schema/shape.js";

/** Parsing more at once would stall the host. Strings have no such limit. */
const maxJsonSize = 4 * 1024 * 1024;
const longText = 100_000;
const decimal = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

export const repeatAdvice = "; repeat the flag for each item";

/** Why a flag's text is not a value. */
export class BadValue extends Error {}

/** JSON given where a string is allowed too. The text is sent instead if the schema refuses the JSON. */
export class EitherReading {
  readonly json: unknown;
  readonly text: string;

  constructor(json: unknown, text: string) {
    this.json = json;
    this.text = text;
  }
}

/** The digits and scale of a decimal number, the same however it is written. */
function canonical(number: string): string {
  const [, whole = "", fraction = "", exponent = "0"] = decimal.exec(number) ?? [];
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return end === 0 ? "0" : `${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length - end}`;
}

function isExact(number: string): boolean {
  return (number.length < 16 && !/e/i.test(number)) || canonical(number) === canonical(String(Number(number)));
}

const isLongInteger = (number: string): boolean => /^-?[1-9]\d{15,299}$/.test(number) && !isExact(number);

/** The first number that cannot be sent as it is written. */
function inexactNumberIn(json: string): string | undefined {
  // A short number without an exponent is always exact.
  const suspects = /"|(?<![\d.])(?:[\d.]{16}|[\d.]+[eE])[\d.eE+-]*/g;
  for (let match = suspects.exec(json); match; match = suspects.exec(json)) {
    if (match[0] === '"') suspects.lastIndex = endOfString(json, match.index) + 1;
    else if (!isExact(match[0]) && !isLongInteger(match[0])) return match[0];
  }
  return undefined;
}

const inexact = (number: string): BadValue =>
  new BadValue(`${clip(number, 40)} cannot be sent exactly as a JSON number`);

export function parseJson(text: string): unknown {
  if (text.length > maxJsonSize) throw new BadValue("more than 4 MiB of JSON; send it in parts");
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const cause = clip(oneLine(messageOf(error)).replace(/, (\.\.\.)?".*| in JSON/, ""), 80);
    const model = text.startsWith("[") ? '["a","b"]' : '{"a":"b"}';
    throw new BadValue(
      `${preview(text)} is not JSON (${cause})${text.includes('"') ? "" : `; quote it as '${model}'`}`,
    );
  }
  const number = inexactNumberIn(text);
  if (number) throw inexact(number);
  return withLongIntegers(text, value);
}

function withLongIntegers(json: string, parsed: unknown): unknown {
  if (!hasLongIntegers(json)) return parsed;
  return parseExactly(json, (digits) => (isLongInteger(digits) ? longInteger(digits) : Number(digits)));
}

/** The value of a flag that was given once or, for an array, several times. */
export function readValues(texts: readonly string[], shape: Shape): unknown {
  const [text = ""] = texts;
  if (texts.length === 1 && (!shape.types.has("array") || suitsOtherType(text, shape))) return readValue(text, shape);
  const { tuple, items } = shape;
  const values: unknown[] = [];
  for (const text of texts) {
    const item = tuple[values.length] ?? items;
    const list = looksLikeList(text) ? (parseJson(text) as unknown[]) : undefined;
    if (!list) values.push(readValue(text, item, text.includes(",") ? repeatAdvice : ""));
    else if (isOneItem(list, item, texts.length)) values.push(list);
    else if (texts.length === 1) return list;
    else for (const value of list) values.push(value);
  }
  return values;
}

/** Whether a lone value belongs to an alternative other than the array. */
function suitsOtherType(text: string, { types }: Shape): boolean {
  const json = types.size > 1 && !text.startsWith("[") ? tryJson(text) : undefined;
  return types.has("string") || (json !== undefined && types.has(typeOf(json)));
}

/** Broken JSON counts, so that it is refused instead of being sent as one item. `[draft] title` does not. */
function looksLikeList(text: string): boolean {
  const trimmed = text.trim();
  if (!trimmed.startsWith("[")) return false;
  return (
    /^\[\s*["'{]|^\[[^\],]*,[^\]]*\]$/.test(trimmed) ||
    (text.length > longText && trimmed.endsWith("]")) ||
    tryJson(text) !== undefined
  );
}

/** In an array of arrays, `[1,2]` is one item and `[[1,2]]` is the whole. */
function isOneItem(list: unknown[], item: Shape, repeats: number): boolean {
  if (!item.types.has("array")) return false;
  return repeats > 1 || list.some((value) => !item.types.has(value instanceof String ? "number" : typeOf(value)));
}

function readValue(text: string, shape: Shape, advice = ""): unknown {
  const { types } = shape;
  if (types.has("string")) return types.size === 1 ? text : readUnion(text, shape);
  const word = text.trim();
  if (types.has("number") && decimal.test(word)) {
    if (isLongInteger(word)) return longInteger(word);
    if (!isExact(word)) throw inexact(word);
    return Number(word);
  }
  if (types.has("boolean") && /^(true|false)$/i.test(word)) return word.toLowerCase() === "true";
  if (types.has("null") && word === "null") return null;
  if ((types.has("object") || types.has("array")) && /^[[{]/.test(word)) return parseJson(text);
  if (types.size === 0) throw new BadValue("the schema allows no value here; leave it out");
  throw new BadValue(`${preview(text)} is not ${expected(shape)}${advice}`);
}

function expected(shape: Shape): string {
  if (shape.is("boolean")) return "true or false";
  if (shape.is("object")) return "a JSON object";
  const type = typeText(shape, 30);
  return `${type.includes("|") ? "one of" : /^[aeiou]/.test(type) ? "an" : "a"} ${type}`;
}

function readUnion(text: string, { types }: Shape): unknown {
  if (!/^\s*[[{]|^(-?\d|true$|false$|null$)/.test(text) || text.length > maxJsonSize) return text;
  const json = tryJson(text);
  if (json === undefined || !types.has(typeOf(json))) return text;
  const printsBack = typeof json === "object" && json !== null ? !inexactNumberIn(text) : String(json) === text;
  return printsBack ? new EitherReading(withLongIntegers(text, json), text) : text;
}

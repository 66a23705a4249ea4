import { ShellError } from "../../../runtime/errors.js";
import { endOfString } from "../../../text/json.js";

/** A number as it was written, so that `1.10` and 64-bit ids survive. */
export class Numeral {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Scalar = null | boolean | string | Numeral;
/** A `Map`, since an object would move keys such as "80" to the front. */
export type Mapping = Map<string, DataValue>;
export type DataValue = Scalar | DataValue[] | Mapping;
export type Path = (string | number)[];

export const isScalar = (value: DataValue): value is Scalar => !(value instanceof Map || Array.isArray(value));

export function scalarText(value: Scalar): string {
  return value instanceof Numeral ? value.text : String(value);
}

/** jq reads no deeper than 256 levels, and a map counts as two of them. */
export const maxDepth = 120;

export function checkDepth(depth: number): void {
  if (depth > maxDepth) throw new ShellError(`the data is nested more than ${maxDepth} levels deep`);
}

/** The line that an offset is on, for errors. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** Reads JSON that is known to be valid and to have no spaces, as jq's `-c` and `toJson` print it. */
export function fromCompactJson(json: string): DataValue {
  let at = 0;
  const keys = new Map<string, string>();
  const string = (): string => {
    const start = at;
    at = endOfString(json, start) + 1;
    const text = json.slice(start + 1, at - 1);
    return text.includes("\\") ? JSON.parse(json.slice(start, at)) : text;
  };
  const key = (): string => {
    const text = string();
    at++;
    // Rows repeat their keys, which then take memory only once.
    return keys.get(text) ?? (keys.size < 1000 ? (keys.set(text, text).get(text) as string) : text);
  };
  const value = (depth: number): DataValue => {
    const first = json[at];
    if (first === '"') return string();
    if (first === "[" || first === "{") {
      checkDepth(depth);
      const collection: DataValue[] | Mapping = first === "[" ? [] : new Map();
      const close = first === "[" ? "]" : "}";
      if (json[at + 1] === close) at++;
      while (json[at++] !== close) {
        if (collection instanceof Map) collection.set(key(), value(depth + 1));
        else collection.push(value(depth + 1));
      }
      return collection;
    }
    const start = at;
    while (at < json.length && json[at] !== "," && json[at] !== "]" && json[at] !== "}") at++;
    if (first === "n") return null;
    return first === "t" ? true : first === "f" ? false : new Numeral(json.slice(start, at));
  };
  return value(0);
}

/** A number of JSON as jq prints it, which is `0.001` for `1e-3`, and `1E-7` for `0.0000001`. */
export function jqSpelling(number: string): string {
  if (!/e|0\.0{6}/i.test(number)) return number;
  const [, sign, whole = "", fraction = "", power = "0"] = /^(-?)(\d+)\.?(\d*)(?:e(.*))?/i.exec(number) as string[];
  const digits = (whole + fraction).replace(/^0+(?=.)/, "");
  const exponent = Number(power) - fraction.length;
  const magnitude = exponent + digits.length - 1;
  if (exponent > 0 || magnitude < -6)
    return `${sign}${digits.replace(/^.(?=.)/, "$&.")}E${magnitude < 0 ? "" : "+"}${magnitude}`;
  const padded = digits.padStart(1 - exponent, "0");
  return sign + (exponent === 0 ? digits : `${padded.slice(0, exponent)}.${padded.slice(exponent)}`);
}

/** Valid JSON with no spaces, and one spelling for each string and number, so that it compares with jq's output. */
export function canonicalJson(json: string): string {
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(\d[\d.eE+-]*)|\s+/g, (token, number) => {
    if (token[0] !== '"') return number ? jqSpelling(number) : "";
    return token.includes("\\") ? JSON.stringify(JSON.parse(token)) : token;
  });
}

export function toJson(value: DataValue, indent = "", margin = "\n"): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (isScalar(value)) return scalarText(value);
  const inner = indent && margin + indent;
  const parts: string[] = [];
  if (Array.isArray(value)) for (const item of value) parts.push(toJson(item, indent, inner));
  else
    for (const [key, item] of value)
      parts.push(`${JSON.stringify(key)}:${indent && " "}${toJson(item, indent, inner)}`);
  const body = parts.length === 0 ? "" : inner + parts.join(`,${inner}`) + (indent && margin);
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

import { ShellError } from "../../runtime/errors.js";
import { mebi } from "../../runtime/limits.js";
import { toBytes } from "../../text/text.js";
import { types } from "./api.js";
import { quoteName, quoteText } from "./database.js";
import type { SqlValue } from "./statement.js";

const control = /[\0-\x08\x0b-\x1f]/;
const htmlEntities: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;", "'": "&#39;" };

/** Replacing throughout a longer text can take more memory than a thread has. */
const longestEscaped = 8 * mebi;

export function escapable(text: string): string {
  if (text.length <= longestEscaped) return text;
  throw new ShellError(`a value of over ${longestEscaped} characters cannot be shown in this mode`, {
    hint: "Use -json, or writefile('FILE', VALUE).",
  });
}

export const isNumber = ({ type }: SqlValue): boolean => type === types.integer || type === types.real;

const unicodeEscape = (code: number): string => `\\u${code.toString(16).padStart(4, "0")}`;

/** "Inf" is neither SQL nor JSON. */
const numberLiteral = (text: string): string => (text.endsWith("Inf") ? text.replace("Inf", "9.0e+999") : text);

/** Text up to its first NUL, with `^A` for a control character if it `escapes`. */
export function plainText(text: string, escapes: boolean): string {
  if (!control.test(text)) return text;
  const [start = ""] = text.split("\0", 1);
  if (!escapes) return start;
  return escapable(start).replace(
    /[\x01-\x08\x0b\x0c\x0e-\x1f]|\r(?!\n)/g,
    (char) => `^${String.fromCharCode(char.charCodeAt(0) + 64)}`,
  );
}

export function csvField(text: string, separator: string): string {
  return text === "" || /[^!#-&(-~]/.test(text) || text.includes(separator) ? quoteName(escapable(text)) : text;
}

export function sqlLiteral({ type, text }: SqlValue): string {
  if (type === types.null) return "NULL";
  if (type === types.blob) return `x'${toBytes(text).toString("hex")}'`;
  if (type !== types.text) return numberLiteral(text);
  if (!/[\0-\x1f]/.test(escapable(text))) return quoteText(text);
  const escaped = text.replace(/[\0-\x1f\\]/g, (char) => (char === "\\" ? "\\\\" : unicodeEscape(char.charCodeAt(0))));
  return `unistr(${quoteText(escaped)})`;
}

export function jsonLiteral({ type, text }: SqlValue): string {
  if (type === types.text) return JSON.stringify(text);
  if (type === types.blob) return `"${Array.from(toBytes(escapable(text)), unicodeEscape).join("")}"`;
  return type === types.null ? "null" : numberLiteral(text);
}

export const htmlText = (text: string): string =>
  escapable(text).replace(/[<>&"']/g, (char) => htmlEntities[char] as string);

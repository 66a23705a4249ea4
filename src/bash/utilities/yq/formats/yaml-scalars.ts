import { plainJson, type Style } from "./yaml-nodes.js";

/** Text that some reader of YAML takes for a number, a date or a merge. */
const typed =
  /^(?:[-+]?(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:[eE][-+]?\d+)?|[-+]?0[xob][\da-fA-F_]+|[-+]?\.(?:inf|Inf|INF|nan|NaN|NAN)|\d{4}-\d\d?-\d\d?(?:[Tt ]\d\d?:\d\d:\d\d.*)?|<<)$/;
/** YAML 1.1, which Kubernetes and Python still follow, reads these as booleans, and `22:22` as a number in base 60. */
const formerlyTyped = /^(?:yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|[1-9]\d*(?::[0-5]?\d){1,8})$/;
const unprintable = /[^\n -~\u00a0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const needsQuotes = /^[\s,[\]{}#&*!|>'"%@`]|^[-?:](?: |$)|^---|^\.\.\.|: | #|[\s:]$/;

function doubleQuoted(text: string): string {
  const hex = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, hex);
}

export interface ScalarPlace {
  isKey?: boolean;
  inFlow?: boolean;
}

/** A string on one line, in the style asked for where that can hold it. */
export function inlineString(text: string, style: Style, { isKey, inFlow }: ScalarPlace): string {
  if (style === "double" || text.includes("\n") || unprintable.test(text)) return doubleQuoted(text);
  if (style !== "single") {
    if (plainJson(text) !== undefined || typed.test(text) || (!isKey && formerlyTyped.test(text))) return `"${text}"`;
    if (!needsQuotes.test(text) && !(inFlow && /[,[\]{}?:]/.test(text))) return text;
  }
  return `'${text.replaceAll("'", "''")}'`;
}

/** The header, such as `|-`, and the lines of a block scalar. Nothing if the text cannot be one. */
export function blockString(text: string, style: Style, step: number): [header: string, lines: string[]] | undefined {
  const isBlock = style === "literal" || style === "folded" || (style === "" && text.includes("\n"));
  if (!isBlock || text.trim() === "" || / \n| $/.test(text) || unprintable.test(text.replaceAll("\t", "")))
    return undefined;
  const chomping = !text.endsWith("\n") ? "-" : text.endsWith("\n\n") ? "+" : "";
  const lines = text.replace(/\n$/, "").split("\n");
  const indentation = /^\s/.test(text) ? step : "";
  // Folding has rules of its own for lines that start with a space.
  if (style !== "folded" || chomping === "+" || /^[ \t]|^\n/m.test(text.replace(/\n+/g, "\n")))
    return [`|${indentation}${chomping}`, lines];
  const spaced = lines.flatMap((line) => (line === "" ? [line] : [line, ""]));
  return [`>${chomping}`, chomping === "-" ? spaced.slice(0, -1) : spaced];
}

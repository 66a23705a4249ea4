import { charBoundary, joinRawBytes, pieceSize, rawByte } from "./text.js";

/** Where the backslash escapes stand: `$'...'`, a printf format, `echo -e`, or printf's `%b`. */
export type EscapeStyle = "ansi-c" | "format" | "echo" | "argument";

const hexForms = "x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}";
const patterns: Record<EscapeStyle, RegExp> = {
  "ansi-c": new RegExp(`\\\\([0-7]{1,3}|${hexForms}|c.|[abeEfnrtv\\\\'"?])`, "gs"),
  format: new RegExp(`\\\\([0-7]{1,3}|${hexForms}|[abeEfnrtv\\\\'"?])`, "g"),
  echo: new RegExp(`\\\\(0[0-7]{0,3}|${hexForms}|c.*|[abeEfnrtv\\\\])`, "gs"),
  argument: new RegExp(`\\\\(0?[0-7]{1,3}|${hexForms}|c.*|[abeEfnrtv\\\\])`, "gs"),
};

export const controlEscapes: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  E: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export interface Decoded {
  text: string;
  halted: boolean;
}

const longestEscape = 10;

/** The end of a piece that splits no escape. Only reading from its start tells which backslashes begin one. */
export function escapeBoundary(source: string, index: number, style: EscapeStyle): number {
  if (!source.slice(index - longestEscape, index).includes("\\")) return charBoundary(source, index);
  const start = index - pieceSize;
  for (const match of source.slice(start, index + longestEscape).matchAll(patterns[style])) {
    // `\c` takes all the rest, of which the piece needs only the start.
    const end = start + match.index + (match[1]?.[0] === "c" ? 3 : match[0].length);
    if (end > index) return charBoundary(source, Math.min(index, start + match.index));
  }
  return charBoundary(source, index);
}

/** `halted` says that `\c` cut the text short, and that nothing more may be printed. */
export function decodeEscapes(source: string, style: EscapeStyle): Decoded {
  let halted = false;
  const text = source.replace(patterns[style], (_, body: string) => {
    const kind = body.charAt(0);
    if (kind === "c") {
      halted = style !== "ansi-c";
      return halted ? "" : String.fromCharCode(body === "c?" ? 0x7f : body.charCodeAt(1) & 0x1f);
    }
    if (kind === "x") return rawByte(Number.parseInt(body.slice(1), 16));
    if (kind === "u" || kind === "U") {
      return String.fromCodePoint(Math.min(Number.parseInt(body.slice(1), 16), 0x10ffff)).toWellFormed();
    }
    return kind >= "0" && kind <= "7" ? rawByte(Number.parseInt(body, 8) & 0xff) : (controlEscapes[kind] ?? kind);
  });
  return { text: joinRawBytes(text), halted };
}

import { controlEscapes } from "./escapes.js";
import { inPieces, toBytes } from "./text.js";

/** A way to quote text. `before` is the character that precedes a piece. */
interface Quoting {
  open: string;
  close: string;
  protect(piece: string, before: string): string;
}

export const unprintable = /[\p{Cc}\p{Cs}]/u;
export const needsQuotes = /[^\p{L}\p{N}_@%+=:,./-]/u;
const escapes = new Map(Object.entries(controlEscapes).map(([letter, char]) => [char, `\\${letter}`]));
escapes.set("'", "\\'").set("\\", "\\\\");

function ansiEscape(char: string): string {
  const known = escapes.get(char);
  if (known) return known;
  const octal = [...toBytes(char)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  escapes.set(char, octal);
  return octal;
}

const quotings = {
  /** Used in place of any other style when the text has characters that cannot be printed. */
  ansi: { open: "$'", close: "'", protect: (piece) => piece.replace(/[\p{Cc}\p{Cs}'\\]/gu, ansiEscape) },
  /** As `${x@Q}`. */
  single: { open: "'", close: "'", protect: (piece) => piece.replaceAll("'", "'\\''") },
  /** As `declare -p`. */
  double: { open: '"', close: '"', protect: (piece) => piece.replace(/["$`\\]/g, "\\$&") },
  /** As `printf %q`. */
  backslash: {
    open: "",
    close: "",
    protect(piece, before) {
      const start = (before === "" ? /^[#~]/.test(piece) : /^[:=]~/.test(before + piece.charAt(0))) ? "\\" : "";
      return start + piece.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]|(?<=[:=])~/g, "\\$&");
    },
  },
} satisfies Record<string, Quoting>;

export type QuoteStyle = keyof typeof quotings;

export function quotingFor(text: string, style: QuoteStyle, isUnprintable: boolean): Quoting {
  return quotings[isUnprintable ? "ansi" : text === "" && style === "backslash" ? "single" : style];
}

function quote(text: string, style: QuoteStyle): string {
  const { open, close, protect } = quotingFor(text, style, unprintable.test(text));
  return open + inPieces(text, (piece, start) => protect(piece, text.charAt(start - 1))) + close;
}

export const singleQuote = (text: string): string => quote(text, "single");

export const backslashQuote = (text: string): string => quote(text, "backslash");

/** One shell word, quoted only if it has to be: for command lines shown to the reader. */
export function quoteIfNeeded(text: string): string {
  return text === "" || needsQuotes.test(text) ? singleQuote(text) : text;
}

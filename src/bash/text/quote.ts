import type { Budget } from "../runtime/budget.js";
import { after, type Maybe } from "../runtime/maybe.js";
import { controlEscapes } from "./escapes.js";
import { hasChar, mapPieces } from "./pieces.js";
import { inPieces, toBytes } from "./text.js";

/** A way to quote text. `before` is the character that precedes a piece. */
interface Quoting {
  open: string;
  close: string;
  protect(piece: string, before: string): string;
}

const unprintable = /[\p{Cc}\p{Cs}]/u;
const needsQuotes = /[^\p{L}\p{N}_@%+=:,./-]/u;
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
  /** Any of the others gives way to this for text that is not printable. */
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

type Style = keyof typeof quotings;

function quotingFor(text: string, style: Style, isUnprintable: boolean): Quoting {
  return quotings[isUnprintable ? "ansi" : text === "" && style === "backslash" ? "single" : style];
}

function quote(text: string, style: Style): string {
  const { open, close, protect } = quotingFor(text, style, unprintable.test(text));
  return open + inPieces(text, (piece, start) => protect(piece, text.charAt(start - 1))) + close;
}

/** Quotes a script's value, which may be of any length. */
export function quoteInTurns(text: string, style: Style, budget: Budget): Maybe<string> {
  return after(hasChar(text, unprintable, budget), (isUnprintable) => {
    const { open, close, protect } = quotingFor(text, style, isUnprintable);
    const inner = mapPieces(text, budget, (piece, start) => protect(piece, text.charAt(start - 1)));
    return after(inner, (quoted) => open + quoted + close);
  });
}

export const singleQuote = (text: string): string => quote(text, "single");

export const backslashQuote = (text: string): string => quote(text, "backslash");

/** One shell word, quoted only if it has to be: for command lines shown to the reader. */
export function quoteIfNeeded(text: string): string {
  return text === "" || needsQuotes.test(text) ? singleQuote(text) : text;
}

/** `quoteIfNeeded` for a script's value. */
export function wordInTurns(text: string, budget: Budget): Maybe<string> {
  const isNeeded = text === "" || hasChar(text, needsQuotes, budget);
  return after(isNeeded, (quotes) => (quotes ? quoteInTurns(text, "single", budget) : text));
}

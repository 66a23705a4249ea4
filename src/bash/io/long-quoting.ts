import type { Budget } from "../runtime/budget.js";
import { after, type Maybe } from "../runtime/maybe.js";
import { type Decoded, decodeEscapes, type EscapeStyle, escapeBoundary } from "../text/escapes.js";
import { needsQuotes, type QuoteStyle, quotingFor, unprintable } from "../text/quote.js";
import { pieceSize } from "../text/text.js";
import { hasChar, joinEach, joinedInTurns, mapPieces } from "./pieces.js";

/** Quotes a script's value, which may be of any length. */
export function quoteInTurns(text: string, style: QuoteStyle, budget: Budget): Maybe<string> {
  return after(hasChar(text, unprintable, budget), (isUnprintable) => {
    const { open, close, protect } = quotingFor(text, style, isUnprintable);
    const inner = mapPieces(text, budget, (piece, start) => protect(piece, text.charAt(start - 1)));
    return after(inner, (quoted) => open + quoted + close);
  });
}

/** `quoteIfNeeded` for a script's value. */
export function wordInTurns(text: string, budget: Budget): Maybe<string> {
  const isNeeded = text === "" || hasChar(text, needsQuotes, budget);
  return after(isNeeded, (quotes) => (quotes ? quoteInTurns(text, "single", budget) : text));
}

export function commandLine(words: readonly string[], budget: Budget): Maybe<string> {
  return joinEach(words, " ", budget, (word) => wordInTurns(word, budget));
}

/** `decodeEscapes` for a script's value, which may be of any length. */
export function decodeInTurns(source: string, style: EscapeStyle, budget: Budget): Maybe<Decoded> {
  if (source.length <= pieceSize) return decodeEscapes(source, style);
  let halted = false;
  const decode = (piece: string): string => {
    if (halted) return "";
    const decoded = decodeEscapes(piece, style);
    halted = decoded.halted;
    return decoded.text;
  };
  const pieces = mapPieces(source, budget, decode, (text, index) => escapeBoundary(text, index, style));
  return after(pieces, (text) => after(joinedInTurns(text, budget), (joined) => ({ text: joined, halted })));
}

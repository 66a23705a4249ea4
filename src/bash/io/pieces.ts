import type { Budget } from "../runtime/budget.js";
import { after, type Maybe, repeat } from "../runtime/maybe.js";
import {
  type Cut,
  charBoundary,
  charLength,
  flatten,
  fromBytes,
  isSingleUnit,
  joinRawBytes,
  pieceSize,
  rawByteBoundary,
  sliceChars,
  toBytes,
} from "../text/text.js";

// A value can be 100 million characters long. One `replace` or `split` over that stalls the host for
// seconds, or ends the process, so whatever may meet a whole value works through it in pieces.

/** Visits the text piece by piece, and ticks the budget in between. A visit that gives false is the last. */
export function eachPiece(
  text: string,
  budget: Budget,
  visit: (piece: string, start: number) => unknown,
  cut: Cut = charBoundary,
): Maybe<void> {
  let start = 0;
  return repeat(() => {
    const end = start + pieceSize < text.length ? cut(text, start + pieceSize) : text.length;
    return after(visit(text.slice(start, end), start), (more) => {
      start = end;
      return more !== false && end < text.length && after(budget.tick(), () => true);
    });
  });
}

/** Changes the text piece by piece, up to `valueSize`. */
export function mapPieces(
  text: string,
  budget: Budget,
  change: (piece: string, start: number) => Maybe<string>,
  cut?: Cut,
): Maybe<string> {
  if (text.length <= pieceSize) return change(text, 0);
  /** Unset for as long as nothing has changed, which saves a copy. */
  let result: string | undefined;
  const keep = (piece: string, start: number): Maybe<void> =>
    after(change(piece, start), (changed) => {
      if (result === undefined && changed === piece) return;
      result = (result ?? text.slice(0, start)) + flatten(changed);
      budget.checkSize(result.length);
    });
  return after(eachPiece(text, budget, keep, cut), () => result ?? text);
}

/** Adds up a measure, such as `charLength`, over the pieces. */
export function sumPieces(text: string, budget: Budget, measure: (piece: string) => number): Maybe<number> {
  if (text.length <= pieceSize) return measure(text);
  let sum = 0;
  return after(
    eachPiece(text, budget, (piece) => (sum += measure(piece))),
    () => sum,
  );
}

/** `sliceChars` for text of any length. */
export function sliceInTurns(text: string, start: number, end: number, budget: Budget): Maybe<string> {
  if (text.length <= pieceSize || isSingleUnit(text.slice(0, end))) return sliceChars(text, start, end);
  return after(indexOfChar(text, start, budget), (from) => {
    const rest = text.slice(from);
    return after(indexOfChar(rest, end - start, budget), (to) => rest.slice(0, to));
  });
}

function indexOfChar(text: string, count: number, budget: Budget): Maybe<number> {
  let left = count;
  let index = 0;
  const pass = (piece: string): boolean => {
    const passed = sliceChars(piece, 0, left);
    index += passed.length;
    left -= charLength(passed);
    return left > 0;
  };
  return count >= text.length ? text.length : after(eachPiece(text, budget, pass), () => index);
}

/** Whether a pattern for one character matches anywhere. */
export function hasChar(text: string, char: RegExp, budget: Budget): Maybe<boolean> {
  if (text.length <= pieceSize) return char.test(text);
  let found = false;
  const look = (piece: string): boolean => {
    found = char.test(piece);
    return !found;
  };
  return after(eachPiece(text, budget, look), () => found);
}

/** `joinRawBytes` for text of any length. */
export function joinedInTurns(text: string, budget: Budget): Maybe<string> {
  return text.length <= pieceSize ? joinRawBytes(text) : mapPieces(text, budget, joinRawBytes, rawByteBoundary);
}

/** Joins what each item is turned into, up to `valueSize`. */
export function joinEach<T>(
  items: readonly T[],
  separator: string,
  budget: Budget,
  show: (item: T) => Maybe<string>,
): Maybe<string> {
  let done = "";
  let piece = "";
  let index = 0;
  const keep = (shown: string): Maybe<boolean> => {
    piece += index++ > 0 ? separator + shown : shown;
    budget.checkSize(done.length + piece.length);
    if (piece.length > pieceSize) {
      done += shown.length > pieceSize ? piece : flatten(piece);
      piece = "";
    }
    return after(budget.spend(shown.length + 16), () => true);
  };
  return after(
    repeat(() => index < items.length && after(show(items[index] as T), keep)),
    () => done + piece,
  );
}

/** The first `count` bytes, or without a count all of the text. */
export function firstBytes(text: string, count: number | undefined, budget: Budget): Maybe<string> {
  if (count === undefined) return text;
  let left = count;
  return mapPieces(text.slice(0, count + 1), budget, (piece) => {
    const bytes = toBytes(piece).subarray(0, left);
    left -= bytes.length;
    return fromBytes(bytes);
  });
}

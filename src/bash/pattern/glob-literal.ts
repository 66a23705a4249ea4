import { eachPiece } from "../io/pieces.js";
import type { Budget } from "../runtime/budget.js";
import { runBriefly, tooSlow } from "../runtime/guard.js";
import { after, type Maybe } from "../runtime/maybe.js";
import { flatten, pairBoundary, pieceSize } from "../text/text.js";
import type { Glob, Span } from "./glob-types.js";
import { charged, directSteps } from "./guarded.js";

/** Long enough for a plain search through the largest value. */
const guardMs = 120;
/** A native string search cannot be interrupted, so a long text is searched in windows. */
const windowSize = 64 * 1024;
/** A span costs an object, about this many steps. */
const stepsPerSpan = 64;
const mostPieces = 100_000;

/** Plain pieces with stars between them, which need only string searches. Most patterns in scripts are such. */
export class LiteralGlob implements Glob {
  private readonly head: string;
  private readonly middle: string[];
  /** The piece after the last star, if there is a star. */
  private readonly tail: string | undefined;
  private readonly width: number;
  private readonly compileGeneral: () => Glob;
  private general: Glob | undefined;

  static from(pattern: string, compileGeneral: () => Glob): LiteralGlob | undefined {
    const pieces = [""];
    return addPieces(pattern, pieces) ? new LiteralGlob(pieces, compileGeneral) : undefined;
  }

  /** For a pattern of any length, as in `[[ $a == "$b" ]]`. */
  static fromLong(pattern: string, compileGeneral: () => Glob, budget: Budget): Maybe<LiteralGlob | undefined> {
    const pieces = [""];
    let isLiteral = true;
    const add = (part: string): boolean => {
      isLiteral = addPieces(part, pieces) && pieces.length < mostPieces;
      return isLiteral;
    };
    return after(eachPiece(pattern, budget, add, tokenBoundary), () =>
      isLiteral ? new LiteralGlob(pieces, compileGeneral) : undefined,
    );
  }

  private constructor([head = "", ...middle]: string[], compileGeneral: () => Glob) {
    this.head = head;
    this.tail = middle.pop();
    this.middle = middle;
    this.width = middle.reduce((total, piece) => total + piece.length + 1, head.length + (this.tail?.length ?? 0) + 1);
    this.compileGeneral = compileGeneral;
  }

  test(text: string, budget: Budget): Maybe<boolean> {
    const { head, tail } = this;
    if (tail === undefined) return text === head;
    if (!text.startsWith(head) || !text.endsWith(tail)) return false;
    const limit = text.length - tail.length;
    if (this.middle.length === 0) return head.length <= limit;
    const work = (): boolean => this.passMiddle(text, head.length) <= limit;
    return this.run(text.length, budget, work, (glob) => glob.test(text, budget));
  }

  matchPrefix(text: string, longest: boolean, budget: Budget): Maybe<number> {
    if (!text.startsWith(this.head)) return -1;
    const work = (): number => this.endFrom(text, 0, longest);
    return this.run(text.length, budget, work, (glob) => glob.matchPrefix(text, longest, budget));
  }

  matchSuffix(text: string, longest: boolean, budget: Budget): Maybe<number> {
    const { head, tail } = this;
    if (!text.endsWith(tail ?? head)) return -1;
    if (tail === undefined) return text.length - head.length;
    const work = (): number => {
      const before = (end: number, piece: string): number =>
        end < piece.length ? -1 : lastIndex(text, piece, end - piece.length);
      const latest = before(this.middle.reduceRight(before, text.length - tail.length), head);
      return longest && latest >= 0 ? firstIndex(text, head) : latest;
    };
    return this.run(text.length, budget, work, (glob) => glob.matchSuffix(text, longest, budget));
  }

  find(text: string, all: boolean, budget: Budget): Maybe<Span[]> {
    const work = (): Span[] => {
      const spans: Span[] = [];
      for (let start = firstIndex(text, this.head); start >= 0; ) {
        const end = this.endFrom(text, start, true);
        if (end < 0) break;
        spans.push({ start, end });
        start = all && end > start && end < text.length ? firstIndex(text, this.head, end) : -1;
      }
      return spans;
    };
    return this.run(text.length * (all ? stepsPerSpan : 1), budget, work, (glob) => glob.find(text, all, budget));
  }

  /** Where a match ends whose head stands at `start`, or -1. */
  private endFrom(text: string, start: number, longest: boolean): number {
    const { head, tail } = this;
    if (tail === undefined) return start + head.length;
    const from = this.passMiddle(text, start + head.length);
    const at = longest ? lastIndex(text, tail) : firstIndex(text, tail, from);
    return at < from ? -1 : at + tail.length;
  }

  /** The earliest end of the middle pieces, or infinity. */
  private passMiddle(text: string, from: number): number {
    let end = from;
    for (const piece of this.middle) {
      const at = firstIndex(text, piece, end);
      if (at < 0) return Number.POSITIVE_INFINITY;
      end = at + piece.length;
    }
    return end;
  }

  private run<T>(length: number, budget: Budget, work: () => T, otherwise: (general: Glob) => Maybe<T>): Maybe<T> {
    const steps = length * this.width;
    if (steps <= directSteps) return charged(work(), steps, budget);
    const result = runBriefly(work, guardMs);
    if (result !== tooSlow) return charged(result, steps, budget);
    this.general ??= this.compileGeneral();
    return otherwise(this.general);
  }
}

/** Adds to the last of the pieces, and starts another at each star. Gives false for any other syntax. */
function addPieces(pattern: string, pieces: string[]): boolean {
  // A raw byte must not be found in the second half of a surrogate pair.
  if (!pattern.isWellFormed()) return false;
  let piece = "";
  let from = 0;
  for (const { 0: token, index } of pattern.matchAll(/\\.|[?*+@!]\(|[*?[]/gs)) {
    if (token !== "*" && token[0] !== "\\") return false;
    piece += pattern.slice(from, index) + token.slice(1);
    from = index + token.length;
    if (token !== "*") continue;
    pieces[pieces.push("") - 2] += piece;
    piece = "";
  }
  pieces[pieces.length - 1] += flatten(piece + pattern.slice(from));
  return true;
}

/** The end of a piece, moved back so that it splits neither an escape nor the opening of a list such as `@(`. */
function tokenBoundary(pattern: string, index: number): number {
  return pairBoundary(pattern, pattern[index] === "(" ? index - 1 : index, "\\", index - pieceSize);
}

function firstIndex(text: string, piece: string, from = 0): number {
  let start = from;
  for (; text.length - start > windowSize; start += windowSize) {
    const at = text.slice(start, start + windowSize + piece.length).indexOf(piece);
    if (at >= 0) return start + at;
  }
  return text.indexOf(piece, start);
}

/** Searching forwards is far quicker, so that is how each window is ruled out. */
function lastIndex(text: string, piece: string, from = text.length): number {
  let last = from;
  while (last > windowSize && !text.slice(last - windowSize, last + piece.length).includes(piece)) last -= windowSize;
  return text.lastIndexOf(piece, last);
}

import { flatten, nextChar, pieceSize } from "../text/text.js";
import type { Offsets } from "./automaton.js";
import { type Replaced, type Replacement, render } from "./replacement.js";

export interface Match {
  start: number;
  end: number;
  /** The whole match, then each group. */
  groups: (string | undefined)[];
  /** With the `offsets` option, where each of `groups` starts. */
  starts?: (number | undefined)[];
}

/**
 * Whether a scan of many lines gives a span for each matching line, or for each match. A line's span ends
 * with the line, and may start anywhere in it, since finding the start takes time that a count can save.
 */
export type ScanKind = "matchingLines" | "matchingParts";

/** Offsets as `[start, end, start, end, ...]`, which is cheap to send between threads. */
export type MatchSpans = ArrayLike<number>;

export interface SpanSink {
  push(start: number, end: number): void;
}

/** The start of the line that holds this index. */
export function lineStart(block: string, at: number, terminator: string): number {
  return at === 0 || block[at - 1] === terminator ? at : block.lastIndexOf(terminator, at - 1) + 1;
}

export function matchAt(text: string, spans: MatchSpans, at: number, groupCount: number, withStarts: boolean): Match {
  const match: Match = { start: spans[at] as number, end: spans[at + 1] as number, groups: [] };
  if (withStarts) match.starts = [];
  for (let slot = at; slot <= at + 2 * groupCount; slot += 2) {
    const start = spans[slot] as number;
    match.groups.push(start < 0 ? undefined : text.slice(start, spans[slot + 1]));
    match.starts?.push(start < 0 ? undefined : start);
  }
  return match;
}

export function replacedBy(ending: boolean | number, text: string): Replaced {
  return typeof ending === "number" ? ending : ending ? text : undefined;
}

export function offsetsOf({ start, end, groups, starts }: Match): Offsets {
  return groups.flatMap((group, index) => {
    const from = starts?.[index] ?? -1;
    return index === 0 ? [start, end] : [from, from + (group?.length ?? 0)];
  });
}

/** Searches at once, however long it takes. Call it only where the time is bounded or guarded. */
export abstract class Searcher {
  abstract test(text: string): boolean;

  abstract exec(text: string, from: number): Match | undefined;

  /** The next match. As in sed and awk, an empty one right after another does not count. */
  after(text: string, { start, end }: Match): Match | undefined {
    if (end >= text.length) return undefined;
    if (end > start) {
      const match = this.exec(text, end);
      if (match?.end !== end) return match;
    }
    return this.exec(text, nextChar(text, end));
  }

  matchAll(text: string): Match[] {
    const matches: Match[] = [];
    for (let match = this.exec(text, 0); match; match = this.after(text, match)) matches.push(match);
    return matches;
  }

  replace(text: string, replacement: Replacement, limit: number): Replaced {
    let replaced = "";
    const ending = replaceEach(this, text, replacement, limit, (piece) => {
      replaced += piece;
    });
    return replacedBy(ending, replaced);
  }

  /** A position at or after `from` such that no line before the one that holds it can match, or -1. */
  protected skipAhead(_block: string, from: number): number {
    return from;
  }

  scan(kind: ScanKind, block: string, terminator: string): number[] {
    const spans: number[] = [];
    this.scanInto(spans, kind, block, terminator);
    return spans;
  }

  scanInto(spans: SpanSink, kind: ScanKind, block: string, terminator: string): void {
    for (let from = 0; from < block.length; ) {
      const at = this.skipAhead(block, from);
      if (at < 0) break;
      const start = lineStart(block, at, terminator);
      const found = block.indexOf(terminator, at);
      const end = found < 0 ? block.length : found;
      const line = block.slice(start, end);
      if (kind === "matchingParts") {
        for (let match = this.exec(line, 0); match; match = this.after(line, match)) {
          spans.push(start + match.start, start + match.end);
        }
      } else if (this.test(line)) spans.push(start, end);
      from = end + 1;
    }
  }
}

/** Gives `write` the new text in pieces. The result is whether anything matched, or the size reached if that is past the limit. */
export function replaceEach(
  searcher: Searcher,
  text: string,
  replacement: Replacement,
  limit: number,
  write: (piece: string) => void,
): boolean | number {
  const { parts, first, all } = replacement;
  let piece = "";
  let size = 0;
  const add = (part: string): void => {
    size += part.length;
    if (size > limit) return;
    if (piece.length + part.length < pieceSize) piece += part;
    else {
      write(flatten(piece));
      write(part);
      piece = "";
    }
  };
  let copied = 0;
  let count = 0;
  for (let match = searcher.exec(text, 0); match && size <= limit; match = searcher.after(text, match)) {
    if (++count < first) continue;
    add(text.slice(copied, match.start));
    render(parts, match.groups, add);
    copied = match.end;
    if (!all) break;
  }
  if (count < first) return false;
  add(text.slice(copied));
  write(piece);
  return size > limit ? size : true;
}

import type { Offsets } from "./automaton.js";

export interface Match {
  start: number;
  end: number;
  /** The whole match, then each group. */
  groups: (string | undefined)[];
  /** With the `offsets` option, where each of `groups` starts. */
  starts?: (number | undefined)[];
}

/** The flat form that crosses threads: an `Offsets` for each match. */
export type Spans = ArrayLike<number>;

export function matchAt(text: string, spans: Spans, at: number, groupCount: number, withStarts: boolean): Match {
  const match: Match = { start: spans[at] as number, end: spans[at + 1] as number, groups: [] };
  if (withStarts) match.starts = [];
  for (let slot = at; slot <= at + 2 * groupCount; slot += 2) {
    const start = spans[slot] as number;
    match.groups.push(start < 0 ? undefined : text.slice(start, spans[slot + 1]));
    match.starts?.push(start < 0 ? undefined : start);
  }
  return match;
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

  /** Visits each match. As in sed and awk, an empty match right after another does not count. */
  forEach(text: string, visit: (match: Match) => void): void {
    let previousEnd = -1;
    for (let from = 0; from <= text.length; ) {
      const match = this.exec(text, from);
      if (!match) return;
      const { start, end } = match;
      if (end !== previousEnd) visit(match);
      previousEnd = end;
      from = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
    }
  }

  matchAll(text: string): Match[] {
    const matches: Match[] = [];
    this.forEach(text, (match) => matches.push(match));
    return matches;
  }

  /** A position at or after `from` such that no line before the one that holds it can match, or -1. */
  protected skipAhead(_block: string, from: number): number {
    return from;
  }

  /** The start and end of each line that holds a match. */
  matchingLines(block: string, terminator: string): number[] {
    const spans: number[] = [];
    for (let from = 0; from < block.length; ) {
      const at = this.skipAhead(block, from);
      if (at < 0) break;
      const start = at === from ? from : block.lastIndexOf(terminator, at - 1) + 1;
      const found = block.indexOf(terminator, at);
      const end = found < 0 ? block.length : found;
      if (this.test(block.slice(start, end))) spans.push(start, end);
      from = end + 1;
    }
    return spans;
  }

  /** The start and end of each match that is not empty, line by line. */
  matchingParts(block: string, terminator: string): number[] {
    const spans: number[] = [];
    const lines = this.matchingLines(block, terminator);
    for (let index = 0; index < lines.length; index += 2) {
      const offset = lines[index] as number;
      this.forEach(block.slice(offset, lines[index + 1]), ({ start, end }) => {
        if (end > start) spans.push(offset + start, offset + end);
      });
    }
    return spans;
  }
}

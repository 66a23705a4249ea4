import type { Spans } from "../../pattern/searcher.js";

/** Goes through the lines of a block, and the matches of each line, cutting out text only when asked. */
export class LineCursor {
  /** The current line holds a match. */
  matches = false;

  private readonly block: string;
  private readonly spans: Spans;
  private readonly terminator: string;
  private start = 0;
  private end = -1;
  /** The index in `spans` of the next match of this line, and of the first on a later one. */
  private ownSpan = 0;
  private laterSpan = 0;
  private gapStart = 0;
  private matchStart = 0;
  private matchEnd = 0;

  constructor(block: string, spans: Spans, terminator: string) {
    this.block = block;
    this.spans = spans;
    this.terminator = terminator;
  }

  get text(): string {
    return this.block.slice(this.start, this.end);
  }

  /** The lines after this one. */
  get rest(): string {
    return this.block.slice(this.end + 1);
  }

  get match(): string {
    return this.block.slice(this.matchStart, this.matchEnd);
  }

  /** The text before the current match since the one before, or after the last match. */
  get gap(): string {
    return this.block.slice(this.gapStart, this.matchStart);
  }

  next(): boolean {
    const { block, spans } = this;
    this.start = this.end + 1;
    if (this.start >= block.length) return false;
    const found = block.indexOf(this.terminator, this.start);
    this.end = found < 0 ? block.length : found;
    this.matchEnd = this.start;
    this.ownSpan = this.laterSpan;
    while (this.laterSpan < spans.length && (spans[this.laterSpan] as number) <= this.end) this.laterSpan += 2;
    this.matches = this.laterSpan > this.ownSpan;
    return true;
  }

  nextMatching(): boolean {
    const at = this.spans[this.laterSpan];
    if (at === undefined) return false;
    if (at > 0) this.end = this.block.lastIndexOf(this.terminator, at - 1);
    return this.next();
  }

  nextMatch(): boolean {
    const found = this.ownSpan < this.laterSpan;
    this.gapStart = this.matchEnd;
    this.matchStart = found ? (this.spans[this.ownSpan++] as number) : this.end;
    this.matchEnd = found ? (this.spans[this.ownSpan++] as number) : this.end;
    return found;
  }
}

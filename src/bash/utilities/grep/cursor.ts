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
  /** The index in `spans` of the first match on a later line. */
  private laterSpan = 0;
  /** This line's matches are `own` from `ownSpan` to `ownEnd`, counted from `base`. */
  private own: Spans = [];
  private ownSpan = 0;
  private ownEnd = 0;
  private base = 0;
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

  /** The text before the current match since the one before. */
  get gap(): string {
    return this.block.slice(this.gapStart, this.matchStart);
  }

  /** The rest of the line after the current match. */
  get tail(): string {
    return this.block.slice(this.matchEnd, this.end);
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
    this.own = spans;
    this.ownEnd = this.laterSpan;
    this.base = 0;
    this.matches = this.laterSpan > this.ownSpan;
    return true;
  }

  nextMatching(): boolean {
    const at = this.spans[this.laterSpan];
    if (at === undefined) return false;
    if (at > 0)
      this.end = this.block[at - 1] === this.terminator ? at - 1 : this.block.lastIndexOf(this.terminator, at - 1);
    return this.next();
  }

  /** Gives the current line its next matches, counted from its start. */
  setMatches(spans: Spans): void {
    this.own = spans;
    this.ownSpan = 0;
    this.ownEnd = spans.length;
    this.base = this.start;
  }

  nextMatch(): boolean {
    if (this.ownSpan >= this.ownEnd) return false;
    this.gapStart = this.matchEnd;
    this.matchStart = this.base + (this.own[this.ownSpan++] as number);
    this.matchEnd = this.base + (this.own[this.ownSpan++] as number);
    return true;
  }
}

import { lineStart, type MatchSpans } from "../../pattern/searcher.js";

/** Goes through the lines of a block, and the matches of each line, cutting out text only when asked. */
export class LineCursor {
  /** The current line holds a match. */
  matches = false;

  private readonly block: string;
  private readonly spans: MatchSpans;
  private readonly terminator: string;
  /** An index in the current line. Its start is looked for only when it is needed. */
  private inside = 0;
  private end = -1;
  /** The index in `spans` of the first match on a later line. */
  private laterSpan = 0;
  /** This line's matches are `own` from `ownSpan` to `ownEnd`, counted from `base`. */
  private own: MatchSpans = [];
  private ownSpan = 0;
  private ownEnd = 0;
  private base = 0;
  /** These are unset where they lie at the start of the line. */
  private gapStart: number | undefined;
  private matchEnd: number | undefined;
  private matchStart = 0;

  constructor(block: string, spans: MatchSpans, terminator: string) {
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
    return this.block.slice(this.gapStart ?? this.start, this.matchStart);
  }

  /** The rest of the line after the current match. */
  get tail(): string {
    return this.block.slice(this.matchEnd ?? this.start, this.end);
  }

  next(): boolean {
    return this.end + 1 < this.block.length && this.moveTo(this.end + 1, this.end + 1);
  }

  nextMatching(): boolean {
    const { spans, laterSpan } = this;
    return laterSpan < spans.length && this.moveTo(spans[laterSpan] as number, spans[laterSpan + 1] as number);
  }

  /** Gives the current line its next matches, counted from its start. */
  setMatches(spans: MatchSpans): void {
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

  private get start(): number {
    return lineStart(this.block, this.inside, this.terminator);
  }

  /** Goes to the line that holds this stretch. */
  private moveTo(from: number, to: number): true {
    const { block, spans, terminator } = this;
    const found = block[to] === terminator ? to : block.indexOf(terminator, to);
    this.inside = from;
    this.end = found < 0 ? block.length : found;
    this.matchEnd = undefined;
    this.ownSpan = this.laterSpan;
    while (this.laterSpan < spans.length && (spans[this.laterSpan] as number) <= this.end) this.laterSpan += 2;
    this.own = spans;
    this.ownEnd = this.laterSpan;
    this.base = 0;
    this.matches = this.laterSpan > this.ownSpan;
    return true;
  }
}

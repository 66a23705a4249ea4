import { readBlock, readChunk } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import type { Regex } from "../../pattern/regex.js";
import type { Budget } from "../../runtime/budget.js";
import { type Task, wait } from "../../runtime/task.js";
import { joinRawBytes } from "../../text/text.js";
import type { SpecialVariables } from "./variables.js";

/** What a reader needs of the runtime. */
export interface ReaderRuntime {
  readonly budget: Budget;
  readonly variables: SpecialVariables;
  readonly streams: { flushPending(): Task };
  readonly terminator: string | undefined;
  readonly recordSeparator: string;
  readonly csv: boolean;
  regex(source: string): Regex;
  sized(text: string): string;
  noteSize(size: number): void;
}

/** Cuts an input into records at RS, and sets RT. */
export class RecordReader {
  private buffer = "";
  private position = 0;
  private ended = false;
  private readonly input: Input;
  private readonly runtime: ReaderRuntime;

  constructor(input: Input, runtime: ReaderRuntime) {
    this.input = input;
    this.runtime = runtime;
  }

  /** The next record, if RS is one character and the record has been read already. */
  buffered(): string | undefined {
    const { runtime, position } = this;
    const { terminator } = runtime;
    const end = terminator === undefined ? -1 : this.buffer.indexOf(terminator, position);
    if (end < 0) return undefined;
    this.position = end + 1;
    runtime.variables.RT = terminator;
    return this.buffer.slice(position, end);
  }

  *next(): Task<string | undefined> {
    const { terminator, csv, recordSeparator } = this.runtime;
    if (terminator !== undefined) return this.buffered() ?? (yield* this.endingIn(terminator));
    if (csv) return yield* this.csvRecord();
    return recordSeparator === "" ? yield* this.paragraph() : yield* this.endingInMatch(recordSeparator);
  }

  private *endingIn(terminator: string): Task<string | undefined> {
    let end = this.buffer.indexOf(terminator, this.position);
    if (end < 0 && !this.ended) {
      const { runtime } = this;
      yield* runtime.streams.flushPending();
      this.input.unread(this.buffer.slice(this.position));
      this.buffer = (yield* wait(readBlock(this.input, runtime.budget, terminator))) ?? "";
      this.position = 0;
      end = this.buffer.indexOf(terminator);
      this.ended = end < 0;
      runtime.noteSize(Math.max(end < 0 ? this.buffer.length : end, this.buffer.length - 64 * 1024));
    }
    return end < 0 ? this.rest() : this.take(end, end + 1);
  }

  /** A newline between quotes does not end the record. */
  private *csvRecord(): Task<string | undefined> {
    let record: string | undefined;
    let quoted = false;
    do {
      const line = yield* this.endingIn("\n");
      if (line === undefined) break;
      for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) quoted = !quoted;
      const text = line.endsWith("\r") ? line.slice(0, -1) : line;
      record = record === undefined ? text : this.runtime.sized(`${record}\n${text}`);
    } while (quoted);
    return record;
  }

  private *paragraph(): Task<string | undefined> {
    for (;;) {
      while (this.buffer[this.position] === "\n") this.position++;
      if (this.position < this.buffer.length || this.ended) break;
      yield* this.readMore();
    }
    return yield* this.endingInMatch("\n\n+|\n$");
  }

  private *endingInMatch(source: string): Task<string | undefined> {
    const { runtime } = this;
    const regex = runtime.regex(source);
    for (let from = this.position; ; ) {
      const match = from > this.buffer.length ? undefined : yield* wait(regex.exec(this.buffer, runtime.budget, from));
      if (match && match.start === match.end) from = match.end + 1;
      // A match at the very end might grow with more input.
      else if (match && (this.ended || match.end < this.buffer.length)) return this.take(match.start, match.end);
      else if (this.ended) return this.rest();
      else {
        yield* this.readMore();
        from = this.position;
      }
    }
  }

  /** At least doubles what is left, so that a long record is not searched again for each chunk. */
  private *readMore(): Task {
    const { runtime } = this;
    yield* runtime.streams.flushPending();
    // One used character stays, so that ^ matches only where the input starts.
    const kept = Math.min(this.position, 1);
    let buffer = this.buffer.slice(this.position - kept);
    const wanted = Math.min(2 * buffer.length, runtime.budget.limits.valueSize / 2);
    do {
      const chunk = yield* wait(readChunk(this.input, runtime.budget));
      this.ended = chunk === undefined;
      buffer = runtime.sized(buffer + (chunk ?? ""));
    } while (!this.ended && buffer.length < wanted);
    this.buffer = joinRawBytes(buffer);
    this.position = kept;
  }

  private rest(): string | undefined {
    const { length } = this.buffer;
    return this.position < length ? this.take(length, length) : undefined;
  }

  private take(end: number, next: number): string {
    const record = this.buffer.slice(this.position, end);
    this.runtime.variables.RT = this.buffer.slice(end, next);
    this.position = next;
    return record;
  }
}

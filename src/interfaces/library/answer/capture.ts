import { StringDecoder } from "node:string_decoder";
import type { Output } from "../../../bash/io/streams.js";
import type { Budget } from "../../../bash/runtime/budget.js";
import { LimitError, type Limits } from "../../../bash/runtime/limits.js";
import { after, type Maybe, repeat } from "../../../bash/runtime/maybe.js";
import { charBoundary, endedLine, toBytes } from "../../../bash/text/text.js";

const sliceSize = 256 * 1024;
const maxPages = 20;
const longestEcho = 2000;

export type Pages = Map<string, (maxChars: number) => string>;
/** For each tool that writes, the results that it printed, in order. */
export type Echoes = Map<string, string[]>;

/** One stream. It is decoded as it is written, so that the work is on the run's clock and not after it. */
class Stream {
  /** With U+FFFD for each raw byte that is no part of a character. */
  text = "";
  /** Kept apart, because looking at the end of a long `text` would copy all of it. */
  isMidLine = false;
  /** From the first raw byte on. */
  private binary: { raw: string; decoder: StringDecoder } | undefined;

  get raw(): string {
    return this.binary?.raw ?? this.text;
  }

  /** Gives what this adds to `text`. */
  append(raw: string): string {
    if (!raw.isWellFormed()) this.binary ??= { raw: this.text, decoder: new StringDecoder() };
    if (this.binary) this.binary.raw += raw;
    const text = this.binary?.decoder.write(toBytes(raw)) ?? raw;
    this.text += text;
    this.isMidLine = !raw.endsWith("\n");
    return text;
  }

  /** As `append`, for a character that was begun and never finished. */
  end(): string {
    const text = this.binary?.decoder.end() ?? "";
    this.text += text;
    return text;
  }
}

/** Gathers the output of one call, up to `outputSize`. */
export class Capture {
  readonly stdout = new Stream();
  readonly stderr = new Stream();
  /** Both streams in the order written, for as long as they fit the cap. */
  merged: string | undefined = "";
  size = 0;
  /** What the answer ends with, whatever is cut. */
  conclusion = "";
  /** The help pages in stdout, each with the way to write it shorter. */
  readonly pages: Pages = new Map();
  readonly echoes: Echoes = new Map();
  readonly out: Output = {
    capped: true,
    isShown: true,
    isEnd: true,
    write: (text, budget) => this.write(this.stdout, text, budget),
    offerShorter: (text, shorten) => void (this.pages.size < maxPages && this.pages.set(text, shorten)),
    markEcho: (command, text) => {
      if (text === "" || text.length > longestEcho) return;
      if (!this.echoes.get(command)?.push(text)) this.echoes.set(command, [text]);
    },
  };
  readonly err: Output = { isShown: true, isEnd: true, write: (text, budget) => this.write(this.stderr, text, budget) };
  private readonly limits: Limits;
  private readonly maxOutputChars: number;

  constructor(maxOutputChars: number, limits: Limits) {
    this.limits = limits;
    this.maxOutputChars = maxOutputChars;
  }

  /** Whether it leaves no room for an exit status within the cap. */
  get isCut(): boolean {
    return (this.merged?.length ?? Number.POSITIVE_INFINITY) + "\n[exit 255]".length > this.maxOutputChars;
  }

  /** Whether jq failed on its data, or found nothing where it looked. */
  get showsFailedFilter(): boolean {
    const { stdout, stderr } = this;
    const isAllNull = this.merged !== undefined && /^(?:null\s+)+$/.test(stdout.text);
    return isAllNull || stderr.text.includes("jq: error (at");
  }

  conclude(text: string): void {
    this.conclusion = `${text}\n`;
  }

  /** Adds a line of ours to stderr, whatever the limit. */
  note(line: string): void {
    this.end();
    this.stderr.append(`${this.stderr.isMidLine ? "\n" : ""}${line}\n`);
    this.merged &&= endedLine(this.merged);
    this.merge(`${line}\n`);
  }

  end(): void {
    this.merge(this.stdout.end() + this.stderr.end());
  }

  private write(stream: Stream, text: string, budget: Budget): Maybe<void> {
    budget.passValue(this.size + text.length);
    if (text.length <= sliceSize) return this.keep(stream, text);
    let at = 0;
    return repeat(() => {
      const end = charBoundary(text, at + sliceSize);
      this.keep(stream, text.slice(at, end));
      at = end;
      return after(budget.tick(), () => at < text.length);
    });
  }

  private keep(stream: Stream, text: string): void {
    const kept = text.slice(0, charBoundary(text, this.limits.outputSize - this.size));
    this.size += kept.length;
    if (kept !== "") this.merge(stream.append(kept));
    if (kept.length < text.length) throw new LimitError("outputSize", this.limits);
  }

  private merge(text: string): void {
    if (this.merged === undefined) return;
    this.merged = this.merged.length + text.length > this.maxOutputChars ? undefined : this.merged + text;
  }
}

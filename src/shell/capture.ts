import { StringDecoder } from "node:string_decoder";
import { setImmediate } from "node:timers/promises";
import { LimitError, type Limits } from "../io/limits.js";
import type { Maybe } from "../io/maybe.js";
import type { Output } from "../io/streams.js";
import { charBoundary, toBytes } from "../io/text.js";

const sliceSize = 1024 * 1024;

/** Gathers the output of one call, up to `outputSize`. */
export class Capture {
  stdout = "";
  stderr = "";
  /** Both streams in the order written, for as long as they may fit the cap. */
  merged: string | undefined = "";
  readonly out: Output = { capped: true, write: (text) => this.write("stdout", text) };
  readonly err: Output = { write: (text) => this.write("stderr", text) };
  private readonly limits: Limits;
  private readonly maxMerged: number;

  constructor(maxOutputChars: number, limits: Limits) {
    this.limits = limits;
    // Three raw bytes may yet join into one character.
    this.maxMerged = 3 * maxOutputChars;
  }

  get size(): number {
    return this.stdout.length + this.stderr.length;
  }

  /** Adds a line of ours to stderr, whatever the limit. */
  note(line: string): void {
    this.stderr = `${endedLine(this.stderr)}${line}\n`;
    if (this.merged !== undefined) this.merged = `${endedLine(this.merged)}${line}\n`;
  }

  private write(stream: "stdout" | "stderr", text: string): void {
    const room = Math.max(0, this.limits.outputSize - this.size);
    const kept = text.length > room ? text.slice(0, charBoundary(text, room)) : text;
    this[stream] += kept;
    if (this.merged !== undefined) {
      this.merged = this.merged.length + kept.length > this.maxMerged ? undefined : this.merged + kept;
    }
    if (kept !== text) throw new LimitError("outputSize", this.limits);
  }
}

export function endedLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

/** The text with U+FFFD for each raw byte that is no part of a character. */
export function printable(text: string): Maybe<string> {
  return text.isWellFormed() ? text : decodeInSlices(text);
}

async function decodeInSlices(text: string): Promise<string> {
  const decoder = new StringDecoder();
  let decoded = "";
  for (let at = 0; at < text.length; ) {
    const end = charBoundary(text, at + sliceSize);
    decoded += decoder.write(toBytes(text.slice(at, end)));
    at = end;
    await setImmediate();
  }
  return decoded + decoder.end();
}

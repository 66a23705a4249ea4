import type { Context } from "../../command/context.js";
import type { Input } from "../../io/streams.js";
import { byteInput } from "./byte-reading.js";

/** A line's offset, and its share of the arrays that put the lines in order. */
const lineOverhead = 48;

/** Whole inputs as one byte string and the offsets of its lines: a million strings would keep the collector busy. */
export class LineStore {
  private bytes = "";
  private readonly starts = [0];
  private readonly io: Context;
  private readonly terminator: string;

  constructor(io: Context, terminator: string) {
    this.io = io;
    this.terminator = terminator;
  }

  get size(): number {
    return this.starts.length - 1;
  }

  async add(input: Input): Promise<void> {
    for await (const chunk of this.io.chunks(byteInput(input))) this.append(chunk);
    if (this.starts.at(-1) !== this.bytes.length) this.append(this.terminator);
  }

  /** Without its terminator. */
  line(index: number): string {
    return this.bytes.slice(this.starts[index], (this.starts[index + 1] as number) - 1);
  }

  terminatedLine(index: number): string {
    return this.bytes.slice(this.starts[index], this.starts[index + 1]);
  }

  private append(chunk: string): void {
    const { starts, terminator, size, io } = this;
    const offset = this.bytes.length;
    io.budget.checkSize(offset + chunk.length);
    for (let at = chunk.indexOf(terminator); at >= 0; at = chunk.indexOf(terminator, at + 1)) {
      starts.push(offset + at + 1);
    }
    io.hold(chunk.length + (this.size - size) * lineOverhead);
    this.bytes += chunk;
  }
}

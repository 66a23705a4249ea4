import type { Context } from "../../command/context.js";
import { readBlock, splitLines } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { byteInput } from "./byte-reading.js";
import type { ByteWriter } from "./byte-writer.js";

/** One line at a time, as a byte string, for commands that read several inputs in step. */
export class LineReader {
  /** Of the line last read. */
  lineNumber = 0;
  private lines: string[] = [];
  private index = 0;
  private ended = false;
  private readonly read: () => Maybe<string | undefined>;
  private readonly terminator: string;

  /** The writer is flushed before each wait for input, so that the command streams. */
  constructor(io: Context, input: Input, terminator: string, writer: ByteWriter) {
    const bytes = byteInput(input);
    this.read = () => after(writer.flush(), () => readBlock(bytes, io.budget, terminator));
    this.terminator = terminator;
  }

  next(): Maybe<string | undefined> {
    if (this.index < this.lines.length) {
      this.lineNumber++;
      return this.lines[this.index++];
    }
    if (this.ended) return undefined;
    return after(this.read(), (block) => {
      this.ended = block === undefined;
      this.lines = splitLines(block ?? "", this.terminator);
      this.index = 0;
      return this.next();
    });
  }
}

import type { Context } from "../../command/context.js";

/** Six bytes, each with one more value for "the key has ended", fit in a double exactly. */
export const bytesPerRank = 6;
const radix = 257;
/** Below this length a loop copies faster than a native call. */
const shortKey = 64;

/** The keys of the lines now being sorted, packed in one buffer. */
export class KeyStack {
  /** Lower it to drop the keys above. */
  top = 0;
  private bytes = Buffer.alloc(0);
  private held = 0;
  /** The start and the end of each line's latest key. */
  private readonly spans: Uint32Array;
  private readonly io: Context;

  constructor(io: Context, lineCount: number) {
    this.io = io;
    this.spans = new Uint32Array(2 * lineCount);
  }

  push(line: number, key: string): void {
    const { top } = this;
    const end = top + key.length;
    if (end > this.held) this.grow(end + (end >> 4) + 256);
    const { bytes } = this;
    if (key.length >= shortKey) bytes.write(key, top, "latin1");
    else for (let at = 0; at < key.length; at++) bytes[top + at] = key.charCodeAt(at);
    this.spans[2 * line] = top;
    this.spans[2 * line + 1] = end;
    this.top = end;
  }

  /** The bytes of a line's key from `depth` on, as a number that sorts as they do. */
  rank(line: number, depth: number): number {
    const { bytes, spans } = this;
    const start = (spans[2 * line] as number) + depth;
    const end = spans[2 * line + 1] as number;
    let rank = 0;
    for (let at = start; at < start + bytesPerRank; at++)
      rank = rank * radix + (at < end ? (bytes[at] as number) + 1 : 0);
    return rank;
  }

  private grow(size: number): void {
    this.io.hold(size - this.held);
    this.held = size;
    if (size <= this.bytes.length) return;
    const bytes = Buffer.allocUnsafe(2 * size);
    this.bytes.copy(bytes, 0, 0, this.top);
    this.bytes = bytes;
  }
}

export function endsKey(rank: number): boolean {
  return rank % radix === 0;
}

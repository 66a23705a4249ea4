import type { Context } from "../../command/context.js";

/** A rank is three bytes of a key, and then how many the key had left, up to four. */
export const bytesPerRank = 3;
/** Keys are compared this far at a time, which bounds the work that one odd key can waste. */
const longestComparison = 64;
/** Below this length a loop copies faster than a native call. */
const shortKey = 64;

/** The keys of the lines now being sorted, packed in one buffer. */
export class KeyStack {
  /** Lower it to drop the keys above. */
  top = 0;
  private bytes = Buffer.alloc(0);
  private view = new DataView(this.bytes.buffer);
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
    // Four bytes are read at once, even at the end of the last key.
    if (end + 4 > this.held) this.grow(end + (end >> 4) + 256);
    const { bytes } = this;
    if (key.length >= shortKey) bytes.write(key, top, "latin1");
    else for (let at = 0; at < key.length; at++) bytes[top + at] = key.charCodeAt(at);
    this.spans[2 * line] = top;
    this.spans[2 * line + 1] = end;
    this.top = end;
  }

  /** The bytes of a line's key from `depth` on, as a number that sorts as they do when read without a sign. */
  rank(line: number, depth: number): number {
    const start = (this.spans[2 * line] as number) + depth;
    const left = (this.spans[2 * line + 1] as number) - start;
    const word = this.view.getInt32(start);
    return left > bytesPerRank ? (word & ~0xff) | 4 : (word & ~(-1 >>> (8 * left))) | left;
  }

  /** Some number of bytes, from `depth` on, that the keys of all these lines have in common. */
  sharedLength(order: Uint32Array, start: number, end: number, depth: number): number {
    const { view, spans } = this;
    const model = (spans[2 * (order[start] as number)] as number) + depth;
    let shared = longestComparison;
    for (let at = start; at < end && shared > 0; at++) {
      const line = order[at] as number;
      const from = (spans[2 * line] as number) + depth;
      shared = Math.min(shared, (spans[2 * line + 1] as number) - from);
      for (let offset = 0; offset < shared; offset += 4) {
        const difference = view.getInt32(from + offset) ^ view.getInt32(model + offset);
        if (difference !== 0) shared = Math.min(shared, offset + (Math.clz32(difference) >> 3));
      }
    }
    return shared;
  }

  private grow(size: number): void {
    this.io.hold(size - this.held);
    this.held = size;
    if (size <= this.bytes.length) return;
    const bytes = Buffer.allocUnsafe(2 * size);
    this.bytes.copy(bytes, 0, 0, this.top);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }
}

export function endsKey(rank: number): boolean {
  return (rank & 0xff) <= bytesPerRank;
}

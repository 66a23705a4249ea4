import type { PackedBytes } from "../shared/packed-bytes.js";

/** A rank is a 32-bit number: the next three bytes of a key, then how many bytes the key had left, up to four. */
export const bytesPerRank = 3;
/** Keys are compared this far at a time, which bounds the work that one odd key can waste. */
const longestComparison = 64;

/** Where each line's key lies in a buffer. An end lies one past the key's, as it does after a line's terminator. */
export class PackedKeys {
  readonly packed: PackedBytes;
  private readonly starts: Uint32Array;
  private readonly ends: Uint32Array;

  constructor(packed: PackedBytes, starts: Uint32Array, ends: Uint32Array) {
    this.packed = packed;
    this.starts = starts;
    this.ends = ends;
  }

  push(line: number, key: string): void {
    this.starts[line] = this.packed.length;
    this.packed.append(key);
    this.ends[line] = this.packed.length + 1;
  }

  /** The bytes of a line's key from `depth` on, as a number that sorts as they do when read without a sign. */
  rank(line: number, depth: number): number {
    const start = (this.starts[line] as number) + depth;
    const left = (this.ends[line] as number) - 1 - start;
    const word = this.packed.view.getInt32(start);
    return left > bytesPerRank ? (word & ~0xff) | 4 : (word & ~(-1 >>> (8 * left))) | left;
  }

  /** Some number of bytes, from `depth` on, that the keys of all these lines have in common. */
  sharedLength(order: Uint32Array, start: number, end: number, depth: number): number {
    const { starts, ends } = this;
    const { view } = this.packed;
    const model = (starts[order[start] as number] as number) + depth;
    let shared = longestComparison;
    for (let at = start; at < end && shared > 0; at++) {
      const line = order[at] as number;
      const from = (starts[line] as number) + depth;
      shared = Math.min(shared, (ends[line] as number) - 1 - from);
      for (let offset = 0; offset < shared; offset += 4) {
        const difference = view.getInt32(from + offset) ^ view.getInt32(model + offset);
        if (difference !== 0) shared = Math.min(shared, offset + (Math.clz32(difference) >> 3));
      }
    }
    return shared;
  }
}

export function endsKey(rank: number): boolean {
  return (rank & 0xff) <= bytesPerRank;
}

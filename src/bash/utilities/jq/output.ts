import { chunkBytes } from "./host.js";

/** Below this, a loop is faster than making a view to copy from. */
const shortCopy = 48;

/** Gathers what jq writes to one stream. */
export class JqOutput {
  private readonly buffer = new Uint8Array(chunkBytes);
  private length = 0;

  /** Takes as many whole characters as fit, and gives the position that it reached. */
  append(source: Uint8Array, start: number, end: number): number {
    const { buffer } = this;
    let stop = Math.min(end, start + chunkBytes - this.length);
    if (stop < end) for (let back = 3; back > 0 && stop > start && continuesCharacter(source[stop]); back--) stop--;
    if (stop - start > shortCopy) buffer.set(source.subarray(start, stop), this.length);
    else for (let from = start, to = this.length; from < stop; ) buffer[to++] = source[from++] as number;
    this.length += stop - start;
    return stop;
  }

  /** Gives the bytes so far, and starts again empty. The bytes are good until the next `append`. */
  take(): Uint8Array {
    const bytes = this.buffer.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }
}

function continuesCharacter(byte = 0): boolean {
  return (byte & 0xc0) === 0x80;
}

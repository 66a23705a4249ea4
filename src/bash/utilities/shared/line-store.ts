import type { Context } from "../../command/context.js";
import type { Input } from "../../io/streams.js";
import { mebi } from "../../runtime/limits.js";
import { pieceSize } from "../../text/text.js";
import { byteInput } from "./byte-reading.js";
import type { ByteWriter } from "./byte-writer.js";
import { PackedBytes } from "./packed-bytes.js";

/** A line's offset, and its share of the arrays that put the lines in order. */
const lineOverhead = 48;
const readAhead = 4096;
const longestDecodedWhole = 16 * mebi;

/** Whole inputs as one buffer and the offsets of its lines: a million strings would keep the collector busy. */
export class LineStore {
  size = 0;
  readonly packed: PackedBytes;
  /** Where each line starts, and then where the next would. */
  starts = new Uint32Array(16);
  /** Lines are cut from this stretch, since decoding each by itself is slow. */
  private nearby = "";
  private nearbyStart = 0;
  private lastRead = -1;
  private readonly io: Context;
  private readonly terminator: string;

  constructor(io: Context, terminator: string) {
    this.io = io;
    this.terminator = terminator;
    this.packed = new PackedBytes(io);
  }

  async add(input: Input): Promise<void> {
    for await (const chunk of this.io.chunks(byteInput(input))) this.append(chunk);
    if (this.starts[this.size] !== this.packed.length) this.append(this.terminator);
  }

  /** A byte string, without its terminator. */
  line(index: number): string {
    const { bytes, length } = this.packed;
    const start = this.starts[index] as number;
    const end = (this.starts[index + 1] as number) - 1;
    const isNext = index === this.lastRead + 1;
    this.lastRead = index;
    if (start < this.nearbyStart || end > this.nearbyStart + this.nearby.length) {
      if (isNext) this.decode(start, Math.min(end + readAhead, length));
      else if (length <= longestDecodedWhole) this.decode(0, length);
      else return bytes.toString("latin1", start, end);
    }
    return this.nearby.slice(start - this.nearbyStart, end - this.nearbyStart);
  }

  /** Writes these lines with their terminators. */
  async write(order: Uint32Array, writer: ByteWriter): Promise<void> {
    const piece = Buffer.allocUnsafe(Math.min(pieceSize, this.packed.length) + 4);
    for (let from = 0; from < order.length; ) {
      const [count, length] = this.gather(order.subarray(from), piece);
      if (count > 0) await writer.write(piece.toString("latin1", 0, length));
      else await writer.write(this.line(order[from] as number) + this.terminator);
      from += Math.max(count, 1);
    }
    await writer.flush();
  }

  private decode(start: number, end: number): void {
    this.io.hold(end - start - this.nearby.length);
    this.nearbyStart = start;
    this.nearby = this.packed.bytes.toString("latin1", start, end);
  }

  /** Copies as many of the lines as fit, four bytes at a time. */
  private gather(order: Uint32Array, piece: Buffer): [count: number, length: number] {
    const { starts } = this;
    const { view } = this.packed;
    const target = new DataView(piece.buffer, piece.byteOffset, piece.length);
    let length = 0;
    let count = 0;
    for (; count < order.length; count++) {
      const start = starts[order[count] as number] as number;
      const size = (starts[(order[count] as number) + 1] as number) - start;
      if (length + size + 4 > piece.length) break;
      for (let at = 0; at < size; at += 4) target.setInt32(length + at, view.getInt32(start + at, true), true);
      length += size;
    }
    return [count, length];
  }

  private append(chunk: string): void {
    const { terminator, packed, io } = this;
    const offset = packed.length;
    io.budget.checkSize(offset + chunk.length);
    packed.append(chunk);
    let { size, starts } = this;
    for (let at = chunk.indexOf(terminator); at >= 0; at = chunk.indexOf(terminator, at + 1)) {
      if (++size === starts.length) {
        starts = new Uint32Array(2 * size);
        starts.set(this.starts);
        this.starts = starts;
      }
      starts[size] = offset + at + 1;
    }
    io.hold((size - this.size) * lineOverhead);
    this.size = size;
  }
}

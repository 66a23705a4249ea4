import type { Context } from "../../command/context.js";

/** Below this length a loop copies faster than a native call. */
const shortText = 24;
/** So that four bytes can be read at once, even at the very end. */
const slack = 4;
const none = Buffer.alloc(0);
const noView = new DataView(none.buffer);

/** Byte strings end to end in a buffer that grows, and counts against the command's memory. */
export class PackedBytes {
  /** Lower it to drop what lies above. */
  length = 0;
  bytes = none;
  view: DataView = noView;
  private held = 0;
  private readonly io: Context;

  constructor(io: Context) {
    this.io = io;
  }

  append(text: string): void {
    const { length } = this;
    const end = length + text.length;
    if (end + slack > this.held) this.grow(end + (end >> 4) + 256);
    const { bytes } = this;
    if (text.length >= shortText) bytes.write(text, length, "latin1");
    else for (let at = 0; at < text.length; at++) bytes[length + at] = text.charCodeAt(at);
    this.length = end;
  }

  private grow(size: number): void {
    this.io.hold(size - this.held);
    this.held = size;
    if (size <= this.bytes.length) return;
    const bytes = Buffer.allocUnsafe(2 * size);
    this.bytes.copy(bytes, 0, 0, this.length);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }
}

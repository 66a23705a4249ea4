import type { Host } from "./host.js";

const blockSize = 64 * 1024;

/** Bytes in the worker's memory. They are kept in blocks, so that growing copies nothing. */
export class BlockFile {
  size = 0;
  private readonly stored: Uint8Array[] = [];
  protected readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  /** Fills the target, with zeros past the end. */
  read(target: Uint8Array, offset: number): void {
    const length = Math.max(0, Math.min(target.length, this.size - offset));
    this.eachPart(offset, length, (part, done) => target.set(part, done));
    target.fill(0, length);
  }

  write(source: Uint8Array, offset: number): void {
    if (offset + source.length > this.size) this.resize(offset + source.length);
    this.eachPart(offset, source.length, (part, done) => part.set(source.subarray(done, done + part.length)));
  }

  resize(size: number): void {
    const count = Math.ceil(size / blockSize);
    this.host.hold((count - this.stored.length) * blockSize);
    while (this.stored.length < count) this.stored.push(new Uint8Array(blockSize));
    this.stored.length = count;
    if (size < this.size && size % blockSize > 0) this.stored.at(-1)?.fill(0, size % blockSize);
    this.size = size;
  }

  blocks(): Uint8Array[] {
    return this.stored.map((block, index) => block.subarray(0, this.size - index * blockSize));
  }

  private eachPart(offset: number, length: number, visit: (part: Uint8Array, done: number) => void): void {
    for (let done = 0; done < length; ) {
      const start = (offset + done) % blockSize;
      const block = this.stored[Math.floor((offset + done) / blockSize)] as Uint8Array;
      const part = block.subarray(start, start + length - done);
      visit(part, done);
      done += part.length;
    }
  }
}

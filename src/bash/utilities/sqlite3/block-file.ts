import type { SqliteHost } from "./host.js";
import { blockSize } from "./protocol.js";

interface FileBlock {
  start: number;
  /** Room for this many bytes. */
  capacity: number;
  /** Missing until it is first used. */
  bytes?: Uint8Array;
  isChanged?: boolean;
}

/** Bytes in the worker's memory. They are kept in blocks, so that growing copies nothing. */
export class BlockFile {
  size = 0;
  protected readonly blocks: FileBlock[] = [];
  protected readonly host: SqliteHost;

  constructor(host: SqliteHost) {
    this.host = host;
  }

  /** Fills the target, with zeros past the end. */
  read(target: Uint8Array, offset: number): void {
    const length = Math.max(0, Math.min(target.length, this.size - offset));
    this.eachPart(offset, length, false, (part, done) => target.set(part, done));
    target.fill(0, length);
  }

  write(source: Uint8Array, offset: number): void {
    if (offset + source.length > this.size) this.resize(offset + source.length);
    this.eachPart(offset, source.length, true, (part, done) => part.set(source.subarray(done, done + part.length)));
  }

  resize(size: number): void {
    const { blocks, size: before } = this;
    while ((blocks.at(-1)?.start ?? -1) >= size) if (blocks.pop()?.bytes) this.host.hold(-blockSize);
    const last = blocks.at(-1);
    if (last && size < before) this.eachPart(size - 1, 1, true, () => {});
    for (let start = last ? last.start + last.capacity : 0; start < size; start += blockSize) {
      this.host.hold(blockSize);
      blocks.push({ start, capacity: blockSize, bytes: new Uint8Array(blockSize) });
    }
    this.size = size;
    if (size > before) this.eachPart(before, size - before, true, (part) => part.fill(0));
  }

  /** Gives a block that is not in memory yet its content. */
  protected fill(_bytes: Uint8Array, _index: number): void {}

  private eachPart(
    offset: number,
    length: number,
    changes: boolean,
    visit: (part: Uint8Array, done: number) => void,
  ): void {
    const { blocks } = this;
    // No block is smaller than `blockSize`, so the one that is wanted is this or an earlier one.
    let index = Math.min(Math.floor(offset / blockSize), blocks.length - 1);
    while (index > 0 && (blocks[index] as FileBlock).start > offset) index--;
    for (let done = 0; done < length; index++) {
      const block = blocks[index] as FileBlock;
      if (!block.bytes) {
        this.host.hold(blockSize);
        const bytes = new Uint8Array(block.capacity);
        this.fill(bytes, index);
        block.bytes = bytes;
      }
      block.isChanged ||= changes;
      const part = block.bytes.subarray(offset + done - block.start, offset + length - block.start);
      visit(part, done);
      done += part.length;
    }
  }
}

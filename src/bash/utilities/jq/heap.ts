import { fromBytes, toBytes } from "../../text/text.js";

const pageSize = 65_536;

/** The memory of one instance, as C sees it. */
export class Heap {
  bytes: Uint8Array;
  private words: Int32Array;
  private buffer: Buffer;
  private readonly memory: WebAssembly.Memory;

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
    this.bytes = new Uint8Array(memory.buffer);
    this.words = new Int32Array(memory.buffer);
    this.buffer = Buffer.from(memory.buffer);
  }

  growTo(size: number): void {
    this.memory.grow(Math.ceil((size - this.bytes.length) / pageSize));
    this.bytes = new Uint8Array(this.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
    this.buffer = Buffer.from(this.memory.buffer);
  }

  int(address: number): number {
    return this.words[address >> 2] as number;
  }

  setInt(address: number, value: number): void {
    this.words[address >> 2] = value;
  }

  setInts(address: number, values: ArrayLike<number>): void {
    this.words.set(values, address >> 2);
  }

  ints(address: number, count: number): Int32Array {
    return this.words.slice(address >> 2, (address >> 2) + count);
  }

  string(address: number): string {
    return fromBytes(this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }

  latin1(address: number, length: number): string {
    return this.buffer.toString("latin1", address, address + length);
  }

  /** Gives the address after the closing NUL. */
  setString(address: number, text: string): number {
    const encoded = toBytes(text);
    this.bytes.set(encoded, address);
    this.bytes[address + encoded.length] = 0;
    return address + encoded.length + 1;
  }

  /** Lays out the strings from `address` on, and at `list` their addresses and a null pointer. */
  setStrings(list: number, address: number, texts: readonly string[]): void {
    let next = address;
    for (const [index, text] of texts.entries()) {
      this.setInt(list + 4 * index, next);
      next = this.setString(next, text);
    }
    this.setInt(list + 4 * texts.length, 0);
  }
}

/** Room enough for the strings in UTF-8, each with its NUL. */
export function roomFor(texts: readonly string[]): number {
  return texts.reduce((size, text) => size + Buffer.byteLength(text) + 1, 0);
}

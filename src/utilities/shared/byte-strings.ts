import type { Context } from "../../command/context.js";
import { UsageError } from "../../io/errors.js";
import { after } from "../../io/maybe.js";
import { readChunk } from "../../io/reading.js";
import { type Input, PulledInput } from "../../io/streams.js";
import { fromBytes, splitIntoBytes, toBytes } from "../../io/text.js";

// A byte string has one byte at each index, so `slice`, `length` and `<` work on bytes as the GNU
// tools do. ASCII text is its own byte string.

const isAscii = (text: string): boolean => Buffer.byteLength(text) === text.length;

export function toByteString(text: string): string {
  return isAscii(text) ? text : toBytes(text).toString("latin1");
}

export function fromByteString(bytes: string): string {
  return isAscii(bytes) ? bytes : fromBytes(Buffer.from(bytes, "latin1"));
}

/** The same input as byte strings. What is given back to it stays with it. */
export function byteInput(input: Input): Input {
  return new PulledInput("", (budget) => after(readChunk(input, budget), (chunk) => chunk && toByteString(chunk)));
}

/** Batches of lines as byte strings, without their terminators. */
export function byteLines(io: Context, input: Input, terminator?: string): AsyncGenerator<string[]> {
  return io.lines(byteInput(input), terminator);
}

/** The index itself, or the start of the UTF-8 character that it would split. */
export function byteBoundary(bytes: string, index: number): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes.charCodeAt(index - back);
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? index - back : index;
    if (!(byte >= 0x80)) break;
  }
  return index;
}

/** What each byte becomes; -1 deletes it. */
export type ByteTable = Int16Array;

export function byteTable(convert: (byte: number) => number): ByteTable {
  return Int16Array.from({ length: 256 }, (_, byte) => convert(byte));
}

export function translateInPlace(bytes: Buffer, table: ByteTable): Buffer {
  const { length } = bytes;
  let count = 0;
  for (let at = 0; at < length; at++) {
    const byte = table[bytes[at] as number] as number;
    if (byte >= 0) bytes[count++] = byte;
  }
  return count === length ? bytes : bytes.subarray(0, count);
}

export function translate(bytes: string, table: ByteTable): string {
  return translateInPlace(Buffer.from(bytes, "latin1"), table).toString("latin1");
}

const upperCaseTable: ByteTable = byteTable((byte) => (byte >= 0x61 && byte <= 0x7a ? byte - 0x20 : byte));

/** Only ASCII letters change, as in the GNU tools that ignore case. */
export function upperCase(bytes: string): string {
  return isAscii(bytes) ? bytes.toUpperCase() : translate(bytes, upperCaseTable);
}

// A newline can be inside a line only under -z, where it separates fields too.
const isBlank = (byte: number): boolean => byte === 0x20 || byte === 0x09 || byte === 0x0a;

export function skipBlanks(line: string, from: number): number {
  let at = from;
  while (at < line.length && isBlank(line.charCodeAt(at))) at++;
  return at;
}

/** The index after `count` fields, each being blanks and then a word. */
export function skipFields(line: string, count: number, from = 0): number {
  let at = from;
  for (let left = count; left > 0 && at < line.length; left--) {
    at = skipBlanks(line, at);
    while (at < line.length && !isBlank(line.charCodeAt(at))) at++;
  }
  return at;
}

export function countOf(text: string, char: string): number {
  let count = 0;
  for (let at = text.indexOf(char); at >= 0; at = text.indexOf(char, at + 1)) count++;
  return count;
}

/** Chunks in which no character is split, even if its bytes were written one at a time. */
export async function* characterChunks(io: Context, input: Input): AsyncGenerator<string> {
  let unfinished = "";
  for await (const chunk of io.chunks(input)) {
    if (unfinished === "" && chunk.isWellFormed()) {
      yield chunk;
      continue;
    }
    const bytes = unfinished + toByteString(chunk);
    const end = byteBoundary(bytes, bytes.length);
    unfinished = bytes.slice(end);
    yield fromByteString(bytes.slice(0, end));
  }
  if (unfinished !== "") yield fromByteString(unfinished);
}

/** Up to `limit` bytes, in pieces whose length is a multiple of `size`. Only the last may be any other length. */
export async function* byteGroups(io: Context, input: Input, size: number, limit = Infinity): AsyncGenerator<Buffer> {
  let spare = Buffer.alloc(0);
  for (let left = limit; left > 0; ) {
    const chunk = await readChunk(input, io.budget);
    if (chunk === undefined) break;
    const read = toBytes(chunk);
    if (read.length > left) input.unread(fromBytes(read.subarray(left)));
    const bytes = Buffer.concat([spare, read], spare.length + Math.min(read.length, left));
    left -= read.length;
    const end = bytes.length - (bytes.length % size);
    spare = bytes.subarray(end);
    if (end > 0) yield bytes.subarray(0, end);
  }
  if (spare.length > 0) yield spare;
}

/** One byte as `cat -v` shows it. */
export function caretNotation(char: string): string {
  const byte = char.charCodeAt(0);
  const low = byte & 0x7f;
  const shown = low < 0x20 || low === 0x7f ? `^${String.fromCharCode(low ^ 0x40)}` : String.fromCharCode(low);
  return byte > 0x7f ? `M-${shown}` : shown;
}

/** Splitting a longer line and joining it again would stall the host. */
const longestSplitLine = 8 * 1024 * 1024;

/** A block of lines as a pattern sees it under `LC_ALL=C`. */
export function inByteLocale(block: string): string {
  if (isAscii(block) || Buffer.byteLength(block) <= longestSplitLine) return splitIntoBytes(block);
  throw new UsageError("with LC_ALL=C, a line that is not ASCII is at most 8 MiB", { hint: "Leave LC_ALL unset." });
}

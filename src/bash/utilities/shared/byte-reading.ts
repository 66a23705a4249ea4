import type { Context } from "../../command/context.js";
import { readAll, readChunk } from "../../io/reading.js";
import { type Input, PulledInput } from "../../io/streams.js";
import { after } from "../../runtime/maybe.js";
import { fromByteString, fromBytes, toByteString, toBytes } from "../../text/text.js";
import { byteBoundary } from "./byte-strings.js";

/**
 * The same input as byte strings. What `unread` gives back stays in this wrapper, and does not return to the
 * source.
 */
export function byteInput(input: Input): Input {
  return new PulledInput("", (budget) => after(readChunk(input, budget), (chunk) => chunk && toByteString(chunk)));
}

/** Batches of lines as byte strings, without their terminators. */
export function byteLines(io: Context, input: Input, terminator?: string): AsyncGenerator<string[]> {
  return io.lines(byteInput(input), terminator);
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

/** A whole input as one byte string, counted against the memory limit. */
export async function holdBytes(io: Context, input: Input): Promise<string> {
  const bytes = await readAll(byteInput(input), io.budget);
  io.hold(bytes.length);
  return bytes;
}

import { pipeline, Readable, type Transform } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import type { Context } from "../../command/context.js";
import { type Input, type Output, PulledInput } from "../../io/streams.js";
import { messageOf, ShellError, Stop } from "../../runtime/errors.js";
import { fromBytes, toBytes, wholeCharactersEnd } from "../../text/text.js";

export type Bytes = AsyncIterable<Buffer>;

/** zlib works on another thread, and each piece costs a trip there. */
const largePieceSize = 256 * 1024;
const gzipHeaderSize = 10;
export const gzipFlags = { extra: 4, name: 8 } as const;

export const isGzip = (start: Buffer): boolean => start[0] === 0x1f && start[1] === 0x8b;

export async function* readBytes(io: Context, input: Input): AsyncGenerator<Buffer> {
  for await (const chunk of io.chunks(input)) yield toBytes(chunk);
}

/** At least `size` bytes from the start, if there are so many, and then the same bytes whole. */
export async function peek(source: Bytes, size: number): Promise<[start: Buffer, whole: Bytes]> {
  const iterator = source[Symbol.asyncIterator]();
  let start: Buffer = Buffer.alloc(0);
  while (start.length < size) {
    const next = await iterator.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [start, whole()];
}

export async function writeBytes(io: Context, source: Bytes, output: Output): Promise<void> {
  let unfinished: Buffer = Buffer.alloc(0);
  for await (const piece of source) {
    const bytes = unfinished.length > 0 ? Buffer.concat([unfinished, piece]) : piece;
    const end = wholeCharactersEnd(bytes);
    unfinished = bytes.subarray(end);
    await output.write(fromBytes(bytes.subarray(0, end)), io.budget);
    await io.budget.tick();
  }
  if (unfinished.length > 0) await output.write(fromBytes(unfinished), io.budget);
}

/** The bytes as a file's content. It stops at `valueSize`, however much more the source would give. */
export async function gather(io: Context, source: Bytes): Promise<string> {
  let text = "";
  const write = (piece: string): void => {
    io.budget.checkSize(text.length + piece.length);
    io.hold(piece.length);
    text += piece;
  };
  await writeBytes(io, source, { write });
  io.hold(-text.length);
  return text;
}

/** Gives the number of bytes. */
export async function drain(io: Context, source: Bytes): Promise<number> {
  let size = 0;
  for await (const piece of source) {
    size += piece.length;
    await io.budget.tick();
  }
  return size;
}

/** A library's complaint about the data becomes the command's own error. */
export function asShellError(error: unknown): Error {
  return error instanceof Stop || error instanceof ShellError ? error : new ShellError(messageOf(error));
}

/** The transform runs only a little ahead of the reader, so data that expands without end takes no memory. */
export async function* through(source: Bytes, transform: Transform): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(Readable.from(inLargePieces(source), { objectMode: false }), transform, () => {});
  } catch (error) {
    throw asShellError(error);
  }
}

async function* inLargePieces(source: Bytes): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of source) {
    pieces.push(piece);
    size += piece.length;
    if (size < largePieceSize) continue;
    yield Buffer.concat(pieces);
    [pieces, size] = [[], 0];
  }
  yield Buffer.concat(pieces);
}

export const gunzipped = (source: Bytes): Bytes => through(source, createGunzip({ chunkSize: largePieceSize }));

/** With an `origin`, the header records the file's name and time. */
export async function* gzipped(
  source: Bytes,
  level = 6,
  origin?: { name: string; mtime: number },
): AsyncGenerator<Buffer> {
  const [header, whole] = await peek(through(source, createGzip({ level, chunkSize: largePieceSize })), gzipHeaderSize);
  const unix = 3;
  header[9] = unix;
  if (origin) {
    header[3] = gzipFlags.name;
    header.writeUInt32LE(Math.floor(origin.mtime / 1000) >>> 0, 4);
  }
  for await (const piece of whole) {
    if (piece !== header || !origin) yield piece;
    else
      yield Buffer.concat([
        header.subarray(0, gzipHeaderSize),
        toBytes(`${origin.name}\0`),
        header.subarray(gzipHeaderSize),
      ]);
  }
}

/** The input's text, decompressed if it is in gzip's format. */
export function expandedInput(io: Context, input: Input, name: string): Input {
  async function* pieces(): AsyncGenerator<string, undefined> {
    const [start, whole] = await peek(readBytes(io, input), 2);
    try {
      for await (const piece of isGzip(start) ? gunzipped(whole) : whole) if (piece.length > 0) yield fromBytes(piece);
    } catch (error) {
      throw error instanceof ShellError ? new ShellError(`${name}: ${error.message}`, { exitCode: 2 }) : error;
    }
  }
  const source = pieces();
  return new PulledInput("", async () => (await source.next()).value);
}

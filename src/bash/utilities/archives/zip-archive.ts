import { crc32, createInflateRaw } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import type { Context } from "../../command/context.js";
import { ShellError } from "../../runtime/errors.js";
import { entryOverhead } from "../../runtime/limits.js";
import { fromBytes } from "../../text/text.js";
import { asShellError, type Bytes, readBytes, through } from "./streams.js";

export interface ZipEntry {
  name: string;
  type: "file" | "directory" | "symlink";
  /** Only archives made on Unix have one. */
  mode: number | undefined;
  mtime: number;
  size: number;
  packedSize: number;
  isStored: boolean;
  crc: number;
  /** Fails at its end if the data is damaged. */
  content(): Bytes;
}

const methods = { stored: 0, deflated: 8 };
const unix = 3;
const largePieceSize = 256 * 1024;

export async function readZip(io: Context, path: string): Promise<ZipEntry[]> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of readBytes(io, io.openInput(path))) {
    size += piece.length;
    io.budget.checkSize(size / 2);
    io.holdBytes(2 * piece.length);
    pieces.push(piece);
  }
  const data = Buffer.concat(pieces);
  const entries: ZipEntry[] = [];
  try {
    // Names are decoded below, since the library would refuse the whole archive for one `..`.
    const archive = await yauzl.fromBufferPromise(data, { decodeStrings: false, validateEntrySizes: false });
    for await (const entry of archive.eachEntry()) {
      io.hold(entry.fileNameLength + 8 * entryOverhead);
      entries.push(describe(archive, entry, data));
      await io.budget.tick();
    }
  } catch (error) {
    throw asShellError(error);
  }
  return entries;
}

function describe(archive: ZipFile, entry: Entry, data: Buffer): ZipEntry {
  const { generalPurposeBitFlag, fileNameRaw, extraFields, externalFileAttributes, versionMadeBy } = entry;
  // Many programs write UTF-8 names without setting the flag that says so.
  const utf8 = fromBytes(fileNameRaw);
  const name = utf8.isWellFormed()
    ? utf8
    : yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, true);
  const isUnix = versionMadeBy >> 8 === unix;
  const path = isUnix ? name : name.replaceAll("\\", "/");
  const mode = (isUnix && externalFileAttributes >>> 16) || undefined;
  return {
    name: path,
    type: path.endsWith("/") ? "directory" : ((mode ?? 0) & 0o170000) === 0o120000 ? "symlink" : "file",
    mode,
    mtime: entry.getLastModDate({ timezone: "UTC" }).getTime(),
    size: entry.uncompressedSize,
    packedSize: entry.compressedSize,
    isStored: entry.compressionMethod === methods.stored,
    crc: entry.crc32,
    content: () => contentOf(archive, entry, data),
  };
}

async function* contentOf(archive: ZipFile, entry: Entry, data: Buffer): AsyncGenerator<Buffer> {
  const { compressionMethod, compressedSize, uncompressedSize } = entry;
  if (entry.isEncrypted()) throw new ShellError("encrypted entries are not supported");
  if (!Object.values(methods).includes(compressionMethod))
    throw new ShellError(`compression method ${compressionMethod} is not supported`);
  const { fileDataStart } = await archive
    .readLocalFileHeaderPromise(entry, { minimal: true })
    .catch((error: unknown) => {
      throw asShellError(error);
    });
  const packed = data.subarray(fileDataStart, fileDataStart + compressedSize);
  async function* pieces(): AsyncGenerator<Buffer> {
    for (let at = 0; at < packed.length; at += largePieceSize) yield packed.subarray(at, at + largePieceSize);
  }
  const chunkSize = Math.min(largePieceSize, uncompressedSize + 64);
  let size = 0;
  let crc = 0;
  for await (const piece of compressionMethod === methods.stored
    ? pieces()
    : through(pieces(), createInflateRaw({ chunkSize }))) {
    size += piece.length;
    if (size > uncompressedSize) throw new ShellError("the data is larger than the archive says");
    crc = crc32(piece, crc);
    yield piece;
  }
  if (crc !== entry.crc32 || size !== uncompressedSize) throw new ShellError("bad CRC: the data is damaged");
}

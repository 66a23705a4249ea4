import { ShellError } from "../../runtime/errors.js";
import { mebi } from "../../runtime/limits.js";
import { fromBytes, toBytes } from "../../text/text.js";
import type { Bytes } from "./streams.js";

export interface TarEntry {
  name: string;
  /** The header's letter: see `kinds`. */
  kind: string;
  mode: number;
  size: number;
  /** In milliseconds. */
  mtime: number;
  target: string;
  user: string;
  group: string;
  uid: number;
  gid: number;
}

export const kinds = { file: "0", hardLink: "1", symlink: "2", directory: "5" } as const;
export const blockSize = 512;

/** The offset and length of each field of a header. */
const fields = {
  name: [0, 100],
  mode: [100, 8],
  uid: [108, 8],
  gid: [116, 8],
  size: [124, 12],
  mtime: [136, 12],
  checksum: [148, 8],
  kind: [156, 1],
  target: [157, 100],
  magic: [257, 8],
  user: [265, 32],
  group: [297, 32],
  prefix: [345, 155],
} as const;

type Field = keyof typeof fields;

/** An entry of one of these kinds holds a value that is too long for the next entry's header. */
const longValues: Record<string, "path" | "linkpath"> = { L: "path", K: "linkpath" };
const maxExtensionSize = mebi;

export const paddingAfter = (size: number): number => (blockSize - (size % blockSize)) % blockSize;

/** The header in GNU's format, after those for long names. */
export function encodeHeader(entry: TarEntry): Buffer {
  const long = (kind: string, text: string): Buffer[] => {
    const bytes = toBytes(`${text}\0`);
    if (bytes.length <= fields.name[1] + 1) return [];
    const header = encodeHeader({ ...entry, name: "././@LongLink", target: "", kind, size: bytes.length });
    return [header, bytes, Buffer.alloc(paddingAfter(bytes.length))];
  };
  const header = Buffer.alloc(blockSize);
  const put = (field: Field, value: string | number): void => {
    const [offset, length] = fields[field];
    const text = typeof value === "string" ? value : value.toString(8).padStart(length - 1, "0");
    toBytes(text).copy(header, offset, 0, length);
  };
  for (const field of ["name", "mode", "uid", "gid", "size", "kind", "target", "user", "group"] as const)
    put(field, entry[field]);
  put("mtime", Math.max(0, Math.floor(entry.mtime / 1000)));
  put("magic", "ustar  ");
  put("checksum", `${checksumOf(header).toString(8).padStart(6, "0")}\0 `);
  return Buffer.concat([...long("K", entry.target), ...long("L", entry.name), header]);
}

function checksumOf(header: Buffer): number {
  const [start, length] = fields.checksum;
  let sum = length * " ".charCodeAt(0);
  for (let at = 0; at < blockSize; at++) if (at < start || at >= start + length) sum += header[at] as number;
  return sum;
}

/** Reads the ustar, GNU and pax formats as a stream. */
export class TarReader {
  private readonly source: AsyncIterator<Buffer>;
  private buffered: Buffer = Buffer.alloc(0);
  private contentLeft = 0;
  private padding = 0;
  private isAtStart = true;

  constructor(source: Bytes) {
    this.source = source[Symbol.asyncIterator]();
  }

  /** The next entry. What was not read of the last one is passed over. */
  async next(): Promise<TarEntry | undefined> {
    const extensions = new Map<string, string>();
    for (;;) {
      for await (const _ of this.take(this.contentLeft + this.padding));
      if (!this.isAtStart && !(await this.fill())) return undefined;
      const entry = await this.readHeader(extensions);
      if (!entry) return undefined;
      this.contentLeft = entry.size;
      this.padding = paddingAfter(entry.size);
      if (!"LKxg".includes(entry.kind)) return entry;
      if (entry.size > maxExtensionSize) throw new ShellError("an extended header is over 1 MiB");
      const data = await joined(this.content());
      const key = longValues[entry.kind];
      if (key) extensions.set(key, untilNul(data));
      else if (entry.kind === "x") readPaxRecords(data, extensions);
    }
  }

  /** The present entry's bytes. */
  async *content(): AsyncGenerator<Buffer> {
    for await (const piece of this.take(this.contentLeft)) {
      this.contentLeft -= piece.length;
      yield piece;
    }
  }

  /** What follows the last entry. Reading it has gzip check its sum. */
  async *rest(): AsyncGenerator<Buffer> {
    yield* { [Symbol.asyncIterator]: () => this.source };
  }

  private async readHeader(extensions: Map<string, string>): Promise<TarEntry | undefined> {
    const header = await joined(this.take(blockSize));
    const bytesOf = (field: Field): Buffer => header.subarray(fields[field][0], fields[field][0] + fields[field][1]);
    const text = (field: Field): string => untilNul(bytesOf(field));
    // A number that is too large for octal digits is in base 256, with the first bit set.
    const number = (field: Field): number =>
      (bytesOf(field)[0] as number) >= 0x80
        ? bytesOf(field)
            .subarray(1)
            .reduce((value, byte) => value * 256 + byte, 0)
        : Number.parseInt(text(field), 8) || 0;
    if (header.every((byte) => byte === 0)) return undefined;
    if (number("checksum") !== checksumOf(header)) throw this.damaged("a header is damaged");
    this.isAtStart = false;
    const prefix = text("magic") === "ustar" && text("prefix") !== "" ? `${text("prefix")}/` : "";
    const name = extensions.get("path") ?? prefix + text("name");
    const typed = text("kind").replace(/^7?$/, kinds.file);
    const isSparse = extensions.has("GNU.sparse.size") || extensions.has("GNU.sparse.major");
    const kind = isSparse ? "S" : typed === kinds.file && name.endsWith("/") ? kinds.directory : typed;
    const size =
      kind === kinds.directory || kind === kinds.hardLink ? 0 : Number(extensions.get("size") ?? number("size"));
    if (!Number.isSafeInteger(size) || size < 0) throw this.damaged("a header is damaged");
    const [uid, gid] = [number("uid"), number("gid")];
    return {
      name,
      kind,
      size,
      mode: number("mode"),
      mtime: 1000 * Math.min(Number(extensions.get("mtime")) || number("mtime"), 8 ** 11),
      target: extensions.get("linkpath") ?? text("target"),
      user: text("user"),
      group: text("group"),
      uid,
      gid,
    };
  }

  private async *take(size: number): AsyncGenerator<Buffer> {
    for (let left = size; left > 0; ) {
      if (!(await this.fill())) throw this.damaged("Unexpected EOF in archive");
      const piece = this.buffered.subarray(0, left);
      this.buffered = this.buffered.subarray(piece.length);
      left -= piece.length;
      yield piece;
    }
  }

  private async fill(): Promise<boolean> {
    while (this.buffered.length === 0) {
      const next = await this.source.next();
      if (next.done) return false;
      this.buffered = next.value;
    }
    return true;
  }

  private damaged(reason: string): ShellError {
    return new ShellError(this.isAtStart ? "This does not look like a tar archive" : reason);
  }
}

async function joined(source: Bytes): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for await (const piece of source) pieces.push(piece);
  return Buffer.concat(pieces);
}

function untilNul(bytes: Buffer): string {
  const end = bytes.indexOf(0);
  return fromBytes(end < 0 ? bytes : bytes.subarray(0, end));
}

/** Each is `LENGTH KEY=VALUE` and a newline. */
function readPaxRecords(data: Buffer, into: Map<string, string>): void {
  for (let at = 0; at < data.length; ) {
    const length = Number.parseInt(data.toString("latin1", at, at + 20), 10);
    const [, key, value] =
      (length > 0 && /^\d+ ([^=]+)=(.*)\n$/s.exec(fromBytes(data.subarray(at, at + length)))) || [];
    if (key === undefined || value === undefined) throw new ShellError("an extended header is damaged");
    if (/^(path|linkpath|size|mtime|GNU\.sparse\.(size|major))$/.test(key)) into.set(key, value);
    at += length;
  }
}

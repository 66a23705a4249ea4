import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { fromBytes, pieceSize, wholeCharactersEnd } from "../../text/text.js";
import { type HostFolder, plainFile, splitPath } from "./folder.js";

/**
 * Commands do not close their inputs. Past this many, the oldest reader is closed, and reopens its file if it
 * reads again.
 */
const maxOpenReaders = 64;
const openReaders = new Set<HostReader>();
const sharedBuffer = Buffer.allocUnsafe(pieceSize);

/** Reads a host file piece by piece. It stays with the file that it opened, even if another takes its name. */
export class HostReader {
  private readonly folder: HostFolder;
  private readonly path: string;
  private descriptor: number | undefined;
  private inode: number | undefined;
  private size = 0;
  private position = 0;
  private isAtEnd = false;

  constructor(folder: HostFolder, path: string, isWalking = false) {
    this.folder = folder;
    this.path = path;
    this.open(isWalking);
  }

  static closeAll(folder: HostFolder): void {
    for (const reader of openReaders) if (reader.folder === folder) reader.close();
  }

  /** The next piece, cut between characters, or `undefined` at the end. */
  read(): string | undefined {
    const bytes = this.readBytes();
    if (!bytes) return undefined;
    const end = bytes.length === pieceSize ? wholeCharactersEnd(bytes) : bytes.length;
    this.position -= bytes.length - end;
    return fromBytes(bytes.subarray(0, end));
  }

  /** Without a buffer of the caller's, the result is valid until the next read of any reader. */
  readBytes(buffer: Buffer = sharedBuffer): Buffer | undefined {
    const descriptor = this.isAtEnd ? undefined : (this.descriptor ?? this.reopen());
    if (descriptor === undefined) return undefined;
    const count = this.folder.translating(this.path, () =>
      readSync(descriptor, buffer, 0, buffer.length, this.position),
    );
    this.position += count;
    if (count > 0) return buffer.subarray(0, count);
    this.isAtEnd = true;
    this.close();
    return undefined;
  }

  /** A file that has been removed is an error only if some of it is still unread. */
  private reopen(): number | undefined {
    try {
      return this.open();
    } catch (error) {
      if (this.position < this.size) throw error;
      return undefined;
    }
  }

  private open(isWalking = false): number {
    const { folder, path } = this;
    const [directory, name] = splitPath(path);
    if (openReaders.size >= maxOpenReaders) openReaders.values().next().value?.close();
    const descriptor = folder.within(
      directory,
      path,
      (nameIn) => openSync(nameIn(name), constants.O_RDONLY | plainFile),
      isWalking,
    );
    this.descriptor = descriptor;
    openReaders.add(this);
    const stats = fstatSync(descriptor);
    this.inode ??= stats.ino;
    if (stats.isFile() && stats.ino === this.inode) {
      this.size = stats.size;
      return descriptor;
    }
    this.close();
    throw folder.error(stats.isFile() ? "ESTALE" : "ENOTSUP", path);
  }

  private close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
    openReaders.delete(this);
  }
}

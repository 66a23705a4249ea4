import { messageOf } from "../../runtime/errors.js";
import { fromBytes, toBytes } from "../../text/text.js";
import { BlockFile } from "./block-file.js";
import type { SqliteHost } from "./host.js";
import { blockSize } from "./protocol.js";

/** Offsets in a database's header. */
const formatVersions = 18;
const changeCounter = 24;
const walFormat = 2;

/**
 * A copy of a virtual file, on which SQLite works. The virtual file is only ever replaced whole, between
 * transactions, so whatever stops the command, it is a sound database. One command at a time holds the
 * right to write, from its first change until it has saved.
 */
export class DatabaseFile extends BlockFile {
  readonly path: string;
  /** The virtual file may have changed since it was copied. */
  private mayBeStale = true;
  private isLocked = false;
  private isWriting = false;
  /** The change counter of the copy that was last dropped. */
  private staleCounter: number | undefined;

  constructor(host: SqliteHost, path: string) {
    super(host);
    this.path = path;
  }

  /** The next transaction looks at the virtual file again. */
  expectChanges(): void {
    if (!this.isLocked) this.mayBeStale = true;
  }

  startReading(): void {
    if (!this.mayBeStale) return;
    const sizes = this.host.ask("load", this.path);
    this.mayBeStale = false;
    if (sizes === undefined) return;
    const header = this.blocks[0]?.bytes;
    this.staleCounter = header && new DataView(header.buffer).getUint32(changeCounter);
    this.resize(0);
    for (const size of JSON.parse(sizes) as number[]) {
      this.blocks.push({ start: this.size, capacity: size });
      this.size += size;
    }
    const last = this.blocks.at(-1);
    if (last) last.capacity = Math.max(last.capacity, blockSize);
  }

  /** False if another command has written meanwhile: the transaction must then start again. */
  startWriting(waitMs: number): boolean {
    if (!this.isLocked) {
      this.mayBeStale = this.host.ask("lock", this.path, waitMs) === "stale";
      this.isLocked = true;
    }
    this.isWriting = !this.mayBeStale;
    return this.isWriting;
  }

  endWriting(): void {
    this.isWriting = false;
  }

  /** Does nothing during a transaction. */
  save(): void {
    const { host, path, blocks } = this;
    if (!this.isLocked || this.isWriting) return;
    this.isLocked = false;
    const hasChanges = blocks.some(({ isChanged }) => isChanged);
    for (const [index, block] of blocks.entries()) {
      const bytes = block.isChanged ? block.bytes?.subarray(0, this.size - block.start) : undefined;
      if (bytes) host.ask("setBlock", path, index, fromBytes(bytes), bytes.length);
      block.isChanged = false;
    }
    try {
      host.ask("unlock", path, hasChanges ? blocks.length : undefined);
    } catch (error) {
      // Not a `ShellError`: it must unwind through SQLite, which ignores a failure to close, and end the script.
      throw new Error(messageOf(error));
    }
  }

  protected override fill(bytes: Uint8Array, index: number): void {
    bytes.set(toBytes(this.host.ask("block", this.path, index)));
    if (index > 0) return;
    // A write-ahead log needs memory shared between processes. Without its log, such a file is an ordinary one.
    if (bytes[formatVersions] === walFormat) bytes.fill(1, formatVersions, formatVersions + 2);
    // SQLite drops its cache only if the counter differs, which it need not after `cp other.db this.db`.
    const header = new DataView(bytes.buffer);
    if (header.getUint32(changeCounter) === this.staleCounter) header.setUint32(changeCounter, this.staleCounter + 1);
  }
}

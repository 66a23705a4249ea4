import { ShellError } from "../../runtime/errors.js";
import { toBytes } from "../../text/text.js";
import { BlockFile } from "./block-file.js";
import type { Host } from "./host.js";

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
  private version: string | undefined;
  private isLocked = false;
  private isWriting = false;
  private hasChanges = false;

  constructor(host: Host, path: string) {
    super(host);
    this.path = path;
  }

  override write(source: Uint8Array, offset: number): void {
    this.hasChanges = true;
    super.write(source, offset);
  }

  /** The next transaction looks at the virtual file again. */
  expectChanges(): void {
    if (!this.isLocked) this.mayBeStale = true;
  }

  startReading(): void {
    if (!this.mayBeStale) return;
    // A file that is replaced while it is read would give parts of two databases.
    for (let version = this.currentVersion(); version !== this.version; version = this.currentVersion()) {
      this.load();
      this.version = version;
    }
    this.mayBeStale = false;
  }

  /** False if another command has written meanwhile: the transaction must then start again. */
  startWriting(waitMs: number): boolean {
    if (!this.isLocked) {
      this.host.ask("lock", this.path, waitMs);
      this.isLocked = true;
      this.mayBeStale = this.currentVersion() !== this.version;
    }
    this.isWriting = !this.mayBeStale;
    return this.isWriting;
  }

  endWriting(): void {
    this.isWriting = false;
  }

  /** Does nothing during a transaction. */
  save(): void {
    if (!this.isLocked || this.isWriting) return;
    try {
      if (this.hasChanges) this.version = this.host.replace(this.path, this.blocks(), this.version);
    } finally {
      this.hasChanges = false;
      this.isLocked = false;
      this.host.ask("unlock", this.path);
    }
  }

  private currentVersion(): string | undefined {
    return this.host.ask("version", this.path);
  }

  private load(): void {
    this.refuseIfUnfinished();
    const before = this.header();
    this.resize(0);
    for (const text of this.host.pieces(this.host.ask("open", this.path))) super.write(toBytes(text), this.size);
    if (this.size < before.length) return;
    const header = this.header();
    // A write-ahead log needs memory shared between processes. Without its log, such a file is an ordinary one.
    if (header[formatVersions] === walFormat) header.fill(1, formatVersions, formatVersions + 2);
    // SQLite drops its cache only if the counter differs, which it need not after `cp other.db this.db`.
    const counter = header.readUInt32BE(changeCounter);
    if (this.version && counter === before.readUInt32BE(changeCounter))
      header.writeUInt32BE((counter + 1) >>> 0, changeCounter);
    super.write(header, 0);
  }

  private header(): Buffer {
    const header = Buffer.alloc(changeCounter + 4);
    this.read(header, 0);
    return header;
  }

  /** Part of the data is in such a file while another program has the database open, or after it crashed. */
  private refuseIfUnfinished(): void {
    for (const path of [`${this.path}-wal`, `${this.path}-journal`]) {
      if (this.host.ask("version", path) === undefined) continue;
      const start = this.host.ask("read", this.host.ask("open", path));
      if (start && start[0] !== "\0") {
        throw new ShellError(
          `${path} holds changes that cannot be read here; close the program that has the database open`,
        );
      }
    }
  }
}

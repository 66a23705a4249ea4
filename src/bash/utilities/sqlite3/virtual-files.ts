import { randomFillSync } from "node:crypto";
import { ShellError } from "../../runtime/errors.js";
import { toBytes } from "../../text/text.js";
import { codes, type Pointer } from "./api.js";
import { BlockFile } from "./block-file.js";
import type { Callback, Signature } from "./callbacks.js";
import { DatabaseFile } from "./database-file.js";
import type { SqliteEngine } from "./engine.js";

export const openFlags = { readOnly: 1, readWrite: 2, create: 4, uri: 0x40, mainDatabase: 0x100 } as const;

const sharedLock = 1;
const maxPathBytes = 4096;
const sectorSize = 4096;
const unixEpochInJulianMs = 210_866_760_000_000n;

/** SQLite's only file system. Databases are virtual files; journals and temporary files never leave the worker. */
export class VirtualFiles {
  /** How long a write waits for another command's. */
  lockWaitMs = 20_000;
  private readonly engine: SqliteEngine;
  private readonly opened = new Map<Pointer, BlockFile>();
  private readonly ioMethods: Pointer;

  constructor(engine: SqliteEngine) {
    this.engine = engine;
    this.ioMethods = this.defineIoMethods();
    const { api } = engine;
    for (let vfs = api.vfs_find(0); vfs !== 0; vfs = api.vfs_find(0)) api.vfs_unregister(vfs);
    api.vfs_register(this.defineVfs(), 1);
  }

  get databases(): DatabaseFile[] {
    return [...this.opened.values()].filter((file) => file instanceof DatabaseFile);
  }

  /** Saves what has been committed. */
  save(): void {
    for (const file of this.databases) file.save();
  }

  /** The members of `sqlite3_vfs`, in order. */
  private defineVfs(): Pointer {
    const { engine } = this;
    const open = (_: Pointer, name: Pointer, handle: Pointer, flags: number, granted: Pointer): void => {
      engine.setInt(handle, 0);
      const isDatabase = name !== 0 && (flags & openFlags.mainDatabase) !== 0;
      this.opened.set(handle, isDatabase ? this.openDatabase(engine.text(name), flags) : new BlockFile(engine.host));
      engine.setInt(handle, this.ioMethods);
      if (granted !== 0) engine.setInt(granted, flags);
    };
    const fullPath = (_: Pointer, name: Pointer, size: number, result: Pointer): number => {
      const path = toBytes(`${engine.host.ask("realPath", engine.text(name))}\0`);
      if (path.length > size) return codes.cannotOpen;
      engine.bytes.set(path, result);
      return codes.ok;
    };
    const randomness = (_: Pointer, size: number, result: Pointer): number =>
      randomFillSync(engine.bytes.subarray(result, result + size)).length;
    const currentTime = (_: Pointer, result: Pointer): void =>
      engine.view.setBigInt64(result, BigInt(Date.now()) + unixEpochInJulianMs, true);
    const [version, handleSize, next, data, unused] = [2, 8, 0, 0, 0];
    return engine.struct([
      ...[version, handleSize, maxPathBytes, next, engine.string("virtual"), data],
      this.method("iiiiii", open, codes.cannotOpen),
      // Delete and access: SQLite asks only about journals, which end when they are closed.
      this.method("iiii", () => codes.ok),
      this.method("iiiii", (_: Pointer, _name: Pointer, _flags: number, result: Pointer) => engine.setInt(result, 0)),
      this.method("iiiii", fullPath, codes.cannotOpen),
      ...[unused, unused, unused, unused],
      this.method("iiii", randomness),
      this.method("iii", (_: Pointer, microseconds: number) => microseconds),
      ...[unused, unused],
      this.method("iii", currentTime),
    ]);
  }

  /** The members of `sqlite3_io_methods`, in order. */
  private defineIoMethods(): Pointer {
    const { engine } = this;
    const fileAt = (handle: Pointer): BlockFile => this.opened.get(handle) as BlockFile;
    const read = (handle: Pointer, target: Pointer, length: number, offset: bigint): number => {
      const file = fileAt(handle);
      file.read(engine.bytes.subarray(target, target + length), Number(offset));
      return Number(offset) + length > file.size ? codes.shortRead : codes.ok;
    };
    const write = (handle: Pointer, source: Pointer, length: number, offset: bigint): void =>
      fileAt(handle).write(engine.bytes.subarray(source, source + length), Number(offset));
    const size = (handle: Pointer, result: Pointer): void =>
      engine.view.setBigInt64(result, BigInt(fileAt(handle).size), true);
    const lock = (handle: Pointer, level: number): number => {
      const file = fileAt(handle);
      if (!(file instanceof DatabaseFile)) return codes.ok;
      if (level === sharedLock) file.startReading();
      return level === sharedLock || file.startWriting(this.lockWaitMs) ? codes.ok : codes.busy;
    };
    const unlock = (handle: Pointer): void => {
      const file = fileAt(handle);
      if (file instanceof DatabaseFile) file.endWriting();
    };
    const version = 1;
    return engine.struct([
      version,
      engine.callback("ii", (handle: Pointer) => this.close(handle)),
      this.method("iiiij", read),
      this.method("iiiij", write),
      this.method("iij", (handle: Pointer, length: bigint) => fileAt(handle).resize(Number(length))),
      this.method("iii", function sync() {}),
      this.method("iii", size),
      this.method("iii", lock),
      this.method("iii", unlock),
      this.method("iii", function checkReservedLock(_: Pointer, result: Pointer) {
        engine.setInt(result, 0);
      }),
      this.method("iiii", function fileControl() {
        return codes.notFound;
      }),
      this.method("ii", () => sectorSize),
      this.method("ii", function deviceCharacteristics() {}),
    ]);
  }

  private openDatabase(path: string, flags: number): DatabaseFile {
    const { host } = this.engine;
    if (this.databases.some((file) => file.path === path)) throw new ShellError("it is open already");
    host.ask("attach", path, (flags & openFlags.create) !== 0);
    return new DatabaseFile(host, path);
  }

  private close(handle: Pointer): number {
    const file = this.opened.get(handle);
    this.opened.delete(handle);
    if (file instanceof DatabaseFile) file.save();
    file?.resize(0);
    return codes.ok;
  }

  /** A method that gives nothing has succeeded. */
  private method(signature: Signature, work: Callback, failure: number = codes.ioError): Pointer {
    return this.engine.callback(signature, (...args) => {
      try {
        return work(...args) ?? codes.ok;
      } catch (error) {
        if (!(error instanceof ShellError)) throw error;
        this.engine.cause = error.message;
        return failure;
      }
    });
  }
}

import { ShellError } from "../../runtime/errors.js";
import { mebi } from "../../runtime/limits.js";
import { fromBytes, toBytes } from "../../text/text.js";
import type { Zone } from "../date/calendar.js";
import { findZone } from "../date/zone.js";
import type { Api, Pointer } from "./api.js";
import { asWasmFunction, type Callback, type Signature } from "./callbacks.js";
import type { SqliteHost } from "./host.js";

const pageSize = 65_536;
const initialMemory = 8 * mebi;
const maxMemory = 2048 * mebi;
const callbacksPerGrowth = 64;
const notImplemented = 52;

interface Exports {
  __wasm_call_ctors(): void;
  __indirect_function_table: { grow(count: number): number; set(index: number, value: unknown): void };
}

/**
 * One instance of SQLite, for one command, so nothing of it outlasts the command.
 * It is given the clock and memory. Every system call for files fails: databases go through `VirtualFiles`.
 */
export class SqliteEngine {
  readonly api: Api;
  readonly host: SqliteHost;
  bytes!: Buffer;
  view!: DataView;
  /** Why a callback last failed. SQLite itself passes on only a code. */
  cause: string | undefined;
  private readonly memory = new WebAssembly.Memory({
    initial: initialMemory / pageSize,
    maximum: maxMemory / pageSize,
  });
  private readonly table: Exports["__indirect_function_table"];
  private tableBase = 0;
  private nextCallback = 0;
  private scratchAddress = 0;
  private scratchSize = 0;

  constructor(module: WebAssembly.Module, host: SqliteHost, timeZone: string | undefined) {
    this.host = host;
    host.hold(initialMemory);
    this.refreshViews();
    let zone: Zone | undefined;
    const provided: Record<string, unknown> = {
      memory: this.memory,
      emscripten_date_now: Date.now,
      emscripten_get_now: Date.now,
      emscripten_get_heap_max: () => maxMemory,
      emscripten_resize_heap: (size: number) => this.grow(size >>> 0),
      environ_sizes_get: (count: Pointer, size: Pointer) => {
        this.setInt(count, 0);
        this.setInt(size, 0);
      },
      environ_get: () => 0,
      _localtime_js: (seconds: bigint, result: Pointer) => {
        zone ??= findZone(timeZone);
        this.setInts(result, calendarFields(Number(seconds) + zone(Number(seconds)).offset));
      },
    };
    const imports = (failure: number): object =>
      new Proxy(provided, { get: (_, name: string) => provided[name] ?? (() => failure) });
    const instance = new WebAssembly.Instance(module, {
      env: imports(-notImplemented),
      wasi_snapshot_preview1: imports(notImplemented),
    });
    const exports = instance.exports as Exports;
    const functions = Object.entries(exports).filter(([name]) => name.startsWith("sqlite3_"));
    // As a prototype, the object keeps the quick kind of property access in spite of its size.
    this.api = Object.create(
      Object.fromEntries(functions.map(([name, value]) => [name.slice("sqlite3_".length), value])),
    );
    this.table = exports.__indirect_function_table;
    exports.__wasm_call_ctors();
    this.api.initialize();
  }

  int(address: Pointer): number {
    return this.view.getInt32(address, true);
  }

  setInt(address: Pointer, value: number): void {
    this.view.setInt32(address, value, true);
  }

  setInts(address: Pointer, values: readonly number[]): void {
    for (const [index, value] of values.entries()) this.setInt(address + 4 * index, value);
  }

  /** Without a length, up to the NUL. */
  text(address: Pointer, length: number = this.bytes.indexOf(0, address) - address): string {
    const text = this.bytes.toString(undefined, address, address + length);
    return text.includes("\ufffd") ? fromBytes(this.bytes.subarray(address, address + length)) : text;
  }

  allocate(size: number): Pointer {
    const address = this.api.malloc(Math.max(size, 1));
    if (address === 0) throw new ShellError("out of memory");
    return address;
  }

  /** A C struct whose members are all 32 bits wide. */
  struct(members: readonly number[]): Pointer {
    const address = this.allocate(4 * members.length);
    this.setInts(address, members);
    return address;
  }

  /** A copy with a closing NUL. */
  string(text: string): Pointer {
    const bytes = toBytes(text);
    return this.put(this.allocate(bytes.length + 1), bytes);
  }

  /** Memory that is good until the next call of this or of `borrow`. */
  scratch(size: number): Pointer {
    if (size > this.scratchSize) {
      this.api.free(this.scratchAddress);
      this.scratchSize = Math.max(size, pageSize);
      this.scratchAddress = this.allocate(this.scratchSize);
    }
    return this.scratchAddress;
  }

  /** A copy in the scratch memory, with a closing NUL. */
  borrow(data: string | Uint8Array): Pointer {
    const bytes = typeof data === "string" ? toBytes(data) : data;
    return this.put(this.scratch(bytes.length + 1), bytes);
  }

  /** Gives the function's address. */
  callback(signature: Signature, callback: Callback): Pointer {
    // Growing copies the table, so it is done for many at a time.
    if (this.nextCallback % callbacksPerGrowth === 0) this.tableBase = this.table.grow(callbacksPerGrowth);
    const index = this.tableBase + (this.nextCallback++ % callbacksPerGrowth);
    this.table.set(index, asWasmFunction(signature, callback));
    return index;
  }

  private put(address: Pointer, bytes: Uint8Array): Pointer {
    this.bytes.set(bytes, address);
    this.bytes[address + bytes.length] = 0;
    return address;
  }

  private grow(size: number): boolean {
    if (size > maxMemory) return false;
    const current = this.bytes.length;
    const pages = Math.ceil(
      (Math.min(Math.max(size, current * 1.125, current + 4 * mebi), maxMemory) - current) / pageSize,
    );
    this.host.hold(pages * pageSize);
    this.memory.grow(pages);
    this.refreshViews();
    return true;
  }

  private refreshViews(): void {
    this.bytes = Buffer.from(this.memory.buffer);
    this.view = new DataView(this.memory.buffer);
  }
}

/** The start of C's `struct tm`, which is all that SQLite reads. */
function calendarFields(seconds: number): number[] {
  const date = new Date(seconds * 1000);
  const time = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
  return [...time, date.getUTCDate(), date.getUTCMonth(), date.getUTCFullYear() - 1900];
}

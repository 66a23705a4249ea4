import { ShellError } from "../../runtime/errors.js";
import { type Exports, layout } from "./binary.js";
import { Builtins } from "./builtins.js";
import { Clock } from "./clock.js";
import { Compiler } from "./compiler.js";
import { JqFiles } from "./files.js";
import { Heap, roomFor } from "./heap.js";
import { errno, type JqHost, type JqInvocation } from "./host.js";
import { stackEnd } from "./image.js";
import { JqOutput } from "./output.js";
import { sortItems } from "./sort.js";

const firstHeapSize = 2 * 1024 * 1024;
const maxMemory = 2 ** 31 - 65_536;
const regularFile = 4;

/** jq seeds its hash tables with this; no output depends on it. */
const hashSeed = new Uint8Array(16).map(() => Math.random() * 256);

class Exit {
  readonly code: number;

  constructor(code: number) {
    this.code = code;
  }
}

interface JqCall {
  job: JqInvocation;
  host: JqHost;
  files: JqFiles;
  clock: Clock;
  clockReadings: number;
}

/** An instance of the real jq, whose system calls go to a `JqHost`. No run sees what an earlier one did. */
export class JqMachine {
  readonly stdout = new JqOutput();
  readonly stderr = new JqOutput();
  private readonly exports: Exports;
  private readonly heap: Heap;
  private readonly compiler: Compiler;
  private call!: JqCall;

  constructor(module: WebAssembly.Module) {
    this.exports = new WebAssembly.Instance(module, { host: this.imports() }).exports as Exports;
    this.heap = new Heap(this.exports.memory);
    this.heap.growTo(stackEnd + firstHeapSize);
    this.heap.setInt(layout.heapEnd, stackEnd);
    this.compiler = new Compiler(this.heap, this.exports, new Builtins(this.heap, this.exports, module));
  }

  get heapSize(): number {
    return this.heap.bytes.length - stackEnd;
  }

  /** Gives the exit code, and leaves the last of the output in `stdout` and `stderr`. */
  run(job: JqInvocation, host: JqHost): number {
    const { heap, exports } = this;
    this.call = { job, host, files: new JqFiles(heap, host), clock: new Clock(heap, job.env, host), clockReadings: 0 };
    this.compiler.restoreMemory(job);
    exports.reserved.value = stackEnd + firstHeapSize;
    exports.setStackPointer(stackEnd);
    const args = ["jq", ...job.args];
    const listSize = 4 * (args.length + 1);
    const list = exports.allocate(listSize + roomFor(args));
    heap.setStrings(list, list + listSize, args);
    try {
      exports.runConstructors();
      return exports.main(args.length, list) & 0xff;
    } catch (error) {
      if (error instanceof Exit) return error.code & 0xff;
      throw error;
    }
  }

  private grow(needed: number): true {
    if (needed > maxMemory) {
      const hint = "jq can hold 2 GB. Give it less at a time: one value a line, or --stream.";
      throw new ShellError("error: out of memory", { exitCode: 5, hint });
    }
    const size = Math.min(needed + Math.max(needed >>> 3, firstHeapSize), maxMemory);
    this.call.host.reserve(size - stackEnd);
    if (size > this.heap.bytes.length) this.heap.growTo(size);
    this.exports.reserved.value = size;
    return true;
  }

  private imports(): Record<string, (...args: never[]) => unknown> {
    const exit = (code: number): never => {
      throw new Exit(code);
    };
    const abort = (reason: string): never => {
      throw new WebAssembly.RuntimeError(reason);
    };
    const unused = (): number => -errno.ENOSYS;
    return {
      exit,
      procExit: exit,
      abort: () => abort("aborted"),
      assertFail: (condition: number) => abort(`assertion failed: ${this.heap.string(condition)}`),
      resizeHeap: (size: number) => this.grow(size >>> 0),
      pause: () => this.call.host.pause(false),
      random: (buffer: number, size: number) => this.heap.bytes.set(hashSeed.subarray(0, size), buffer),
      environSizes: (count: number, size: number) => {
        this.heap.setInt(count, this.call.job.env.length);
        this.heap.setInt(size, roomFor(this.call.job.env));
      },
      environ: (list: number, strings: number) => this.heap.setStrings(list, strings, this.call.job.env),

      compile: (state: number, text: number, variables: number) =>
        this.compiler.compile(state, text, variables, this.call.files),
      parse: (file: number, block: number) => this.compiler.parse(file, block),
      sort: (base: number, count: number, size: number, compare: number) =>
        compare === layout.compareItems
          ? sortItems(this.heap, base, count, size, this.exports.functionPointers.get(compare))
          : this.exports.sort(base, count, size, compare),

      openat: (_: number, path: number) => this.call.files.open(path),
      read: (descriptor: number, vectors: number, count: number, result: number) =>
        this.call.files.read(descriptor, vectors, count, result),
      write: (descriptor: number, vectors: number, count: number, result: number) =>
        this.call.files.write(descriptor === 1 ? this.stdout : this.stderr, vectors, count, result),
      stat: (path: number, result: number) => this.call.files.stat(path, result),
      fstat: (_: number, result: number) => this.call.files.stat(undefined, result),
      getcwd: (buffer: number, size: number) => this.call.files.getcwd(this.call.job.cwd, buffer, size),
      fdstat: (_: number, result: number) => this.heap.setInt(result, regularFile),
      readlinkat: () => -errno.EINVAL,
      ioctl: () => -errno.ENOTTY,
      seek: () => errno.ESPIPE,
      close: () => 0,
      fcntl: () => 0,

      now: () => this.call.host.now(this.call.clockReadings++),
      tzset: () => 0,
      gmtime: (seconds: bigint, tm: number) => this.call.clock.gmtime(Number(seconds), tm),
      localtime: (seconds: bigint, tm: number) => this.call.clock.localtime(Number(seconds), tm),
      mktime: (tm: number) => BigInt(this.call.clock.mktime(tm)),
      timegm: (tm: number) => BigInt(this.call.clock.timegm(tm)),
      strftime: (buffer: number, size: number, format: number, tm: number) =>
        this.call.clock.strftime(buffer, size, format, tm),
      strptime: (text: number, format: number, tm: number) => this.call.clock.strptime(text, format, tm),

      lstat: unused,
      fstatat: unused,
      signal: unused,
      clearKeepalive: unused,
    };
  }
}

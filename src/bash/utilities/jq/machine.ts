import { ShellError } from "../../runtime/errors.js";
import { type Exports, type Imports, importNames, layout } from "./binary.js";
import { Builtins } from "./builtins.js";
import { Clock } from "./clock.js";
import { Files } from "./files.js";
import { Heap, roomFor } from "./heap.js";
import { errno, type Host, type Job } from "./host.js";
import { qsort } from "./qsort.js";
import { Sink } from "./sink.js";

/** The stack has room for jq's deepest nesting. The arguments and then the heap follow it. */
const stackEnd = 24 * 1024 * 1024;
const firstHeapSize = 8 * 1024 * 1024;
const growthStep = 32 * 1024 * 1024;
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

interface Call {
  job: Job;
  host: Host;
  files: Files;
  clock: Clock;
  clockReadings: number;
}

/** An instance of the real jq, whose system calls go to a `Host`. Every run starts from the same memory. */
export class Machine {
  readonly stdout: Sink;
  readonly stderr: Sink;
  private readonly exports: Exports;
  private readonly heap: Heap;
  private readonly pristine: Uint8Array;
  private readonly builtins: Builtins;
  private call!: Call;

  constructor(module: WebAssembly.Module, stdout = new Sink(), stderr = new Sink()) {
    this.stdout = stdout;
    this.stderr = stderr;
    const imports = Object.entries(this.imports()).map(([name, serve]) => [importNames[name as keyof Imports], serve]);
    this.exports = new WebAssembly.Instance(module, { a: Object.fromEntries(imports) }).exports as Exports;
    this.heap = new Heap(this.exports.F);
    this.heap.growTo(stackEnd + firstHeapSize);
    this.pristine = this.heap.bytes.slice(0, layout.staticEnd);
    this.builtins = new Builtins(this.heap);
  }

  get memorySize(): number {
    return this.heap.bytes.length;
  }

  /** Gives the exit code, and leaves the last of the output in the sinks. */
  run(job: Job, host: Host): number {
    const { heap, exports } = this;
    this.call = { job, host, files: new Files(heap, host), clock: new Clock(heap, job.env), clockReadings: 0 };
    heap.bytes.set(this.pristine);
    const args = ["jq", ...job.args];
    const strings = stackEnd + 4 * (args.length + 1);
    const heapStart = 16 * Math.ceil((strings + roomFor(args)) / 16);
    if (heapStart > this.memorySize) this.grow(heapStart);
    heap.setStrings(stackEnd, strings, args);
    heap.setInt(layout.heapEnd, heapStart);
    this.builtins.keepNeededBy(job.args.join("\n"));
    exports.J(stackEnd);
    try {
      exports.G();
      return exports.H(args.length, stackEnd) & 0xff;
    } catch (error) {
      if (error instanceof Exit) return error.code & 0xff;
      throw error;
    }
  }

  private grow(needed: number): true {
    if (needed > maxMemory) throw new ShellError("error: out of memory", { exitCode: 5 });
    const size = Math.min(Math.max(needed, this.memorySize + growthStep), maxMemory);
    this.call.host.reserve(size);
    this.heap.growTo(size);
    return true;
  }

  private imports(): Imports {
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
      replaced: (buffer: number, count: number, third: number, last: number) =>
        last < layout.staticStart
          ? qsort(this.heap, buffer, count, third, this.exports.I.get(last))
          : this.call.clock.strftime(buffer, count, third, last),
      random: (buffer: number, size: number) => this.heap.bytes.set(hashSeed.subarray(0, size), buffer),
      environSizes: (count: number, size: number) => {
        this.heap.setInt(count, this.call.job.env.length);
        this.heap.setInt(size, roomFor(this.call.job.env));
      },
      environ: (list: number, strings: number) => this.heap.setStrings(list, strings, this.call.job.env),

      openat: (_: number, path: number) => {
        // It may be a program or a module, which can name any builtin.
        this.builtins.keepAll();
        return this.call.files.open(path);
      },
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
      strptime: (text: number, format: number, tm: number) => this.call.clock.strptime(text, format, tm),

      lstat: unused,
      signal: unused,
      clearKeepalive: unused,
    };
  }
}

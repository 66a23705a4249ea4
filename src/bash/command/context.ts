import type { CloseFile, Descriptors } from "../fs/descriptor.js";
import { FileError } from "../fs/errors.js";
import type { FileSystem } from "../fs/file-system.js";
import type { FsNode } from "../fs/nodes.js";
import { type FileScope, inputOf, openForReading, openForWriting, outputOf } from "../fs/open.js";
import { resolvePath } from "../fs/paths.js";
import { blocks, chunks, readAll, splitLines } from "../io/reading.js";
import type { Input, Output } from "../io/streams.js";
import { type Taintable, TaintedText, type Taints, taintStream, taintsOf, whole } from "../io/taint.js";
import type { Budget } from "../runtime/budget.js";
import { after, type Maybe } from "../runtime/maybe.js";
import { isByteLocale } from "../text/text.js";

export interface SpawnOptions {
  stdin?: Input;
  stdout?: Output;
  stderr?: Output;
  cwd?: string;
  /** The child's whole environment, in place of the exported variables. */
  env?: ReadonlyMap<string, string>;
  /** A child of the caller's budget. If that alone stops, the result is its `Stop`'s exit code. */
  budget?: Budget;
  /** For `xargs -n` and the like: the input items in this command line, so that only their taints pass to it. */
  items?: readonly string[] | undefined;
}

/** The shell process that a command runs in. */
export interface Process extends FileScope {
  readonly budget: Budget;
  /** An exported variable. */
  getEnv(name: string): string | undefined;
  environment(): Map<string, string>;
  /** Runs a command in a child process. For a script, spawn `sh -c`. */
  spawn(argv: readonly string[], options?: SpawnOptions): Promise<number>;
  /** Lets the other stages catch up before a tool call, so that a loop of calls cannot outrun its `head`. */
  letOthersRun(): Maybe<void>;
  /** The failed calls that the running command's arguments and input derive from. */
  readonly taints: Taints | undefined;
  /** Records that the running command has read data with these taints, and gives the taints of its output. */
  absorb(taints: Taints, io: Context): Taints;
  /** Notes that the running command is a call that has failed. `message` is its error, which with `isPrinted` goes to stdout. */
  fail(label: string, message: string, isPrinted?: boolean): void;
  /** Notes a call that may change something outside, after which no loop of this process ends early. */
  noteWrite(): void;
  /** Where `which` finds a command, if it does. */
  locate(name: string): Maybe<string | undefined>;
}

/** Gives a running command its streams, files and budget. In every method, the path `-` is stdin. */
export class Context {
  readonly name: string;
  readonly process: Process;
  readonly fs: FileSystem;
  readonly cwd: string;
  readonly descriptors: Descriptors;
  readonly budget: Budget;
  readonly args: readonly string[];
  /** The host files that it has opened to write, if there are mounts. */
  hostFiles: CloseFile[] | undefined;
  /** Set when it has skipped a directory that it may not list, so that it ends with an error status. */
  isIncomplete = false;
  /** Set by a command that runs a program: whether what it prints for one record depends on the others. */
  aggregates: (() => boolean) | undefined;
  private held = 0;
  private isOver = false;
  /** The files that it has opened to write. */
  private outputs: Output[] | undefined;
  private heldBytes = 0;

  constructor(name: string, process: Process, args: readonly string[] = []) {
    this.name = name;
    this.args = args;
    this.process = process;
    this.fs = process.fs;
    this.cwd = process.cwd;
    this.descriptors = process.descriptors;
    this.budget = process.budget;
  }

  get stdin(): Input {
    const input = inputOf(this.descriptors[0], "stdin");
    this.watchInput(input);
    return input;
  }

  get stdout(): Output {
    return outputOf(this.descriptors[1], "stdout");
  }

  /** Under `LC_ALL=C`, where a pattern sees bytes. */
  get readsBytes(): boolean {
    return isByteLocale((name) => this.process.getEnv(name));
  }

  /** Writes to stdout and ticks the budget. Gather a chunk's output and print it once. */
  print(text: string): Maybe<void> {
    return after(this.stdout.write(text, this.budget), () => this.budget.tick());
  }

  /** Writes to stderr as it is, and ticks the budget. */
  printError(text: string): Maybe<void> {
    return after(this.descriptors[2]?.output?.write(text, this.budget), () => this.budget.tick());
  }

  /** Writes `name: message` to stderr. */
  warn(message: string): Maybe<void> {
    return this.printError(`${this.name}: ${message}\n`);
  }

  passOver(error: FileError): Maybe<void> {
    this.isIncomplete = true;
    return this.warn(error.message);
  }

  openInput(path: string): Input {
    return path === "-" ? this.stdin : openForReading(this, path).input;
  }

  openOutput(path: string, append = false): Output {
    return openForWriting(this, path, append).output;
  }

  /** Replaces a file's content in one step. If that fails, the old file stays as it was, and a new one is not left empty. */
  async writeFile(path: string, content: string, cwd = this.cwd): Promise<void> {
    const { fs } = this;
    const isNew = !fs.find(path, cwd, false);
    try {
      const writing = fs.writeMounted?.(path, content, cwd, this.budget);
      const file = writing ? await writing : fs.writeFile(path, content, cwd);
      if (file.taints || this.process.taints) file.taints = whole(this.process.taints ?? []);
    } catch (error) {
      if (isNew && fs.find(path, cwd) && !fs.isOnHost?.(resolvePath(cwd, path))) fs.remove(path, cwd);
      throw error;
    }
  }

  watchInput(input: Input): void {
    if (input.reader === this) return;
    input.reader = this;
    const taints = taintsOf(input);
    if (taints) this.absorb(taints);
  }

  watchOutput(output: Output, close?: CloseFile): void {
    if (close) this.hostFiles?.push(close);
    this.outputs ??= [];
    this.outputs.push(output);
    const { taints } = this.process;
    if (taints) taintStream(output, this.process.absorb(taints, this));
  }

  /** Passes the taints of what it reads on to all that it writes. */
  absorb(taints: Taints): void {
    if (this.isOver) return;
    const printed = this.process.absorb(taints, this);
    for (const output of [this.descriptors[1]?.output, ...(this.outputs ?? [])])
      if (output) taintStream(output, printed);
  }

  /** As `absorb`, for a command that tells something of a file or variable without reading it as a stream. */
  deriveFrom(source: Taintable | FsNode): void {
    if ("taints" in source && source.taints) this.absorb(whole(source.taints));
  }

  /** Prints a line that describes a file, such as by its size. The lines about other files stay usable. */
  printAbout(source: FsNode, text: string): Maybe<void> {
    if (source.type === "file" && source.taints) {
      const tainted = new TaintedText(this.stdout);
      tainted.add(text);
      taintStream(
        this.stdout,
        source.taints.map(({ failure }) => tainted.taintFor(failure)),
      );
    }
    return this.print(text);
  }

  readAll(path: string): Maybe<string> {
    return readAll(this.openInput(path), this.budget);
  }

  /** Pieces of at most 64 K characters. */
  chunks(input: Input): AsyncGenerator<string> {
    return chunks(input, this.budget);
  }

  /** Runs of whole lines with their terminators. */
  blocks(input: Input, terminator?: string): AsyncGenerator<string> {
    return blocks(input, this.budget, terminator);
  }

  /** Batches of lines without their terminators. */
  async *lines(input: Input, terminator?: string): AsyncGenerator<string[]> {
    for await (const block of this.blocks(input, terminator)) yield splitLines(block, terminator);
  }

  /** Visits each operand, or stdin if there is none. One that cannot be opened is reported, and the result is 1. */
  async eachInput(paths: readonly string[], visit: (input: Input, path: string) => Maybe<void>): Promise<number> {
    let status = 0;
    for (const path of paths.length > 0 ? paths : ["-"]) {
      await this.budget.tick();
      let input: Input;
      try {
        input = this.openInput(path);
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        await this.printError(error.report(this.name));
        status = 1;
        continue;
      }
      await visit(input, path);
    }
    return status;
  }

  /** Counts data that the command keeps against `memorySize`, until it ends. A negative size gives some back. */
  hold(size: number): void {
    this.held += size;
    this.budget.hold(size);
  }

  /** As `hold`, for real bytes outside the JavaScript heap: WebAssembly memory, or the data of a worker. */
  holdBytes(bytes: number): void {
    this.heldBytes += bytes;
    this.budget.holdBytes(bytes);
  }

  /** Call it when the command has ended. */
  end(): void {
    this.isOver = true;
    this.release();
  }

  /** Gives back all the memory that it holds. */
  release(): void {
    if (this.held !== 0) this.hold(-this.held);
    if (this.heldBytes !== 0) this.holdBytes(-this.heldBytes);
  }
}

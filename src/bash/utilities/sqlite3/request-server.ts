import type { Context } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import { Collector, type Input, type Output, textInput } from "../../io/streams.js";
import { ShellError } from "../../runtime/errors.js";
import type { Maybe } from "../../runtime/maybe.js";
import { charBoundary } from "../../text/text.js";
import {
  blockSize,
  maxReplyLength,
  outcomes,
  type Requests,
  replyHeaderBytes,
  type SqliteRequest,
  stdinHandle,
} from "./protocol.js";
import { Snapshot, versionOf } from "./snapshot.js";
import { lockForWriting } from "./write-locks.js";

type Answers = { [Name in keyof Requests]: (...args: Parameters<Requests[Name]>) => Maybe<ReturnType<Requests[Name]>> };

/** Answers the requests of one command's worker. */
export class RequestServer implements Answers {
  readonly reply = new SharedArrayBuffer(replyHeaderBytes + 2 * maxReplyLength);
  private readonly io: Context;
  private readonly inputs = new Map<string, Input>();
  private readonly locks = new Map<string, () => void>();
  private readonly snapshots = new Map<string, Snapshot>();
  private output: Output | undefined;
  private staged = "";
  private handles = 0;

  constructor(io: Context) {
    this.io = io;
  }

  async answer([name, ...args]: SqliteRequest): Promise<void> {
    const put = (outcome: number, text = ""): void => {
      new Int32Array(this.reply, 0, 2).set([outcome, Buffer.from(this.reply, replyHeaderBytes).write(text, "utf16le")]);
    };
    try {
      const text = await (this[name] as (...given: unknown[]) => Maybe<string | undefined>)(...args);
      put(text === undefined ? outcomes.nothing : outcomes.text, text);
    } catch (error) {
      if (!(error instanceof ShellError)) throw error;
      put(outcomes.failure, error.message);
    }
  }

  async warnOfUnsavedChanges(): Promise<void> {
    for (const path of this.locks.keys()) {
      await this.io.warn(`stopped before saving ${path}: it is intact, without the changes since the last output`);
    }
  }

  unlockAll(): void {
    for (const unlock of this.locks.values()) unlock();
    this.locks.clear();
  }

  print(text: string): Maybe<void> {
    return this.output ? this.output.write(text, this.io.budget) : this.io.print(text);
  }

  printError(text: string): Maybe<void> {
    return this.io.printError(text);
  }

  redirect(path: string | undefined): void {
    this.output = path === undefined ? undefined : this.io.openOutput(path);
  }

  open(path: string): string {
    return this.keep(this.io.openInput(path));
  }

  async capture(script: string): Promise<string> {
    const stdout = new Collector();
    const code = await this.io.process.spawn(["sh", "-c", script], { stdout });
    if (code !== 0) throw new ShellError(`the command "${script}" failed with exit code ${code}`);
    const { text } = stdout;
    this.io.hold(text.length);
    return this.keep(textInput(text));
  }

  async read(handle: string): Promise<string | undefined> {
    const input = handle === stdinHandle ? this.io.stdin : this.inputs.get(handle);
    const text = await input?.read(this.io.budget);
    if (!input || text === undefined) {
      this.inputs.delete(handle);
      return undefined;
    }
    const end = charBoundary(text, maxReplyLength);
    input.unread(text.slice(end));
    return text.slice(0, end);
  }

  async shell(script: string): Promise<string> {
    return String(await this.io.process.spawn(["sh", "-c", script]));
  }

  realPath(path: string): string {
    return this.io.fs.realPath(path, this.io.cwd);
  }

  attach(path: string, mayCreate: boolean): void {
    if (versionOf(this.io, path) === undefined) {
      if (!mayCreate) throw new FileError("ENOENT", path);
      this.io.openOutput(path, true);
    }
    this.snapshots.set(path, new Snapshot(this.io, path));
  }

  async load(path: string): Promise<string | undefined> {
    const snapshot = this.snapshotOf(path);
    if (snapshot.isCurrent) return undefined;
    await snapshot.load();
    return JSON.stringify(snapshot.blocks.map(({ size }) => size));
  }

  block(path: string, index: number): string {
    return this.snapshotOf(path).blocks[index]?.text ?? "";
  }

  setBlock(path: string, index: number, text: string, size: number): void {
    this.io.budget.checkSize(index * blockSize);
    this.snapshotOf(path).blocks[index] = { text, size };
  }

  async lock(path: string, waitMs: number): Promise<"stale" | "current"> {
    const unlock = await lockForWriting(this.io.fs, path, waitMs, this.io.budget);
    if (!unlock) throw new ShellError(`another sqlite3 has been writing to ${path} for ${waitMs} ms`);
    this.locks.set(path, unlock);
    return this.snapshotOf(path).isCurrent ? "current" : "stale";
  }

  async unlock(path: string, blockCount?: number): Promise<void> {
    if (blockCount !== undefined) await this.snapshotOf(path).save(blockCount);
    this.locks.get(path)?.();
    this.locks.delete(path);
  }

  stage(text: string): void {
    this.io.budget.checkSize(this.staged.length + text.length);
    this.staged += text;
  }

  replace(path: string): Maybe<void> {
    const { io, staged } = this;
    this.staged = "";
    return path.startsWith("/dev/") ? io.openOutput(path).write(staged, io.budget) : io.writeFile(path, staged);
  }

  hold(size: number): void {
    this.io.holdBytes(size);
  }

  private snapshotOf(path: string): Snapshot {
    return this.snapshots.get(path) as Snapshot;
  }

  private keep(input: Input): string {
    const handle = String(this.handles++);
    this.inputs.set(handle, input);
    return handle;
  }
}

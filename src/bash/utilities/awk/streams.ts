import type { Context, SpawnOptions } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import { Pipe } from "../../io/pipe.js";
import { Collector, type Output } from "../../io/streams.js";
import { entryOverhead } from "../../runtime/limits.js";
import type { Maybe } from "../../runtime/maybe.js";
import { type Task, wait } from "../../runtime/task.js";
import { flatten } from "../../text/text.js";
import type { ReaderRuntime } from "./reader.js";
import { RecordReader } from "./reader.js";
import { fatal } from "./values.js";

const bufferSize = 16 * 1024;
const streamOverhead = 8 * entryOverhead;

/** Buffered output. */
class Sink {
  output: Output;
  private buffer = "";
  private readonly streams: Streams;

  constructor(output: Output, streams: Streams) {
    this.output = output;
    this.streams = streams;
  }

  write(text: string): Maybe<void> {
    if (this.buffer === "") this.streams.pending.add(this);
    this.buffer += text;
    if (this.buffer.length >= bufferSize) return this.flush();
  }

  flush(): Maybe<void> {
    const text = this.buffer;
    this.buffer = "";
    flatten(text);
    this.streams.pending.delete(this);
    if (text !== "") return this.output.write(text, this.streams.io.budget);
  }
}

/** Messages appear at once. */
class ErrorSink extends Sink {
  override write(text: string): Maybe<void> {
    return super.write(text) ?? this.flush();
  }
}

interface Stream<End> {
  end: End;
  /** For a command: ends the pipe and gives the exit code. */
  finish?: () => Promise<number>;
}

/** What the streams need of the runtime. */
interface StreamsRuntime extends ReaderRuntime {
  readonly io: Context;
  readonly backupSuffix: string;
  environment(): Map<string, string> | undefined;
}

/** The files and commands that a program has open. */
export class Streams {
  readonly io: Context;
  readonly stdout: Sink;
  /** The sinks that hold unwritten text. */
  readonly pending = new Set<Sink>();
  /** With `-i inplace`, what is printed for a file replaces it. */
  inPlace = false;
  private readonly outputs = new Map<string, Stream<Sink>>();
  private readonly inputs = new Map<string, Stream<RecordReader>>();
  private readonly runtime: StreamsRuntime;
  private stdin: RecordReader | undefined;
  private edited: { path: string; content: Collector; stdout: Output } | undefined;
  private commandsWrittenTo = 0;

  constructor(runtime: StreamsRuntime) {
    this.runtime = runtime;
    this.io = runtime.io;
    this.stdout = new Sink({ write: (text, budget) => this.io.stdout.write(text, budget) }, this);
  }

  /** The sink of `print > name`, `>>` or `|`, if it is open. */
  openSink(name: string): Sink | undefined {
    return this.outputs.get(name)?.end;
  }

  *newSink(name: string, operator: string): Task<Sink> {
    if (name === "") throw fatal(`the name after ${operator} is empty`);
    if (operator === "|") {
      yield* this.flushAll();
      return this.keep(this.outputs, name, this.commandSink(name));
    }
    if (name === "-" || (name === "/dev/stdout" && !this.inPlace)) return this.stdout;
    try {
      const output = this.io.openOutput(name, operator === ">>");
      return this.keep(this.outputs, name, { end: new (name === "/dev/stderr" ? ErrorSink : Sink)(output, this) });
    } catch (error) {
      throw error instanceof FileError ? fatal(`cannot write to ${error.message}`) : error;
    }
  }

  /** The next record of `getline < name` or `name | getline`; null if the file cannot be opened. */
  *readRecord(name: string, operator: string): Task<string | undefined | null> {
    let reader = this.inputs.get(name)?.end;
    if (!reader) {
      yield* operator === "|" ? this.flushAll() : this.flushPending();
      const { end, finish } =
        operator === "|" ? this.commandReader(name) : { end: this.openFile(name), finish: undefined };
      if (end instanceof FileError) return null;
      reader = this.keep(this.inputs, name, { end, finish });
    }
    return reader.buffered() ?? (yield* reader.next());
  }

  /** A failure also sets ERRNO. */
  openFile(path: string): RecordReader | FileError {
    try {
      if (path !== "-" && path !== "/dev/stdin") return new RecordReader(this.io.openInput(path), this.runtime);
      this.stdin ??= new RecordReader(this.io.stdin, this.runtime);
      return this.stdin;
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.runtime.variables.ERRNO = error.reason;
      return error;
    }
  }

  *close(name: string): Task<number> {
    yield* wait(this.stdout.flush());
    const written = yield* this.closeIn(this.outputs, name);
    return written ?? (yield* this.closeIn(this.inputs, name)) ?? -1;
  }

  *system(command: string): Task<number> {
    yield* this.flushAll();
    return yield* wait(this.spawn(command, {}));
  }

  *flushAll(): Task {
    for (const sink of this.pending) yield* wait(sink.flush());
  }

  /** Before a wait. While a command is being written to, stdout is held back as in gawk, where it comes out last. */
  *flushPending(): Task {
    for (const sink of this.pending)
      if (sink !== this.stdout || this.commandsWrittenTo === 0) yield* wait(sink.flush());
  }

  *closeAll(): Task {
    for (const name of [...this.outputs.keys()].reverse()) yield* this.closeIn(this.outputs, name);
    for (const name of this.inputs.keys()) yield* this.closeIn(this.inputs, name);
    yield* this.flushAll();
  }

  /** After a stop, when nothing can be waited for: lets the commands end. */
  abandon(): void {
    for (const { finish } of [...this.outputs.values(), ...this.inputs.values()]) void finish?.();
  }

  *beginEditing(path: string): Task {
    if (!this.inPlace || path === "-") return;
    yield* wait(this.stdout.flush());
    this.edited = { path, content: new Collector(), stdout: this.stdout.output };
    this.stdout.output = this.edited.content;
  }

  *endEditing(): Task {
    if (!this.edited) return;
    const { path, content, stdout } = this.edited;
    const { io } = this;
    yield* wait(this.stdout.flush());
    const backup = this.runtime.backupSuffix;
    if (backup) yield* wait(io.writeFile(path + backup, yield* wait(io.readAll(path))));
    yield* wait(io.writeFile(path, content.text));
    this.stdout.output = stdout;
    this.edited = undefined;
  }

  private keep<End>(table: Map<string, Stream<End>>, name: string, stream: Stream<End>): End {
    table.set(name, stream);
    this.io.hold(streamOverhead + name.length);
    return stream.end;
  }

  private *closeIn<End>(table: Map<string, Stream<End>>, name: string): Task<number | undefined> {
    const stream = table.get(name);
    if (!stream) return undefined;
    if (stream.end instanceof Sink) yield* wait(stream.end.flush());
    table.delete(name);
    this.io.hold(-streamOverhead - name.length);
    return yield* wait(stream.finish?.() ?? 0);
  }

  private commandSink(command: string): Stream<Sink> {
    const pipe = new Pipe();
    // What the command leaves unread is dropped, so that `print | "head -1"` does not end the program.
    const drain = async (): Promise<void> => {
      while ((await pipe.read(this.io.budget)) !== undefined);
    };
    const exit = withDeferredFailure(this.spawn(command, { stdin: pipe }).finally(drain));
    this.commandsWrittenTo++;
    const finish = (): Promise<number> => {
      this.commandsWrittenTo--;
      pipe.closeWriter();
      return exit;
    };
    return { end: new Sink(pipe, this), finish };
  }

  private commandReader(command: string): Stream<RecordReader> {
    const pipe = new Pipe();
    const exit = withDeferredFailure(this.spawn(command, { stdout: pipe }).finally(() => pipe.closeWriter()));
    const finish = (): Promise<number> => {
      pipe.closeReader();
      return exit;
    };
    this.io.watchInput(pipe);
    return { end: new RecordReader(pipe, this.runtime), finish };
  }

  private spawn(command: string, options: SpawnOptions): Promise<number> {
    return this.io.process.spawn(["sh", "-c", command], { ...options, env: this.runtime.environment() });
  }
}

/** A failure is seen when the stream is closed, not as an unhandled rejection before that. */
function withDeferredFailure(exit: Promise<number>): Promise<number> {
  exit.catch(() => {});
  return exit;
}

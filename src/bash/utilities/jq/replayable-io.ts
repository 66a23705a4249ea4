import type { Context } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import { lengthOf } from "../../fs/nodes.js";
import { openForReading } from "../../fs/open.js";
import type { Input, Output } from "../../io/streams.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { fromBytes } from "../../text/text.js";
import { directoryMode, errno, fileMode } from "./host.js";
import { chunkLength, JqInput } from "./input.js";

type Stream = "stdout" | "stderr";

/** Each stream that is left out is the command's own. */
export interface JqOptions {
  stdin?: Input;
  stdout?: Output;
  stderr?: Output;
  /** Given the start of an input that is not JSON, gives a line to print after jq's error. */
  hint?: (start: string) => Maybe<string | undefined>;
}

/** How jq words it for its main input, and for `input` and `--slurpfile`. */
const parseError = /^jq: (parse error|Bad JSON|error \(at .* at line \d+, column \d+$)/m;

/** The files and streams of one jq command. It remembers its answers, so a run that starts again sees the same. */
export class ReplayableIo {
  /** What `now` has given. */
  readonly times: number[] = [];
  private readonly io: Context;
  private readonly modes = new Map<string, number>();
  /** By descriptor: the input, or minus the errno that opening it gave. */
  private readonly sources: (JqInput | number)[] = [];
  /** The bytes that earlier runs have printed, and this run has made. */
  private readonly printed = { stdout: 0, stderr: 0 };
  private made = { stdout: 0, stderr: 0 };

  private readonly options: JqOptions;
  private lastRead: JqInput | undefined;
  private lastErrors = "";

  constructor(io: Context, options: JqOptions) {
    this.io = io;
    this.options = options;
  }

  startRun(): void {
    this.made = { stdout: 0, stderr: 0 };
  }

  stat(path: string): number {
    if (!this.modes.has(path)) {
      const node = this.io.fs.find(path, this.io.cwd);
      this.modes.set(path, node ? (node.type === "directory" ? directoryMode : fileMode) : -errno.ENOENT);
    }
    return this.modes.get(path) as number;
  }

  open(descriptor: number, path: string): number {
    this.sources[descriptor] ??= this.openSource(path);
    const source = this.sources[descriptor];
    return typeof source === "number" ? source : 0;
  }

  source(descriptor: number): JqInput {
    this.sources[descriptor] ??= new JqInput(this.options.stdin ?? this.io.stdin);
    this.lastRead = this.sources[descriptor] as JqInput;
    return this.lastRead;
  }

  /** Prints the part of a run's next bytes that no earlier run has printed. */
  print(stdout: Uint8Array, stderr: Uint8Array): Maybe<void> {
    const { io } = this;
    const output = this.fresh("stdout", stdout);
    const errors = this.fresh("stderr", stderr);
    if (errors) this.lastErrors = errors;
    // Errors go first, as they do from a native jq, which buffers only its stdout.
    return after(errors ? this.printError(errors) : undefined, () =>
      after(output ? (this.options.stdout ?? io.stdout).write(output, io.budget) : undefined, () => io.budget.tick()),
    );
  }

  async explainParseError(): Promise<void> {
    if (!this.lastRead || !parseError.test(this.lastErrors)) return;
    const hint = await this.options.hint?.(this.lastRead.start);
    if (hint) await this.printError(`${hint}\n`);
  }

  private printError(text: string): Maybe<void> {
    return this.options.stderr ? this.options.stderr.write(text, this.io.budget) : this.io.printError(text);
  }

  private fresh(stream: Stream, bytes: Uint8Array): string {
    const repeated = Math.max(0, this.printed[stream] - this.made[stream]);
    this.made[stream] += bytes.length;
    if (repeated >= bytes.length) return "";
    this.printed[stream] = this.made[stream];
    return fromBytes(bytes.subarray(repeated));
  }

  private openSource(path: string): JqInput | number {
    try {
      const { input, file } = openForReading(this.io, path);
      return new JqInput(input, file && lengthOf(file) <= chunkLength ? file.content : undefined);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return -(errno[error.code as keyof typeof errno] ?? errno.EINVAL);
    }
  }
}

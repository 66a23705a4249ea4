import type { Context } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import type { Budget } from "../../runtime/budget.js";
import { type Task, wait } from "../../runtime/task.js";
import type { RecordReader } from "./reader.js";
import type { Streams } from "./streams.js";
import type { AwkArray, AwkValue } from "./values.js";
import { fatal, toNumber } from "./values.js";
import type { SpecialVariables } from "./variables.js";

export const assignmentForm = /^([A-Za-z_]\w*)=(.*)$/s;

/** What the main input needs of the runtime. */
interface InputRuntime {
  readonly io: Context;
  readonly budget: Budget;
  readonly variables: SpecialVariables;
  readonly streams: Streams;
  readonly program: Record<"BEGINFILE" | "ENDFILE", () => Task>;
  text(value: AwkValue): string;
  builtinArray(name: "ARGV"): AwkArray;
  assignArgument(argument: string): void;
}

/** The records of the files in ARGV, one after another. */
export class MainInput {
  private reader: RecordReader | undefined;
  private skipping = false;
  private nextArgument = 1;
  private sawFile = false;
  private readonly runtime: InputRuntime;

  constructor(runtime: InputRuntime) {
    this.runtime = runtime;
  }

  /** The next record, if it takes no waiting. */
  buffered(): string | undefined {
    const text = this.skipping ? undefined : this.reader?.buffered();
    if (text !== undefined) this.countRecord();
    return text;
  }

  *next(): Task<string | undefined> {
    while (this.reader || (yield* this.openNext())) {
      const text = this.skipping ? undefined : yield* (this.reader as RecordReader).next();
      if (text !== undefined) {
        this.countRecord();
        return text;
      }
      this.reader = undefined;
      yield* this.runtime.program.ENDFILE();
      yield* this.runtime.streams.endEditing();
    }
    return undefined;
  }

  skipFile(): void {
    this.skipping = true;
  }

  /** After `exit`, a getline in END finds nothing. */
  end(): void {
    this.reader = undefined;
    this.sawFile = true;
    this.nextArgument = Number.POSITIVE_INFINITY;
  }

  private countRecord(): void {
    const { variables } = this.runtime;
    variables.NR = toNumber(variables.NR) + 1;
    variables.FNR = toNumber(variables.FNR) + 1;
  }

  private *openNext(): Task<boolean> {
    const { runtime } = this;
    while (this.nextArgument < toNumber(runtime.variables.ARGC)) {
      yield* wait(runtime.budget.tick());
      const index = this.nextArgument++;
      const argument = runtime.text(runtime.builtinArray("ARGV").find(index)?.value);
      if (assignmentForm.test(argument)) runtime.assignArgument(argument);
      else if (argument !== "") {
        runtime.variables.ARGIND = index;
        if (yield* this.open(argument)) return true;
      }
    }
    return !this.sawFile && (yield* this.open("-"));
  }

  private *open(path: string): Task<boolean> {
    const { runtime } = this;
    this.sawFile = true;
    this.skipping = false;
    Object.assign(runtime.variables, { FILENAME: path, FNR: 0, ERRNO: "" });
    const opened = runtime.streams.openFile(path);
    yield* runtime.program.BEGINFILE();
    if (!(opened instanceof FileError)) {
      this.reader = opened;
      yield* runtime.streams.beginEditing(path);
      return true;
    }
    if (this.skipping) return false;
    if (opened.code !== "EISDIR") throw fatal(`cannot open ${opened.message}`);
    yield* wait(runtime.io.warn(`warning: ${opened.message}: skipped`));
    return false;
  }
}

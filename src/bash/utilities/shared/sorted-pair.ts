import type { Context } from "../../command/context.js";
import { ShellError } from "../../runtime/errors.js";
import type { Maybe } from "../../runtime/maybe.js";
import { ByteWriter } from "./byte-writer.js";
import { terminatorOf, zeroTerminated } from "./flag-values.js";
import { LineReader } from "./line-reader.js";
import { refuseExtraOperands } from "./operands.js";

// What comm and join share: two sorted inputs, read in step and checked for order.

export const pairOptions = {
  checkOrder: { help: "fail at the first line out of order" },
  nocheckOrder: { help: "do not check the order" },
  zeroTerminated,
} as const;

type PairOptions = { [Key in keyof typeof pairOptions]?: true };

export class SortedPair {
  readonly writer: ByteWriter;
  readonly terminator: string;
  /** By default, disorder counts only once a line has found no partner: inputs that pair off fully are fine. */
  sawUnpaired = false;
  private readonly readers: LineReader[];
  private readonly errors: (string | undefined)[] = [];
  private readonly io: Context;
  private readonly options: PairOptions;

  constructor(io: Context, operands: string[], options: PairOptions) {
    refuseExtraOperands(operands, io, 2);
    if (operands.length < 2) throw new ShellError("missing operand", { hint: `Try: ${io.name} <(sort a) <(sort b)` });
    if (operands.every((path) => path === "-")) throw new ShellError("both files cannot be standard input");
    this.io = io;
    this.options = options;
    this.writer = new ByteWriter(io);
    this.terminator = terminatorOf(options);
    this.readers = operands.map((path) => new LineReader(io, io.openInput(path), this.terminator, this.writer));
  }

  next(side: number): Maybe<string | undefined> {
    return this.readers[side]?.next();
  }

  /** Call it when a line is less than the one before. It gives a promise only to fail. */
  noteDisorder(side: number, describe: (lineNumber: number) => string): Maybe<void> {
    if (this.options.nocheckOrder || !(this.options.checkOrder || this.sawUnpaired)) return;
    this.errors[side] ??= describe(this.readers[side]?.lineNumber ?? 0);
    if (this.options.checkOrder) return this.finish();
  }

  /** Flushes the output, then fails if there was disorder. */
  async finish(): Promise<void> {
    await this.writer.flush();
    if (this.errors.length === 0) return;
    for (const error of this.errors) if (error) await this.io.warn(error);
    throw new ShellError("input is not in sorted order", {
      hint: "The output may be wrong. Sort both inputs first, as text (not -n), on the part that is compared.",
    });
  }
}

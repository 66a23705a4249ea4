import type { Budget } from "../../runtime/budget.js";
import { byteLength } from "../../text/text.js";

/** As in GNU, so that long inputs split at the same places. */
const commandLineSize = 128 * 1024;

export interface Grouping {
  maxArgs?: number;
  maxLines?: number;
  maxSize?: number;
  /** Each argument makes a command line of its own, in place of this text. */
  placeholder?: string;
}

const sizeOf = (arg: string): number => byteLength(arg) + 1;

/** Gathers arguments into command lines, for xargs and `find -exec`. */
export class Batcher {
  private readonly command: readonly string[];
  private readonly grouping: Grouping;
  private readonly budget: Budget;
  private readonly room: number;
  private args: string[] = [];
  private size = 0;
  private lines = 0;

  constructor(command: readonly string[], grouping: Grouping, budget: Budget) {
    this.command = command;
    this.grouping = grouping;
    this.budget = budget;
    this.room = command.reduce((room, arg) => room - sizeOf(arg), grouping.maxSize ?? commandLineSize);
  }

  get isEmpty(): boolean {
    return this.args.length === 0;
  }

  /** Gives the command lines that are now complete. */
  add(arg: string, endsLine = true): string[][] {
    const { maxArgs, maxLines, placeholder } = this.grouping;
    if (placeholder !== undefined) return [this.substitute(placeholder, arg)];
    const size = sizeOf(arg);
    const complete = !this.isEmpty && this.size + size > this.room ? [this.take()] : [];
    this.args.push(arg);
    this.size += size;
    if (endsLine) this.lines++;
    if (this.args.length === maxArgs || this.lines === maxLines) complete.push(this.take());
    return complete;
  }

  /** The command line so far. */
  take(): string[] {
    const argv = this.command.concat(this.args);
    this.args = [];
    this.size = 0;
    this.lines = 0;
    return argv;
  }

  private substitute(placeholder: string, arg: string): string[] {
    const words = this.command.map((word) => word.split(placeholder));
    this.budget.checkSize(words.reduce((size, parts) => size + (parts.length - 1) * arg.length, 0));
    return words.map((parts) => parts.join(arg));
  }
}

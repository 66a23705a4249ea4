import type { Budget } from "../runtime/budget.js";
import type { Maybe } from "../runtime/maybe.js";
import { joinRawBytes } from "../text/text.js";
import type { TaintedStream, Taints } from "./taint.js";

export interface Input extends TaintedStream {
  /** The next piece, of any size but never empty, or `undefined` at the end. */
  read(budget: Budget): Maybe<string | undefined>;
  /** Gives back what was read but not used, for the next reader. */
  unread(text: string): void;
}

export interface Output extends TaintedStream {
  /** Set if what is written appears in the answer. */
  readonly isShown?: boolean;
  /** A write has failed because the reader is gone. */
  readonly broken?: boolean;
  /** Set where the text goes straight to the model, so that a listing can page itself to fit the cap. */
  readonly capped?: boolean;
  /** Offers a shorter form of a text that is about to be written, in case the call's output passes the cap. */
  offerShorter?(text: string, shorten: (maxChars: number) => string): void;
  /** Says that a text about to be written only confirms a change, so that it can give way if the output passes the cap. */
  markEcho?(command: string, text: string): void;
  /** Gives a promise, to be awaited, when the writer must wait for the reader. */
  write(text: string, budget: Budget): Maybe<void>;
}

/** An input that asks `produce` for more when it runs out. */
export class PulledInput implements Input {
  origin: TaintedStream["origin"];
  taints: Taints | undefined;
  reader: TaintedStream["reader"];
  /** A stack of what `unread` gave back. Joining the pieces would copy a large file on every read. */
  private readonly pending: string[] = [];
  private readonly produce: ((budget: Budget) => Maybe<string | undefined>) | undefined;

  constructor(pending: string, produce?: (budget: Budget) => Maybe<string | undefined>) {
    this.unread(pending);
    this.produce = produce;
  }

  read(budget: Budget): Maybe<string | undefined> {
    return this.pending.pop() ?? this.produce?.(budget);
  }

  unread(text: string): void {
    if (text !== "") this.pending.push(text);
  }
}

export const textInput = (text: string): Input => new PulledInput(text);

export const discard: Output = { isEnd: true, write() {} };

/** Gathers what is written, up to `valueSize`. */
export class Collector implements Output {
  taints: Taints | undefined;
  lastWritten = "";
  private gathered = "";

  write(text: string, budget: Budget): void {
    budget.checkSize(this.gathered.length + text.length);
    this.gathered += text;
    this.lastWritten = text;
  }

  get text(): string {
    return joinRawBytes(this.gathered);
  }
}

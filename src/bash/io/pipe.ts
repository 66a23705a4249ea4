import type { Budget } from "../runtime/budget.js";
import { Stop } from "../runtime/errors.js";
import type { Maybe } from "../runtime/maybe.js";
import type { Input, Output } from "./streams.js";
import type { TaintedStream, Taints } from "./taint.js";

const capacity = 64 * 1024;
export const brokenPipe: Stop = new Stop("broken-pipe");

/** A bounded pipe: a writer waits while it is full, and is stopped once the reader has gone. */
export class Pipe implements Input, Output {
  broken = false;
  taints: Taints | undefined;
  reader: TaintedStream["reader"];
  lastWritten = "";
  private buffer = "";
  /** A stack of what `unread` gave back. Joining it to the buffer would copy a large write on every read. */
  private givenBack: string[] = [];
  private writerClosed = false;
  private readerClosed = false;
  private waiting: (() => void)[] = [];

  write(text: string, budget: Budget): Maybe<void> {
    if (text === "") return;
    this.broken = this.readerClosed;
    if (this.broken) throw brokenPipe;
    if (this.buffer.length >= capacity) return this.changed(budget).then(() => this.write(text, budget));
    if (text.length > capacity) budget.passValue(text.length);
    this.buffer += text;
    this.lastWritten = text;
    this.wake();
  }

  read(budget: Budget): Maybe<string | undefined> {
    if (this.givenBack.length > 0) return this.givenBack.pop();
    const text = this.buffer;
    if (text === "") return this.writerClosed ? undefined : this.changed(budget).then(() => this.read(budget));
    this.buffer = "";
    this.wake();
    return text;
  }

  unread(text: string): void {
    if (text !== "") this.givenBack.push(text);
  }

  closeWriter(): void {
    this.writerClosed = true;
    this.wake();
  }

  closeReader(): void {
    this.readerClosed = true;
    this.buffer = "";
    this.givenBack = [];
    this.closeWriter();
  }

  private changed(budget: Budget): Promise<void> {
    return budget.race(new Promise((resume) => this.waiting.push(resume)));
  }

  private wake(): void {
    if (this.waiting.length === 0) return;
    for (const resume of this.waiting) resume();
    this.waiting = [];
  }
}

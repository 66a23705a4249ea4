import { UsageError } from "../runtime/errors.js";
import { nextChar, preview } from "../text/text.js";

const maxEffort = 50_000;

/** A position in the source of a pattern or a program. */
export class Scanner {
  readonly source: string;
  at = 0;
  /** The parsing work so far. It carries over where several sources make up one pattern. */
  effort = 0;

  constructor(source: string) {
    this.source = source;
  }

  get done(): boolean {
    return this.at >= this.source.length;
  }

  sees(text: string): boolean {
    return this.source.startsWith(text, this.at);
  }

  take(text: string): boolean {
    if (!this.sees(text)) return false;
    this.at += text.length;
    return true;
  }

  /** The pattern must be sticky. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.source);
    if (found) this.at += found[0].length;
    return found ?? undefined;
  }

  /** The next character, or "" at the end. */
  next(): string {
    const start = this.at;
    this.at = nextChar(this.source, start);
    return this.source.slice(start, this.at);
  }

  /** Counts work that the length of the source does not show, since parsing is never paused. */
  charge(effort: number): void {
    this.effort += effort;
    if (this.effort > maxEffort) this.fail("too many ranges and classes");
  }

  fail(fault: string, hint?: string): never {
    throw new UsageError(`${fault} in ${preview(this.source)}`, { hint });
  }
}

export const pointOf = (char: string): number => char.codePointAt(0) as number;

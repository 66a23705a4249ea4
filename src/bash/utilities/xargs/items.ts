import type { Context } from "../../command/context.js";
import type { Input } from "../../io/streams.js";
import { ShellError } from "../../runtime/errors.js";

export interface XargsItem {
  text: string;
  /** Whether it is the last of its line, for `-L`. */
  endsLine: boolean;
}

export interface Splitting {
  /** With one, quotes and backslashes are ordinary characters. */
  delimiter: string | undefined;
  /** As for `-I`: blanks inside a line do not end an item. */
  wholeLines: boolean;
}

/** The items of the input, in batches as they arrive. */
export async function* readItems(
  io: Context,
  input: Input,
  { delimiter, wholeLines }: Splitting,
): AsyncGenerator<XargsItem[]> {
  if (delimiter !== undefined) {
    for await (const lines of io.lines(input, delimiter)) yield lines.map((text) => ({ text, endsLine: true }));
    return;
  }
  const scanner = new WordScanner(wholeLines);
  for await (const chunk of io.chunks(input)) {
    yield scanner.scan(chunk);
    io.budget.checkSize(scanner.pendingSize);
    if (scanner.isBroken) break;
  }
  yield scanner.finish();
}

/** Splits at blanks and newlines, minding quotes and backslashes, across chunks. */
class WordScanner {
  /** A quote was still open at the end of a line. */
  isBroken = false;
  private readonly wholeLines: boolean;
  private word: string | undefined;
  private quote: string | undefined;
  private isEscaped = false;

  constructor(wholeLines: boolean) {
    this.wholeLines = wholeLines;
  }

  get pendingSize(): number {
    return this.word?.length ?? 0;
  }

  scan(chunk: string): XargsItem[] {
    const items: XargsItem[] = [];
    for (const piece of chunk.match(/[^ \t\n\r\f\v'"\\]+|./gs) ?? []) {
      if (this.quote && piece === "\n") {
        this.isBroken = true;
        break;
      }
      if (!this.endsWord(piece) || this.word === undefined) continue;
      items.push({ text: this.word, endsLine: piece === "\n" });
      this.word = undefined;
    }
    return items;
  }

  finish(): XargsItem[] {
    if (!this.quote) return this.word ? [{ text: this.word, endsLine: true }] : [];
    throw new ShellError(`unmatched ${this.quote === "'" ? "single" : "double"} quote`, {
      hint: "Only the items before it were used. Add -d '\\n' to take each line as it is.",
    });
  }

  /** Takes a run of ordinary characters, or one special one. */
  private endsWord(piece: string): boolean {
    let text = piece;
    if (this.isEscaped) this.isEscaped = false;
    else if (this.quote ? piece === this.quote : piece === "'" || piece === '"') {
      this.quote = this.quote ? undefined : piece;
      text = "";
    } else if (!this.quote) {
      if (piece === "\n" || (this.word === undefined && " \t\r\f\v".includes(piece))) return true;
      if (!this.wholeLines && (piece === " " || piece === "\t")) return true;
      this.isEscaped = piece === "\\";
      if (this.isEscaped) text = "";
    }
    this.word = (this.word ?? "") + text;
    return false;
  }
}

import { readChunk } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import type { Budget } from "../../runtime/budget.js";
import { enforce } from "../../runtime/limits.js";
import { after, each, type Maybe, repeat } from "../../runtime/maybe.js";
import { charLength, joinRawBytes, nextChar, pieceSize, sliceChars } from "../../text/text.js";
import type { Separators } from "../expansion/ifs.js";
import { FieldSink } from "../expansion/sinks.js";
import type { ShellProcess } from "../shell.js";

export interface LineRequest {
  /** `undefined` for `-N`, which stops at no character. */
  delimiter: string | undefined;
  maxChars: number;
  raw: boolean;
}

/** One line as it is being read. */
export class Line {
  text = "";
  /** Whether it ended at its delimiter or length, and not at the end of the input. */
  complete = false;
  /** The indexes of characters that followed a backslash, and so are not field separators. */
  escaped: Set<number> | undefined;
  private chars = 0;
  private afterBackslash = false;

  /** Takes what it needs of a chunk, and gives back the rest. */
  take(chunk: string, { delimiter, maxChars, raw }: LineRequest): string {
    let at = 0;
    while (at < chunk.length && !this.complete) {
      if (this.afterBackslash) {
        const char = sliceChars(chunk.slice(at), 0, 1);
        this.afterBackslash = false;
        at += char.length;
        if (char === "\n") continue;
        this.escaped ??= new Set();
        this.escaped.add(this.text.length);
        this.append(char, maxChars);
        continue;
      }
      const end = delimiter === undefined ? -1 : chunk.indexOf(delimiter, at);
      const stretch = chunk.slice(at, end < 0 ? undefined : end);
      const backslash = raw ? -1 : stretch.indexOf("\\");
      at += this.append(backslash < 0 ? stretch : stretch.slice(0, backslash), maxChars);
      if (this.complete || at === chunk.length) break;
      if (backslash < 0) this.complete = true;
      else this.afterBackslash = true;
      at += backslash < 0 ? (delimiter as string).length : 1;
    }
    return chunk.slice(at);
  }

  private append(text: string, maxChars: number): number {
    const taken = maxChars === Number.POSITIVE_INFINITY ? text : sliceChars(text, 0, maxChars - this.chars);
    if (maxChars !== Number.POSITIVE_INFINITY) this.chars += charLength(taken);
    this.complete = this.chars >= maxChars;
    this.text += taken.includes("\0") ? taken.replaceAll("\0", "") : taken;
    return taken.length;
  }
}

export function readLine(input: Input, line: Line, request: LineRequest, budget: Budget): Maybe<void> {
  const consume = (chunk: string | undefined): Maybe<boolean> => {
    if (chunk === undefined) return false;
    input.unread(line.take(chunk, request));
    budget.checkSize(line.text.length);
    enforce(budget.limits, "words", line.escaped?.size ?? 0);
    return !line.complete;
  };
  return repeat(() => after(readChunk(input, budget), consume));
}

/** Splits into at most `count` fields; the last takes the rest of the line. */
export function splitLine({ text, escaped }: Line, separators: Separators, count: number): string[] {
  const isSpace = (at: number): boolean => separators.isSpace(text, at) && !escaped?.has(at);
  const isPieceOfSpace = (at: number): boolean =>
    at >= 0 && at + pieceSize <= text.length && !escaped && separators.isAllSpace(text.slice(at, at + pieceSize));
  const skipSpace = (from: number): number => {
    let at = from;
    while (isPieceOfSpace(at)) at += pieceSize;
    while (isSpace(at)) at++;
    return at;
  };
  const fieldEnd = (from: number): number => {
    let at = separators.next(text, from);
    while (escaped?.has(at)) at = separators.next(text, at + 1);
    return at < 0 ? text.length : at;
  };
  const nextStart = (end: number): number => {
    const at = skipSpace(end);
    return at < text.length && fieldEnd(at) === at ? skipSpace(nextChar(text, at)) : at;
  };
  const fields: string[] = [];
  for (let start = skipSpace(0); start < text.length && fields.length < count; ) {
    let end = fieldEnd(start);
    const next = nextStart(end);
    if (fields.length === count - 1 && next < text.length) {
      end = text.length;
      while (isPieceOfSpace(end - pieceSize)) end -= pieceSize;
      while (isSpace(end - 1)) end--;
    }
    fields.push(joinRawBytes(text.slice(start, end)));
    start = next;
  }
  return fields;
}

/** With no last field to take the rest, `read -a` splits as an unquoted expansion does. */
export function allFields(sh: ShellProcess, { text, escaped = new Set() }: Line): Maybe<string[]> {
  const sink = new FieldSink(sh, false);
  let start = 0;
  const emitted = each([...escaped, text.length], (at) =>
    after(sink.unquoted(text.slice(start, at)), () => {
      if (at < text.length) sink.quoted(text.charAt(at));
      start = at + 1;
    }),
  );
  return after(emitted, () => after(sink.endWord(), () => sink.fields));
}

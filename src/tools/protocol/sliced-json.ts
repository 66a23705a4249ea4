import { setImmediate as nextTurn } from "node:timers/promises";
import { endOfString, type JsonObject, setOwn } from "../../bash/text/json.js";
import { exactJsonOf } from "./exact-numbers.js";

/** This much JSON is parsed in a few milliseconds. */
export const pieceLength = 256 * 1024;
/** Each level of a long value is scanned once more, so their number must be bounded. */
const deepest = 200;
const blank = /[ \t\r\n]*/y;
const scalar = /[^\s,\]}]*/y;

/** A value as compact JSON, with its long integers exact. */
interface Kept {
  json: string;
  hasLongIntegers: boolean;
}

export interface Parsed {
  value: unknown;
  /** For each object near the top that has the key that was named, that key's value. */
  kept?: Map<object, Kept>;
}

/** `JSON.parse` a piece at a time, for text so long that one go would stall the host. Throws as that does. */
export async function parseInSlices(text: string, keptKey: string): Promise<Parsed> {
  const parser = new SlicedParser(text, JSON.stringify(keptKey));
  const value = await parser.value(0);
  if (parser.peek() !== undefined) throw new SyntaxError("text after the JSON");
  return { value, kept: parser.kept };
}

class SlicedParser {
  readonly kept = new Map<object, Kept>();
  private readonly text: string;
  private readonly keptKey: string;
  private at = 0;
  /** Set while the kept value is being read. */
  private keeping: Kept | undefined;

  constructor(text: string, keptKey: string) {
    this.text = text;
    this.keptKey = keptKey;
  }

  peek(): string | undefined {
    this.at = this.skip(blank, this.at);
    return this.text[this.at];
  }

  async value(depth: number): Promise<unknown> {
    if (depth > deepest) throw new SyntaxError("the JSON is nested too deeply");
    const first = this.peek();
    if (first === '"') return this.string();
    if (first === "[" || first === "{") return this.container(first, depth);
    const start = this.at;
    this.at = this.skip(scalar, start);
    return this.piece("", start, "");
  }

  private async container(open: "[" | "{", depth: number): Promise<unknown> {
    const close = open === "[" ? "]" : "}";
    const items: unknown[] = [];
    const fields: JsonObject = {};
    this.take(open);
    for (let isFirst = true; this.peek() !== close; isFirst = false) {
      if (!isFirst) this.take(",");
      const start = this.at;
      // The kept key is in the message, its result, or the result of a task.
      const mayHoldKept = open === "{" && depth <= 2 && !this.keeping;
      if (!mayHoldKept) this.at = this.endOfRun(start);
      if (this.at > start) {
        if (this.text.slice(start, this.at).trim() === "") throw new SyntaxError("a value is missing");
        const run = this.piece(open, start, close);
        if (Array.isArray(run)) for (const item of run) items.push(item);
        else for (const [key, item] of Object.entries(run as JsonObject)) setOwn(fields, key, item);
      } else if (open === "[") items.push(await this.value(depth + 1));
      else await this.field(fields, depth, mayHoldKept);
      if (this.at - start > 1000) await nextTurn();
    }
    this.take(close);
    return open === "[" ? items : fields;
  }

  private async field(fields: JsonObject, depth: number, mayBeKept: boolean): Promise<void> {
    if (this.peek() !== '"') throw new SyntaxError("a key is missing");
    const isKept = mayBeKept && this.text.startsWith(this.keptKey, this.at);
    const key = await this.string();
    this.take(":");
    if (isKept) this.keeping = { json: "", hasLongIntegers: false };
    setOwn(fields, key, await this.value(depth + 1));
    if (!isKept) return;
    this.kept.set(fields, this.keeping as Kept);
    this.keeping = undefined;
  }

  private async string(): Promise<string> {
    const { text } = this;
    let value = "";
    this.take('"');
    for (;;) {
      const start = this.at;
      if (start >= text.length) throw new SyntaxError("a string does not end");
      const part = text.slice(start, start + pieceLength);
      const end = endOfString(part, -1);
      this.at = start + (end < part.length ? end : safeLength(part));
      if (this.at === start && end > 0) throw new SyntaxError("a string does not end");
      value += this.piece('"', start, '"');
      if (end < part.length) break;
      await nextTurn();
    }
    this.take('"');
    return value;
  }

  /** Where the members from `start` end that fit in one piece: at `start` if the first is too long. */
  private endOfRun(start: number): number {
    const part = this.text.slice(start, start + pieceLength);
    let end = 0;
    for (let at = 0, depth = 0; at < part.length; at++) {
      const char = part[at];
      if (char === '"') at = endOfString(part, at);
      else if (char === "[" || char === "{") depth++;
      else if (char === "]" || char === "}") {
        if (--depth < 0) return start + at;
      } else if (char === "," && depth === 0) end = at;
    }
    return start + end;
  }

  /** Parses the text from `start` to here, as if it stood between the two marks. */
  private piece(open: string, start: number, close: string): unknown {
    const json = open + this.text.slice(start, this.at) + close;
    const value = JSON.parse(json);
    if (this.keeping) {
      const exact = open === '"' ? undefined : exactJsonOf(json);
      const compact = exact ?? JSON.stringify(value);
      this.keeping.json += compact.slice(open.length, compact.length - close.length);
      this.keeping.hasLongIntegers ||= exact !== undefined;
    }
    return value;
  }

  private take(char: string): void {
    if (this.peek() !== char) throw new SyntaxError(`${char} is missing`);
    this.at++;
    if (this.keeping) this.keeping.json += char;
  }

  private skip(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : from;
  }
}

/** How much of the start of a string's text can be read by itself, without cutting an escape. */
function safeLength(part: string): number {
  const last = part.lastIndexOf("\\");
  if (last < 0 || last < part.length - 6) return part.length;
  let first = last;
  while (part[first - 1] === "\\") first--;
  return last - ((last - first) % 2);
}

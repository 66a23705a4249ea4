import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { inputOf } from "../../fs/open.js";
import type { Budget } from "../../io/budget.js";
import { after, always, attempt, type Maybe, repeat } from "../../io/maybe.js";
import { readBlock } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import { charLength, joinRawBytes, sliceChars } from "../../io/text.js";
import { parseDuration } from "../../utilities/duration.js";
import { fieldSeparators, type Separators } from "../expansion/ifs.js";
import type { Shell } from "../shell.js";
import { assign, assignArray, assignList, setScalar } from "../variables/access.js";
import { isName, requireReference } from "../variables/reference.js";
import { defineBuiltin, wholeNumber } from "./define.js";

const timedOutStatus = 142;

interface Request {
  /** `undefined` for `-N`, which stops at no character. */
  delimiter: string | undefined;
  maxChars: number;
  raw: boolean;
}

/** One line as it is being read. */
class Line {
  text = "";
  /** Whether it ended at its delimiter or length, and not at the end of the input. */
  complete = false;
  /** The places of characters that followed a backslash, and so separate nothing. */
  escaped: Set<number> | undefined;
  private chars = 0;
  private afterBackslash = false;

  /** Takes what it needs of a chunk, and gives back the rest. */
  take(chunk: string, { delimiter, maxChars, raw }: Request): string {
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

function readLine(input: Input, line: Line, request: Request, budget: Budget): Maybe<void> {
  const consume = (chunk: string | undefined): Maybe<boolean> => {
    if (chunk === undefined) return false;
    input.unread(line.take(chunk, request));
    budget.checkSize(line.text.length);
    return !line.complete && after(budget.tick(), () => true);
  };
  return repeat(() => after(input.read(budget), consume));
}

/** Splits into at most `count` fields; the last takes the rest of the line. */
function splitLine({ text, escaped }: Line, separators: Separators, count: number): string[] {
  const isSpace = (at: number): boolean => separators.isSpace(text, at) && !escaped?.has(at);
  const skipSpace = (from: number): number => {
    let at = from;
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
    return at < text.length && fieldEnd(at) === at ? skipSpace(separators.end(text, at)) : at;
  };
  const fields: string[] = [];
  for (let start = skipSpace(0); start < text.length && fields.length < count; ) {
    let end = fieldEnd(start);
    const next = nextStart(end);
    if (fields.length === count - 1 && next < text.length) {
      end = text.length;
      while (isSpace(end - 1)) end--;
    }
    fields.push(joinRawBytes(text.slice(start, end)));
    start = next;
  }
  return fields;
}

function inputAt(io: Context, descriptor = "0"): Input {
  return inputOf(io.descriptors[wholeNumber(descriptor)], descriptor);
}

const delimiterOf = (option = "\n"): string => sliceChars(option, 0, 1) || "\0";

/** Gives whether the reading ended in time. */
function within(sh: Shell, seconds: string | undefined, read: (budget: Budget) => Maybe<void>): Maybe<boolean> {
  if (seconds === undefined) return after(read(sh.budget), () => true);
  const budget = sh.budget.child(parseDuration(seconds));
  const timedOut = (error: unknown): boolean => {
    if (error !== budget.stopped || sh.budget.stopped) throw error;
    return false;
  };
  return always(
    () => attempt(() => after(read(budget), () => true), timedOut),
    () => budget.close(),
  );
}

function store(sh: Shell, names: readonly string[], fields: readonly string[]): void {
  names.forEach((name, index) => {
    if (isName(name)) setScalar(sh, name, fields[index] ?? "");
    else assign(sh, requireReference(sh, name), fields[index] ?? "");
  });
}

const read = defineBuiltin({
  name: "read",
  summary: "Read a line and split it into variables",
  operands: "[NAME]...",
  options: {
    r: { short: "r", help: "keep backslashes" },
    a: { short: "a", value: "ARRAY", help: "split into an array" },
    d: { short: "d", value: "CHAR", help: "stop at CHAR ('' for NUL)" },
    n: { short: "n", value: "COUNT", help: "read at most COUNT characters" },
    N: { short: "N", value: "COUNT", help: "read exactly COUNT characters" },
    t: { short: "t", value: "SECONDS", help: "give up after SECONDS" },
    u: { short: "u", value: "FD", help: "read from a descriptor" },
    // These concern terminals only.
    p: { short: "pi", value: "TEXT" },
    s: { short: "se" },
  },
  run(sh, { options, operands, io }) {
    const input = inputAt(io, options.u);
    if (options.t !== undefined && parseDuration(options.t) === 0) return 0;
    const count = options.N ?? options.n;
    const request: Request = {
      delimiter: options.N === undefined ? delimiterOf(options.d) : undefined,
      maxChars: count === undefined ? Number.POSITIVE_INFINITY : wholeNumber(count),
      raw: options.r === true,
    };
    const line = new Line();
    const reading = within(sh, options.t, (budget) => readLine(input, line, request, budget));
    return after(reading, (inTime) => {
      const split = (most: number): string[] =>
        options.N === undefined ? splitLine(line, fieldSeparators(sh), most) : [line.text];
      if (options.a !== undefined)
        assignList(sh, requireReference(sh, options.a).name, split(sh.budget.limits.memorySize));
      else if (operands.length > 0) store(sh, operands, split(operands.length));
      else setScalar(sh, "REPLY", joinRawBytes(line.text));
      return !inTime ? timedOutStatus : line.complete || request.maxChars === 0 ? 0 : 1;
    });
  },
});

function mapping(name: string): Command {
  return defineBuiltin({
    name,
    summary: "Read lines into an array",
    operands: "[ARRAY]",
    options: {
      t: { short: "t", help: "drop each line's ending" },
      d: { short: "d", value: "CHAR", help: "lines end at CHAR ('' for NUL)" },
      n: { short: "n", value: "COUNT", help: "read at most COUNT lines" },
      s: { short: "s", value: "COUNT", help: "skip COUNT lines first" },
      O: { short: "O", value: "INDEX", help: "start at INDEX and keep the other elements" },
      u: { short: "u", value: "FD", help: "read from a descriptor" },
    },
    run(sh, { options, operands: [target = "MAPFILE"], io }) {
      const array = requireReference(sh, target).name;
      const input = inputAt(io, options.u);
      const delimiter = delimiterOf(options.d);
      const origin = wholeNumber(options.O ?? "0");
      const limit = wholeNumber(options.n ?? "0") || Number.POSITIVE_INFINITY;
      let index = -wholeNumber(options.s ?? "0");
      assignArray(sh, array, [], options.O !== undefined);
      const keepLines = (block = ""): boolean => {
        let start = 0;
        for (; start < block.length && index < limit; index++) {
          const end = block.indexOf(delimiter, start) + 1 || block.length;
          const drops = (options.t || delimiter === "\0") && block[end - 1] === delimiter;
          const value = block.slice(start, drops ? end - 1 : end);
          if (index >= 0) assign(sh, { name: array, subscript: String(origin + index) }, value);
          start = end;
        }
        input.unread(block.slice(start));
        return block !== "" && index < limit;
      };
      return after(
        repeat(() => after(readBlock(input, sh.budget, delimiter), keepLines)),
        () => 0,
      );
    },
  });
}

export const readingBuiltins: Command[] = [read, mapping("mapfile"), mapping("readarray")];

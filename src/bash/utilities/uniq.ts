import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import type { OptionValues } from "../command/options.js";
import { ShellError } from "../runtime/errors.js";
import { byteLines } from "./shared/byte-reading.js";
import { upperCase } from "./shared/byte-tables.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { parseChoice, parseCount, terminatorOf, zeroTerminated } from "./shared/flag-values.js";
import { refuseExtraOperands } from "./shared/operands.js";
import { searchable, skipFields } from "./shared/split-fields.js";

const table = {
  count: { short: "c", help: "put the count before each line" },
  repeated: { short: "d", help: "only repeated lines, once each" },
  D: { short: "D", help: "only repeated lines, every copy" },
  unique: { short: "u", help: "only lines that are not repeated" },
  ignoreCase: { short: "i", help: "ignore case" },
  skipFields: { short: "f", value: "N", digits: true, help: "skip N fields" },
  skipChars: { short: "s", value: "N", help: "skip N bytes" },
  checkChars: { short: "w", value: "N", help: "compare at most N bytes" },
  allRepeated: { value: "METHOD", optional: true },
  group: { value: "METHOD", optional: true, help: "every line, with an empty line between groups" },
  zeroTerminated,
} as const;

type UniqOptions = OptionValues<typeof table>;

/** What to print around a run of equal lines. */
interface Layout {
  start(first: string): string;
  /** For a line that the next one equals; `count` includes both. */
  repeat(previous: string, count: number): string;
  finish(first: string, last: string, count: number): string;
}

export const uniq: Command = defineCommand({
  name: "uniq",
  summary: "Merge equal neighbouring lines",
  operands: "[INPUT [OUTPUT]]",
  options: table,
  async run({ options, operands, io }) {
    refuseExtraOperands(operands, io, 2);
    const [source = "-", target = "-"] = operands;
    const terminator = terminatorOf(options);
    const keyOf = keyReader(options);
    const layout = chooseLayout(options, terminator);
    const input = io.openInput(source);
    const writer = new ByteWriter(io, target === "-" ? io.stdout : io.openOutput(target));
    let key: string | undefined;
    let previous = "";
    let first = "";
    let count = 0;
    const render = (line: string): string => {
      const lineKey = keyOf(line);
      const before = previous;
      previous = line;
      if (lineKey === key) return layout.repeat(before, ++count);
      const finished = count > 0 ? layout.finish(first, before, count) : "";
      key = lineKey;
      first = line;
      count = 1;
      return finished + layout.start(line);
    };
    for await (const lines of byteLines(io, input, terminator)) await writer.writeEach(lines, render);
    if (count > 0) await writer.write(layout.finish(first, previous, count));
    await writer.flush();
    return 0;
  },
});

function keyReader(options: UniqOptions): (line: string) => string {
  const fields = parseCount(options.skipFields ?? "0", "number of fields to skip");
  const skipped = parseCount(options.skipChars ?? "0", "number of bytes to skip");
  const width = options.checkChars === undefined ? Infinity : parseCount(options.checkChars, "number of bytes");
  return (line) => {
    if (fields > 0 || options.ignoreCase) searchable(line);
    const start = skipFields(line, fields) + skipped;
    const key = start === 0 && width >= line.length ? line : line.slice(start, start + width);
    return options.ignoreCase ? upperCase(key) : key;
  };
}

function chooseLayout(options: UniqOptions, end: string): Layout {
  const { count: counted, repeated, unique } = options;
  const everyCopy = options.D || options.allRepeated !== undefined;
  if (options.group !== undefined) {
    if (counted || repeated || unique || everyCopy)
      throw new ShellError("--group cannot be used with -c, -d, -D or -u");
    const method = parseChoice(options.group || "separate", "--group", ["separate", "prepend", "append", "both"]);
    const gap = gaps(method === "prepend" || method === "both", method === "separate" || method === "prepend", end);
    const closing = method === "append" || method === "both" ? end : "";
    return { start: gap, repeat: (previous) => previous + end, finish: (_, last) => last + end + closing };
  }
  if (everyCopy) {
    if (counted) throw new ShellError("-c cannot be used with -D");
    const method = parseChoice(options.allRepeated || "none", "--all-repeated", ["none", "prepend", "separate"]);
    const gap = gaps(method === "prepend", method !== "none", end);
    return {
      start: nothing,
      repeat: (previous, count) => (count === 2 ? gap() : "") + previous + end,
      finish: (_, last, count) => (count > 1 && !unique ? last + end : ""),
    };
  }
  // Printing a line as soon as it is met lets `yes | uniq | head -1` give its answer.
  if (!counted && !repeated && !unique) return { start: (line) => line + end, repeat: nothing, finish: nothing };
  const finish = (first: string, _: string, count: number): string => {
    if (count > 1 ? unique : repeated) return "";
    return counted ? `${String(count).padStart(7)} ${first}${end}` : first + end;
  };
  return { start: nothing, repeat: nothing, finish };
}

const nothing = (): string => "";

/** Gives the empty line, if any, that is due before each group in turn. */
function gaps(beforeFirst: boolean, beforeOthers: boolean, end: string): () => string {
  let groups = 0;
  return () => ((groups++ === 0 ? beforeFirst : beforeOthers) ? end : "");
}

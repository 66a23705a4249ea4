import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { OptionValues } from "../command/options.js";
import { ShellError } from "../runtime/errors.js";
import { entryOverhead } from "../runtime/limits.js";
import { after, each, type Maybe, repeat } from "../runtime/maybe.js";
import { fromByteString, preview, toByteString } from "../text/text.js";
import { upperCase } from "./shared/byte-tables.js";
import { parseChoice, parseCount, parseSeparator } from "./shared/flag-values.js";
import { pairOptions, SortedPair } from "./shared/sorted-pair.js";
import { searchable, skipBlanks, splitFields } from "./shared/split-fields.js";

const table = {
  t: { short: "t", value: "CHAR", help: "what separates fields (blanks)" },
  1: { short: "1", value: "FIELD", help: "join on this field of FILE1" },
  2: { short: "2", value: "FIELD", help: "join on this field of FILE2" },
  j: { short: "j", value: "FIELD", help: "join on this field of both" },
  a: { short: "a", value: "1|2", repeat: true, help: "also print that file's unpaired lines" },
  v: { short: "v", value: "1|2", repeat: true, help: "print only that file's unpaired lines" },
  o: { short: "o", value: "FORMAT", repeat: true, help: "fields to print, such as 0,1.2,2.3, or auto" },
  e: { short: "e", value: "TEXT", help: "in place of missing fields" },
  ignoreCase: { short: "i", help: "ignore case" },
  header: { help: "the first lines are headers" },
  ...pairOptions,
} as const;

type JoinOptions = OptionValues<typeof table>;

interface Row {
  fields: string[];
  key: string;
  size: number;
}

interface Side {
  row: Row | undefined;
  keyField: number;
  showsUnpaired: boolean;
  advance(): Maybe<void>;
}

type Render = (left: Row | undefined, right: Row | undefined) => string;

export const join: Command = defineCommand({
  name: "join",
  summary: "Join the lines of two sorted files on a field",
  operands: "FILE1 FILE2",
  options: table,
  async run({ options, operands, io }) {
    const pair = new SortedPair(io, operands, options);
    const left = sideOf(pair, 0, operands, options);
    const right = sideOf(pair, 1, operands, options);
    await after(left.advance(), right.advance);
    const render = renderer(io, left, right, options);
    const print = (first: Row | undefined, second: Row | undefined): Maybe<void> =>
      pair.writer.write(render(first, second) + pair.terminator);
    if (options.header && (left.row || right.row)) {
      await print(left.row, right.row);
      left.row = right.row = undefined;
      await after(left.advance(), right.advance);
    }
    const skip = (side: Side): Maybe<void> => {
      if (!side.showsUnpaired) return side.advance();
      return after(side === left ? print(side.row, undefined) : print(undefined, side.row), side.advance);
    };
    const printProduct = (firsts: Row[], seconds: Row[]): Maybe<void> =>
      options.v ? undefined : each(firsts, (first) => each(seconds, (second) => print(first, second)));
    const step = (): Maybe<void> => {
      if (!left.row || !right.row) return skip(left.row ? left : right);
      if (left.row.key === right.row.key) {
        return withGroup(io, left, (firsts) => withGroup(io, right, (seconds) => printProduct(firsts, seconds)));
      }
      return after(skip(left.row.key < right.row.key ? left : right), () => {
        pair.sawUnpaired = true;
      });
    };
    await repeat(() => (left.row ?? right.row) !== undefined && after(step(), () => true));
    await pair.finish();
    return 0;
  },
});

function separatorOf({ t }: JoinOptions): string | undefined {
  return t === undefined ? undefined : parseSeparator(t === "\\0" ? "" : t || "\n");
}

function sideOf(pair: SortedPair, index: 0 | 1, paths: string[], options: JoinOptions): Side {
  const separator = separatorOf(options);
  const number = index === 0 ? "1" : "2";
  const listed = [...(options.a ?? []), ...(options.v ?? [])].map((file) => parseChoice(file, "-a or -v", ["1", "2"]));
  const keyField = parseCount(options[number] ?? options.j ?? "1", "field number", 1) - 1;
  const accept = (line: string | undefined): Maybe<void> => {
    const previous = side.row;
    side.row = undefined;
    if (line === undefined) return;
    const text = separator === undefined ? line.slice(skipBlanks(searchable(line), 0)) : line;
    const fields = text === "" ? [] : splitFields(text, separator ?? /[ \t\n]+/);
    const key = options.ignoreCase ? upperCase(fields[keyField] ?? "") : (fields[keyField] ?? "");
    side.row = { fields, key, size: line.length + (fields.length + 1) * entryOverhead };
    if (!previous || previous.key <= key) return;
    return pair.noteDisorder(
      index,
      (at) => `${paths[index]}:${at}: is not sorted: ${fromByteString(line.slice(0, 200))}`,
    );
  };
  const advance = (): Maybe<void> => after(pair.next(index), accept);
  const side: Side = { row: undefined, keyField, showsUnpaired: listed.includes(number), advance };
  return side;
}

/** Reads all the rows that share the side's current key, and holds them while they are used. */
function withGroup(io: Context, side: Side, use: (rows: Row[]) => Maybe<void>): Maybe<void> {
  const rows: Row[] = [];
  const key = side.row?.key;
  let size = 0;
  const gathered = repeat(() => {
    const { row } = side;
    if (!row || row.key !== key) return false;
    rows.push(row);
    size += row.size;
    io.hold(row.size);
    return after(side.advance(), () => true);
  });
  return after(gathered, () => after(use(rows), () => io.hold(-size)));
}

function renderer(io: Context, left: Side, right: Side, options: JoinOptions): Render {
  const joiner = options.t ? separatorOf(options) : " ";
  const filler = toByteString(options.e ?? "");
  const append = (text: string, field: string | undefined): string => {
    io.budget.checkSize(text.length);
    return text + joiner + (field || filler);
  };
  const keyOf = (first: Row | undefined, second: Row | undefined): string | undefined =>
    first ? first.fields[left.keyField] : second?.fields[right.keyField];
  const isAuto = options.o?.includes("auto");
  if (options.o && !isAuto) {
    const format = parseFormat(options.o.join(","));
    return (...rows) =>
      format
        .map(([file, field]) => (file === 0 ? keyOf(...rows) : rows[file - 1]?.fields[field - 1]))
        .reduce(append, "")
        .slice(1);
  }
  const otherFields = (side: Side): ((text: string, row: Row | undefined) => string) => {
    const fixedCount = isAuto ? (side.row?.fields.length ?? 0) : undefined;
    return (start, row) => {
      let text = start;
      const count = fixedCount ?? row?.fields.length ?? 0;
      for (let at = 0; at < count; at++) if (at !== side.keyField) text = append(text, row?.fields[at]);
      return text;
    };
  };
  const addLeft = otherFields(left);
  const addRight = otherFields(right);
  return (first, second) => addRight(addLeft(keyOf(first, second) || filler, first), second);
}

function parseFormat(format: string): [file: number, field: number][] {
  return splitFields(format, /[, \t]/).map((item) => {
    if (/^(0|[12]\.0*[1-9]\d*)$/.test(item)) return [Number(item[0]), Number(item.slice(2))];
    throw new ShellError(`invalid field specifier ${preview(item)}`, { hint: "Write FILE.FIELD, as in -o 1.1,2.3" });
  });
}

import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { OptionValues } from "../command/options.js";
import { ShellError } from "../runtime/errors.js";
import { entryOverhead } from "../runtime/limits.js";
import { each, type Maybe } from "../runtime/maybe.js";
import { displayWidth } from "../text/display-width.js";
import { fromByteString, preview, toByteString } from "../text/text.js";
import { byteLines } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { parseCount } from "./shared/flag-values.js";
import { searchable, splitFields } from "./shared/split-fields.js";

const table = {
  table: { short: "t", help: "align fields as a table" },
  separator: { short: "s", value: "CHARS", help: "each separates fields (runs of blanks)" },
  outputSeparator: { short: "o", value: "TEXT", help: "between columns (two spaces)" },
  tableColumns: { short: "N", value: "NAMES", help: "a header, as A,B,C" },
  tableRight: { short: "R", value: "COLUMNS", help: "align these right, by number or name" },
  tableHide: { short: "H", value: "COLUMNS", help: "leave these out" },
  tableColumnsLimit: { short: "l", value: "N", help: "the Nth column takes the rest of the line" },
  tableNoheadings: { short: "d" },
  tableName: { short: "n", value: "NAME" },
  json: { short: "J", help: "print JSON; needs -N" },
  keepEmptyLines: { short: "L", help: "keep empty lines" },
  outputWidth: { short: "c", value: "N", help: "without -t, the width to fill (80)" },
  fillrows: { short: "x", help: "without -t, fill rows first" },
} as const;

type ColumnOptions = OptionValues<typeof table>;

interface Column {
  index: number;
  width: number;
  right: boolean;
}

const tabWidth = 8;
/** The index that `-R 0` gives. */
const everyColumn = -1;

export const column: Command = defineCommand({
  name: "column",
  summary: "Align text in columns",
  operands: "[FILE]...",
  options: table,
  async run({ options, operands, io }) {
    const isTable = options.table ?? options.json;
    if (!isTable && (options.tableColumns ?? options.tableRight ?? options.tableHide ?? options.tableName)) {
      throw new ShellError("-N, -R, -H and -n need -t");
    }
    if (options.json && !options.tableColumns) throw new ShellError("-J needs column names", { hint: "Add -N A,B,C" });
    const lines: string[] = [];
    const status = await io.eachInput(operands, async (input) => {
      for await (const batch of byteLines(io, input)) {
        for (const line of batch) {
          io.hold(searchable(line, 1).length + entryOverhead);
          if (/[^ \t-\r]/.test(line)) lines.push(showRawBytes(fromByteString(line)));
          else if (options.keepEmptyLines) lines.push("");
        }
      }
    });
    if (lines.length > 0) await (isTable ? printTable : printList)(io, lines, options);
    return status;
  },
});

function showRawBytes(line: string): string {
  return line.isWellFormed()
    ? line
    : line.replace(/\p{Cs}/gu, (raw) => `\\x${(raw.charCodeAt(0) & 0xff).toString(16)}`);
}

async function printList(io: Context, lines: string[], options: ColumnOptions): Promise<void> {
  let widest = 0;
  await each(lines, (line) => {
    widest = Math.max(widest, displayWidth(line));
    return io.budget.spend(line.length + 1);
  });
  const tabsPerCell = Math.floor(widest / tabWidth) + 1;
  const width = parseCount(options.outputWidth ?? (io.process.getEnv("COLUMNS") || "80"), "width");
  const columns = Math.max(Math.floor(width / (tabsPerCell * tabWidth)), 1);
  const rows = Math.ceil(lines.length / columns);
  const writer = new ByteWriter(io);
  for (let row = 0; row < rows; row++) {
    const step = options.fillrows ? 1 : rows;
    const end = options.fillrows ? Math.min((row + 1) * columns, lines.length) : lines.length;
    for (let at = options.fillrows ? row * columns : row; at < end; at += step) {
      const line = lines[at] as string;
      const gap = at + step < end ? "\t".repeat(tabsPerCell - Math.floor(displayWidth(line) / tabWidth)) : "\n";
      const pause = writer.write(toByteString(line) + gap);
      if (pause) await pause;
    }
  }
  await writer.flush();
}

function cellSplitter({ separator, tableColumnsLimit }: ColumnOptions): (line: string) => string[] {
  const limit = tableColumnsLimit === undefined ? Infinity : parseCount(tableColumnsLimit, "columns limit", 1);
  const gap = separator === undefined ? "[ \\t]+" : `[${separator.replace(/[\\\]^-]/g, "\\$&")}]`;
  const pattern = new RegExp(gap, "u");
  const keepingGaps = new RegExp(`(${gap})`, "u");
  return (line) => {
    const text = separator === undefined ? line.replace(/^[ \t]+/, "") : line;
    const cells = splitFields(text, pattern);
    if (text === "" || (separator === undefined && cells.at(-1) === "")) cells.pop();
    if (cells.length < limit) return cells;
    const rest = splitFields(text, keepingGaps).slice(2 * (limit - 1));
    return [...cells.slice(0, limit - 1), rest.join("")];
  };
}

/** Lines are split once to measure and again to print: keeping every cell would take many times the memory. */
async function printTable(io: Context, lines: string[], options: ColumnOptions): Promise<void> {
  const cellsOf = cellSplitter(options);
  const names = options.tableColumns ? splitFields(options.tableColumns, ",") : [];
  const showsHeader = names.length > 0 && !options.tableNoheadings;
  const widths = names.map((name) => (showsHeader ? displayWidth(name) : 0));
  await each(lines, (line) => {
    for (const [index, cell] of cellsOf(line).entries())
      widths[index] = Math.max(widths[index] ?? 0, displayWidth(cell));
    return io.budget.spend(line.length + 1);
  });
  const right = pickColumns(options.tableRight, names);
  const hidden = pickColumns(options.tableHide, names);
  const columns = widths
    .map((width, index): Column => ({ index, width, right: right.has(index) || right.has(everyColumn) }))
    .filter(({ index }) => !hidden.has(index));
  const writer = new ByteWriter(io);
  if (options.json) return printJson(writer, lines, cellsOf, columns, names, options.tableName);
  const separator = options.outputSeparator ?? "  ";
  io.budget.checkSize(columns.reduce((total, { width }) => total + width + separator.length, 0));
  const render = (cells: string[]): string => {
    const padded = columns.map(({ index, width, right }, position) => {
      const cell = cells[index] ?? "";
      if (position === columns.length - 1 && (!right || cell === "")) return cell;
      const padding = " ".repeat(Math.max(width - displayWidth(cell), 0));
      return right ? padding + cell : cell + padding;
    });
    return `${toByteString(padded.join(separator))}\n`;
  };
  if (showsHeader) await writer.write(render(names));
  await writer.writeEach(lines, (line) => render(cellsOf(line)));
}

function pickColumns(list: string | undefined, names: string[]): Set<number> {
  const indexes = (list ? splitFields(list, ",") : []).map((item) => {
    const index = /^\d+$/.test(item) ? Number(item) - 1 : names.indexOf(item);
    if (index >= 0 || item === "0") return index;
    throw new ShellError(`undefined column name ${preview(item)}`, { hint: "Give numbers from 1, or names from -N." });
  });
  return new Set(indexes);
}

function printJson(
  writer: ByteWriter,
  lines: string[],
  cellsOf: (line: string) => string[],
  columns: Column[],
  names: string[],
  title = "table",
): Maybe<void> {
  if (columns.some(({ index }) => index >= names.length))
    throw new ShellError("-J needs a name in -N for every column");
  const key = (name = ""): string => JSON.stringify(name.toLowerCase());
  return writer.writeEach(lines, (line, row) => {
    const cells = cellsOf(line);
    const members = columns.map(
      ({ index }) => `         ${key(names[index])}: ${JSON.stringify(cells[index] || null)}`,
    );
    const opening = row === 0 ? `{\n   ${key(title)}: [\n      ` : ",";
    return toByteString(`${opening}{\n${members.join(",\n")}\n      }${row === lines.length - 1 ? "\n   ]\n}\n" : ""}`);
  });
}

import { entryOverhead } from "../../runtime/limits.js";
import { displayWidth } from "../../text/display-width.js";
import { types } from "./api.js";
import type { Format, TableMode } from "./format.js";
import type { SqliteHost } from "./host.js";
import type { SqlValue } from "./statement.js";
import { escapable, isNumber, plainText, sqlLiteral } from "./values.js";

/** A rule's left end, filling, crossing and right end. */
type Rule = readonly [string, string, string, string];

interface Borders {
  bar?: string;
  top?: Rule;
  underHeader: Rule;
  /** Drawn only if some row has several lines. */
  betweenRows?: Rule;
  bottom?: Rule;
}

interface Cell {
  lines: string[];
  align: "left" | "right" | "center";
}

const plus: Rule = ["+-", "-", "-+-", "-+"];
const borders: Record<TableMode, Borders> = {
  column: { underHeader: ["", "-", "  ", ""], betweenRows: ["", "", "", ""] },
  markdown: { bar: "|", underHeader: ["|-", "-", "-|-", "-|"] },
  table: { bar: "|", top: plus, underHeader: plus, betweenRows: plus, bottom: plus },
  box: {
    bar: "│",
    top: ["╭─", "─", "─┬─", "─╮"],
    underHeader: ["╞═", "═", "═╪═", "═╡"],
    betweenRows: ["├─", "─", "─┼─", "─┤"],
    bottom: ["╰─", "─", "─┴─", "─╯"],
  },
};

const tabSize = 8;

/** The lines of a mode that must see every row before it knows the columns' widths. */
export function* tableLines(
  mode: TableMode,
  format: Format,
  columns: string[],
  source: Iterable<SqlValue[]>,
  host: SqliteHost,
): Generator<string> {
  const fixed = columns.map((_, index) => format.widths[index] ?? 0);
  const widths = fixed.map(Math.abs);
  const cellOf = (text: string, align: Cell["align"], index: number): Cell => {
    const lines = linesOf(plainText(escapable(text), format.escapes), Math.abs(fixed[index] as number) || format.wrap);
    for (const line of lines) widths[index] = Math.max(widths[index] as number, displayWidth(line));
    return { lines, align };
  };
  const header = format.headers === false ? undefined : columns.map((name, index) => cellOf(name, "center", index));
  const rows: Cell[][] = [];
  let held = 0;
  for (const values of source) {
    const size = values.reduce((sum, { text }) => sum + text.length + 2 * entryOverhead, 0);
    host.hold(size);
    held += size;
    const row = values.map((value, index) => {
      const text = format.quotes ? sqlLiteral(value) : value.type === types.null ? format.nullText : value.text;
      return cellOf(text, isNumber(value) || (fixed[index] as number) < 0 ? "right" : "left", index);
    });
    rows.push(row);
  }
  if (rows.length === 0) return;

  const { bar, top, underHeader, betweenRows, bottom } = borders[mode];
  const rule = (parts: Rule | undefined): string =>
    parts ? `${parts[0]}${widths.map((width) => parts[1].repeat(width)).join(parts[2])}${parts[3]}\n` : "";
  const heightOf = (row: Cell[]): number => Math.max(...row.map(({ lines }) => lines.length));
  function* show(row: Cell[]): Generator<string> {
    for (let line = 0, height = heightOf(row); line < height; line++) {
      const cells = row.map(({ lines, align }, index) => pad(lines[line] ?? "", widths[index] as number, align));
      yield bar ? `${bar} ${cells.join(` ${bar} `)} ${bar}\n` : `${cells.join("  ").trimEnd()}\n`;
    }
  }
  const between = rows.some((row) => heightOf(row) > 1) ? rule(betweenRows) : "";
  yield rule(top);
  if (header) yield* [...show(header), rule(underHeader)];
  for (const [index, row] of rows.entries()) {
    if (index > 0) yield between;
    yield* show(row);
  }
  yield rule(bottom);
  host.hold(-held);
}

function pad(text: string, width: number, align: Cell["align"]): string {
  const room = width - displayWidth(text);
  const before = align === "left" ? 0 : align === "right" ? room : room >> 1;
  return " ".repeat(before) + text + " ".repeat(room - before);
}

function linesOf(text: string, width: number): string[] {
  if (!/[\n\t]/.test(text) && (width === 0 || text.length * 2 <= width)) return [text];
  const lines = text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map(expandTabs);
  return width === 0 ? lines : lines.flatMap((line) => wrapped(line, width));
}

function expandTabs(line: string): string {
  let column = 0;
  return line.replace(/([^\t]*)(\t|$)/g, (whole, text: string, tab: string) => {
    if (!tab) return whole;
    column += displayWidth(text);
    const spaces = tabSize - (column % tabSize);
    column += spaces;
    return text + " ".repeat(spaces);
  });
}

/** Breaks at a space in the second half of the line, or else between a word and punctuation, or else anywhere. */
function wrapped(line: string, width: number): string[] {
  const chars = [...line];
  const lines: string[] = [];
  const isWordAt = (index: number): boolean => /[\p{L}\p{N}]/u.test(chars[index] as string);
  for (let start = 0; start < chars.length || lines.length === 0; ) {
    let end = start;
    for (let used = 0; end < chars.length; end++) {
      used += displayWidth(chars[end] as string);
      if (used > width && end > start) break;
    }
    if (end < chars.length) {
      const places = Array.from({ length: Math.ceil((end - start + 1) / 2) }, (_, back) => end - back).filter(
        (at) => at > start,
      );
      end = places.find((at) => chars[at] === " ") ?? places.find((at) => isWordAt(at - 1) !== isWordAt(at)) ?? end;
    }
    lines.push(chars.slice(start, end).join(""));
    for (start = end; chars[start] === " "; ) start++;
  }
  return lines;
}

/** Names down the columns, in as few lines as fit a screen, as `.tables` shows them. */
export function nameColumns(names: string[]): string {
  const [screenWidth, narrowestGap, widestGap] = [80, 2, 5];
  for (let height = Math.ceil(names.length / (screenWidth / narrowestGap)) || 1; height <= names.length; height++) {
    const columns = Array.from({ length: Math.ceil(names.length / height) }, (_, index) =>
      names.slice(index * height, (index + 1) * height),
    );
    const widths = columns.map((column) => Math.max(...column.map(displayWidth)));
    const room = screenWidth - widths.reduce((sum, width) => sum + width);
    const gap = columns.length > 1 ? Math.min(Math.floor(room / (columns.length - 1)), widestGap) : narrowestGap;
    if (gap < narrowestGap) continue;
    const line = (row: number): string =>
      columns.map((column, index) => pad(column[row] ?? "", (widths[index] as number) + gap, "left")).join("");
    return Array.from({ length: height }, (_, row) => `${line(row).trimEnd()}\n`).join("");
  }
  return "";
}

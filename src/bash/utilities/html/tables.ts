import { type AnyNode, type Element, isTag, isText } from "domhandler";
import { ShellError } from "../../runtime/errors.js";
import { blockNames, exponentMark, isUnseen } from "./parse.js";

/** Spans may add this many cells to those that a table has. */
const maxSpannedCells = 2_000_000;

interface Grid {
  /** All of one width. The first names the columns. */
  rows: string[][];
  /** A first row that is one cell across the whole table. */
  caption: string | undefined;
}

const childrenNamed = (parent: Element, ...names: string[]): Element[] =>
  parent.children.filter((child): child is Element => isTag(child) && names.includes(child.name));

function shownText(node: AnyNode): string {
  if (isText(node)) return node.data.replace(/\s+/g, " ");
  if (!isTag(node) || isUnseen(node)) return "";
  const text = exponentMark(node) + node.children.map(shownText).join("");
  return node.name === "br" || blockNames.has(node.name) ? `\n${text}\n` : text;
}

function cellText(cell: Element): string {
  return cell.children
    .map(shownText)
    .join("")
    .replace(/\s{2,}/g, (gap) => (gap.includes("\n") ? "\n" : " "))
    .trim();
}

const span = (value: string | undefined, most: number): number =>
  value === undefined ? 1 : Math.min(most, Math.max(1, Number.parseInt(value, 10) || 1));

/** A cell spans no rows outside its `thead` or `tbody`, and with `rowspan=0` all that are left in it. */
function heightOf(cell: Element, lines: Element[][], index: number): number {
  const most = cell.attribs.rowspan === "0" ? lines.length : span(cell.attribs.rowspan, lines.length);
  const section = cell.parent?.parent;
  let height = 1;
  while (height < most && lines[index + height] && (lines[index + height]?.[0] ?? cell).parent?.parent === section)
    height++;
  return height;
}

/** A cell that spans rows or columns is repeated in each. Several rows of headings become one. */
export function gridOf(table: Element, textOf: (cell: Element) => string = cellText): Grid {
  const sections = ["thead", "tbody", "tfoot"].flatMap((name) => childrenNamed(table, name));
  const lines = sections
    .flatMap((section) => childrenNamed(section, "tr"))
    .map((row) => childrenNamed(row, "td", "th"));
  const [first, second = []] = lines;
  const isTitled = first?.length === 1 && second.length > 1;
  const caption = isTitled ? textOf(lines.shift()?.[0] as Element) : undefined;
  const rows: string[][] = lines.map(() => []);
  let room = maxSpannedCells;
  const spend = (cells: number): void => {
    room -= cells;
    if (room < 0) throw new ShellError(`a table has over ${maxSpannedCells} spanned or missing cells`);
  };
  for (const [index, cells] of lines.entries()) {
    let column = 0;
    for (const cell of cells) {
      while (rows[index]?.[column] !== undefined) column++;
      const [width, height] = [span(cell.attribs.colspan, 1000), heightOf(cell, lines, index)];
      spend(width * height - 1);
      const text = textOf(cell);
      for (const row of rows.slice(index, index + height)) for (let at = 0; at < width; at++) row[column + at] = text;
      column += width;
    }
  }
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const full = rows.map((row) => {
    spend(width - row.length);
    return Array.from({ length: width }, (_, at) => row[at] ?? "");
  });
  const headings = full.splice(0, headingRows(lines));
  const header = headings[0]?.map((_, at) => [...new Set(headings.map((row) => row[at]))].filter(Boolean).join(" "));
  return { rows: (header ? [header, ...full] : full).filter((row) => row.some(Boolean)), caption };
}

/** A row of headings with a span has more of them below it. */
function headingRows(lines: Element[][]): number {
  const isSpanning = ({ attribs }: Element): boolean => span(attribs.colspan, 2) + span(attribs.rowspan, 2) > 2;
  let rows = 1;
  while (lines[rows - 1]?.some(isSpanning) && lines[rows]?.every(({ name }) => name === "th")) rows++;
  return rows;
}

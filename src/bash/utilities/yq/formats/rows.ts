import { ShellError } from "../../../runtime/errors.js";
import { count } from "../../../text/prose.js";
import type { Settings } from "./codec.js";

/** Only what prints the same again: `007`, `+49` and `12e3` stay text. */
const number = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$|^-?[1-9](?:\.\d+[eE][-+]?|[eE][-+])\d\d?$/;

function cellJson(cell: string): string {
  if (cell === "") return "null";
  if (number.test(cell)) return cell;
  return cell.length < 6 && /^(?:true|false)$/i.test(cell) ? cell.toLowerCase() : JSON.stringify(cell);
}

/** Every column gets a name of its own, so that none hides another. */
function columnNames(header: string[]): string[] {
  const names = new Set<string>();
  const repeats = new Map<string, number>();
  for (const [index, cell] of header.entries()) {
    const base = cell.trim() || `column${index + 1}`;
    let name = base;
    while (names.has(name)) name = `${base}_${repeats.set(base, (repeats.get(base) ?? 1) + 1).get(base)}`;
    names.add(name);
  }
  return [...names];
}

/** A table as a JSON array with an object for each row under the header. `next` gives rows of one width. */
export function tableJson(next: () => string[] | undefined, { headerRow, parsesCells }: Settings): string {
  let header: string[] | undefined = [];
  for (let row = 0; row < headerRow && header; row++) header = next();
  if (!header) throw new ShellError(`the table has fewer than ${count(headerRow, "row")}`);
  const keys = columnNames(header).map((name) => `${JSON.stringify(name)}:`);
  const toJson = parsesCells ? cellJson : JSON.stringify;
  const rows: string[] = [];
  for (let row = next(); row; row = next()) {
    const cells = row.map((cell, index) => (keys[index] ?? "") + toJson(cell)).join(",");
    rows.push(headerRow === 0 ? `[${cells}]` : `{${cells}}`);
  }
  return `[${rows.join(",")}]`;
}

export function gridJson(rows: string[][], settings: Settings): string {
  let index = 0;
  return tableJson(() => rows[index++], settings);
}

import { ShellError } from "../../../runtime/errors.js";
import { count } from "../../../text/prose.js";
import { preview } from "../../../text/text.js";
import { OddRows } from "../../shared/odd-rows.js";
import type { CodecSettings, Note } from "./codec.js";
import { JoinedText } from "./joined-text.js";

/** A cell becomes a number only if it would print the same again: `007`, `+49` and `12e3` stay text. */
const number = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$|^-?[1-9](?:\.\d+[eE][-+]?|[eE][-+])\d\d?$/;

/** Such as 1,200.50 or 3,25, which are read differently in different countries. */
const localNumber = /^-?\d{1,3}(?:[,. \u00a0]\d{3})*,\d+(?:\.\d+)?$|^-?\d+,\d\d?$/;

function cellJson(cell: string): string {
  const text = cell.trim();
  if (text === "") return "null";
  if (number.test(text)) return text;
  return text.length < 6 && /^(?:true|false)$/i.test(text) ? text.toLowerCase() : JSON.stringify(cell);
}

/** Every column gets a name of its own, so that none hides another. */
export function columnNames(header: string[]): string[] {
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
export function tableJson(
  next: () => string[] | undefined,
  { headerRow, parsesCells }: CodecSettings,
  note: Note,
): string {
  let header: string[] | undefined = [];
  for (let row = 0; row < headerRow && header; row++) header = next();
  if (!header) throw new ShellError(`the table has fewer than ${count(headerRow, "row")}`);
  const keys = columnNames(header).map((name) => `${JSON.stringify(name)}:`);
  const odd = headerRow > 0 ? new OddRows(header) : undefined;
  const isSpaced = header[1]?.startsWith(" ") && header.slice(1).every((name) => /^(?: |$)/.test(name));
  const endsInSeparator = header.length > 1 && header.at(-1) === "";
  const toJson = parsesCells ? cellJson : JSON.stringify;
  const rows = new JoinedText(",");
  let rowCount = 0;
  let example: string | undefined;
  for (let row = next(); row; row = next()) {
    if (odd?.isData(row) === false) continue;
    if (endsInSeparator && row.at(-1) === "") row.pop();
    if (parsesCells && rowCount++ < 100) example ??= row.find((cell) => localNumber.test(cell));
    let cells = "";
    for (let index = 0; index < row.length; index++) {
      const cell = row[index] as string;
      cells += (index > 0 ? "," : "") + (keys[index] ?? "") + toJson(isSpaced ? cell.trimStart() : cell);
    }
    rows.add(headerRow === 0 ? `[${cells}]` : `{${cells}}`);
  }
  const advice = { secondHeader: `--header-row ${headerRow + 1}`, dropFirst: ".[1:]", dropLast: ".[:-1]" };
  for (const message of odd?.notes(advice) ?? []) note(message);
  if (example)
    note(`cells such as ${preview(example)} stay text. For numbers, use sub(","; "") or sub(","; "."), then tonumber`);
  return `[${rows}]`;
}

export function gridJson(rows: string[][], settings: CodecSettings, note: Note): string {
  let index = 0;
  return tableJson(() => rows[index++], settings, note);
}

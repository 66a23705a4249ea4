import { ShellError } from "../../runtime/errors.js";
import { count } from "../../text/prose.js";
import { joinRawBytes, preview } from "../../text/text.js";
import { countOf } from "../shared/byte-strings.js";
import { RowScanner, TableReader } from "../shared/delimited.js";
import { OddRows } from "../shared/odd-rows.js";
import { savedText } from "../shared/saved-text.js";
import type { Cli } from "./cli.js";
import { quoteName } from "./database.js";
import { parseNumber } from "./format.js";
import { nullValue, SqlError } from "./statement.js";
import { takeFlags } from "./words.js";

const separatorFlag = "--colsep ';'";
/** SQLite's own limit. */
const maxColumns = 2000;
const maxReportedRows = 5;

/** Gives the next row, or `undefined` at the end. */
type Rows = () => string[] | undefined;

interface ImportInput {
  text: string;
  separator: string;
  /** The user named the separator, so no other is tried. */
  isChosen: boolean;
  /** Set where fields have no quotes and rows end with this. */
  rowSeparator: string | undefined;
}

/** `.import`. A file that cannot be read whole as a table adds nothing. */
export function importFile(cli: Cli, args: string[]): void {
  const { flags, operands } = takeFlags(args, ["csv", "ascii", "v"], ["skip", "schema", "colsep", "rowsep"]);
  const [path, table] = operands;
  if (path === undefined || table === undefined || operands.length > 2) {
    throw new ShellError("usage: .import [--csv] [--skip N] FILE TABLE", {
      hint: "A dot command takes a whole line or argument.",
    });
  }
  const { database, host } = cli;
  let content = "";
  for (const piece of host.pieces(host.open(path))) {
    host.hold(2 * piece.length);
    content += piece;
  }
  let refused = 0;
  database.run("SAVEPOINT import");
  try {
    refused = insertRows(cli, sourceOf(cli, joinRawBytes(content), flags), flags.get("schema"), table, path);
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    if (!database.engine.api.get_autocommit(database.pointer)) database.run("ROLLBACK TO import");
    throw new ShellError(`${path}: ${error.message}`, { hint: `Nothing was imported. ${error.hint ?? ""}`.trim() });
  } finally {
    if (!database.engine.api.get_autocommit(database.pointer)) database.run("RELEASE import");
    host.hold(-2 * content.length);
  }
  if (refused > 0)
    throw new ShellError(`${path}: the table refused ${count(refused, "row")}; the others were imported`);
}

function sourceOf({ format }: Cli, content: string, flags: Map<string, string>): ImportInput {
  const isAscii = flags.has("ascii") || (format.mode === "ascii" && !flags.has("csv"));
  const [usual, usualRows] = flags.has("ascii") ? ["\x1f", "\x1e"] : flags.has("csv") ? [",", "\n"] : [];
  const separator = (flags.get("colsep") ?? usual ?? format.columnSeparator).replace(/^\\t$/, "\t");
  if (separator.length !== 1) throw new ShellError(`the separator must be one character, not ${preview(separator)}`);
  const ending = flags.get("rowsep") ?? usualRows ?? format.rowSeparator;
  if (ending === "") throw new ShellError("the row separator is empty");
  const rowSeparator = isAscii || !/^[\r\n]+$/.test(ending) ? ending : undefined;
  const text = withoutFirstRows(savedText(content), parseNumber(flags.get("skip") ?? "0"), separator, rowSeparator);
  return { text, separator, isChosen: flags.has("colsep") || !",|\t".includes(separator), rowSeparator };
}

/** Skipped lines become blank ones, so that messages give the file's own line numbers. */
function withoutFirstRows(text: string, skip: number, separator: string, rowSeparator: string | undefined): string {
  if (skip <= 0) return text;
  if (rowSeparator !== undefined) {
    let start = 0;
    for (let left = skip; left > 0 && start < text.length; left--)
      start = endOfRow(text, start, rowSeparator) + rowSeparator.length;
    return text.slice(start);
  }
  const scanner = new RowScanner(text, separator);
  for (let left = skip; left > 0 && scanner.next(); ) left--;
  return "\n".repeat(countOf(text.slice(0, scanner.offset), "\n")) + text.slice(scanner.offset);
}

/** Gives the number of rows that broke a constraint. */
function insertRows(cli: Cli, source: ImportInput, schema: string | undefined, table: string, path: string): number {
  const { database, console } = cli;
  const warn = (message: string): void => console.printError(`${path}: ${message}`);
  const name = (schema === undefined ? "" : `${quoteName(schema)}.`) + quoteName(table);
  let columns = database.run("SELECT name FROM pragma_table_info(?1, nullif(?2, ''))", table, schema ?? "").flat();
  let next: Rows;
  let odd = new OddRows([]);
  const exists = columns.length > 0;
  if (exists) next = rowsForColumns(source, columns, warn);
  else {
    let header: string[];
    [header, next] = rowsWithHeader(source, warn);
    if (header.length === 0) throw new ShellError("empty file");
    if (header.length > maxColumns) throw new ShellError(`the header has over ${maxColumns} columns`);
    odd = new OddRows(header);
    columns = distinctNames(header, warn);
    // sqlite3 3.53 declares no type, and then `WHERE id = 1` finds nothing.
    database.run(`CREATE TABLE ${name}(\n${columns.map((column) => `${quoteName(column)} TEXT`).join(", ")})`);
  }
  let refused = 0;
  let short = 0;
  for (const insert of database.statements(`INSERT INTO ${name} VALUES(${columns.map(() => "?")})`)) {
    for (let row = next(), isFirst = true; row; row = next(), isFirst = false) {
      if (!odd.isData(row)) continue;
      // A short first row shows a wrong separator or table, and a lone field among full rows is a note or a footer.
      const mayBeShort = !(exists && isFirst) && (row.length > 1 || columns.length === 2);
      if (row.length > columns.length || (row.length < columns.length && !mayBeShort)) {
        throw new ShellError(
          `expected ${count(columns.length, "column")} but found ${row.length} in ${preview(row.join(source.separator))}`,
          {
            hint: `Drop the line (--skip N drops the first ones), or name the separator: ${separatorFlag}`,
          },
        );
      }
      if (row.length < columns.length && short++ < maxReportedRows) {
        warn(
          `expected ${columns.length} columns but found ${row.length} in ${preview(row.join(source.separator))}; the rest are NULL`,
        );
      }
      for (let index = row.length; index < columns.length; index++) insert.bind(index, nullValue);
      for (let index = 0; index < row.length; index++) insert.bindText(index, row[index] as string);
      try {
        insert.step();
      } catch (error) {
        if (!(error instanceof SqlError && /constraint failed|mismatch|cannot store/.test(error.message))) throw error;
        if (refused++ < maxReportedRows)
          warn(`INSERT failed: ${error.message}, for ${preview(row.join(source.separator))}`);
      }
    }
  }
  // A separator at the end of each line makes a column with no name and no values.
  const hasSpareColumn = !exists && columns.length > 1 && columns.at(-1) === "?";
  if (hasSpareColumn && database.run(`SELECT 1 FROM ${name} WHERE "?" != '' LIMIT 1`).length === 0) {
    database.run(`ALTER TABLE ${name} DROP COLUMN "?"`);
  }
  const advice = {
    secondHeader: "--skip 1",
    dropFirst: exists ? "--skip one more line" : `DELETE FROM ${name} WHERE rowid = 1`,
    dropLast: `DELETE FROM ${name} WHERE rowid = last_insert_rowid()`,
  };
  for (const note of odd.notes(advice)) warn(note);
  if (short > maxReportedRows) warn(`${short} rows in all were too short`);
  return refused;
}

function rowsWithHeader(source: ImportInput, warn: (message: string) => void): [header: string[], rows: Rows] {
  if (source.rowSeparator !== undefined) {
    const next = unquotedRows(source, source.rowSeparator);
    return [next() ?? [], next];
  }
  const reader = new TableReader(source.text, { ...source, separatorFlag });
  for (const note of reader.notes) warn(note);
  const { header } = reader;
  // A space after each separator of the header is layout, in the rows too.
  const isSpaced = header.length > 1 && header.slice(1).every((name) => name.startsWith(" "));
  return [header, () => (isSpaced ? reader.next(true)?.map((field) => field.trimStart()) : reader.next(true))];
}

/** For a table that exists, every row is data, and the table's width tells whether the separator is right. */
function rowsForColumns(source: ImportInput, columns: string[], warn: (message: string) => void): Rows {
  if (source.rowSeparator !== undefined) return unquotedRows(source, source.rowSeparator);
  const { text } = source;
  const rowsBy = (separator: string): Rows => {
    const scanner = new RowScanner(text, separator);
    return () => {
      let row = scanner.next();
      while (row?.every((field) => field.trim() === "")) row = scanner.next();
      return row && row.length > columns.length && row.slice(columns.length).join("") === ""
        ? row.slice(0, columns.length)
        : row;
    };
  };
  const fits = rowsBy(source.separator)()?.length === columns.length;
  const { separator } = fits ? source : new TableReader(text, { ...source, separatorFlag });
  if (rowsBy(separator)()?.every((field, index) => field.trim().toLowerCase() === columns[index]?.toLowerCase())) {
    warn("the table exists, so the header was imported as a row. Use --skip 1");
  }
  return rowsBy(separator);
}

function unquotedRows({ text, separator }: ImportInput, rowSeparator: string): Rows {
  let start = 0;
  return () => {
    while (text.startsWith(rowSeparator, start)) start += rowSeparator.length;
    if (start >= text.length) return undefined;
    const row = text.slice(start, endOfRow(text, start, rowSeparator));
    start += row.length;
    return row.split(separator, maxColumns + 1);
  };
}

function endOfRow(text: string, start: number, rowSeparator: string): number {
  const end = text.indexOf(rowSeparator, start);
  return end < 0 ? text.length : end;
}

/** As sqlite3 does, it adds the position to each name that is there twice. */
function distinctNames(header: string[], warn: (message: string) => void): string[] {
  const names = header.map((name) => name.trim() || "?");
  const uses = new Map<string, number>();
  for (const name of names) uses.set(name.toLowerCase(), (uses.get(name.toLowerCase()) ?? 0) + 1);
  const distinct = names.map((name, index) => (uses.get(name.toLowerCase()) === 1 ? name : `${name}_${index + 1}`));
  const renamed = distinct.filter((name, index) => name !== names[index]);
  if (renamed.length > 0) warn(`columns with the same name were renamed: ${renamed.join(", ")}`);
  return distinct;
}

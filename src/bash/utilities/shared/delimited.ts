import { ShellError } from "../../runtime/errors.js";
import { count } from "../../text/prose.js";
import { preview } from "../../text/text.js";
import { savedText } from "./saved-text.js";

const separators = [",", ";", "\t", "|"];
/** The rows that are looked at to find the separator and the header. */
const sampleRows = 30;
const quote = 34;
const newline = 10;
const carriageReturn = 13;

/** Splits text into rows of fields by RFC 4180, with any line ending. It skips nothing and guesses nothing. */
export class RowScanner {
  /** Where the next row starts. */
  offset = 0;
  private rowStart = 0;
  private readonly text: string;
  private readonly separator: number;

  constructor(text: string, separator: string) {
    this.text = text;
    this.separator = separator.charCodeAt(0);
  }

  /** The line on which the last row began. It is counted anew each time, so keep it for messages. */
  get line(): number {
    return this.text.slice(0, this.rowStart).split(/\r\n?|\n/).length;
  }

  next(): string[] | undefined {
    const { text, separator } = this;
    let at = this.offset;
    if (at >= text.length) return undefined;
    this.rowStart = at;
    const fields: string[] = [];
    for (; ; at++) {
      const start = at;
      let code = text.charCodeAt(at);
      while (code === 32 && separator !== 32) code = text.charCodeAt(++at);
      const opening = code === quote ? at : -1;
      if (opening >= 0) at = this.closingQuote(opening) + 1;
      const rest = at;
      for (; at < text.length; at++) {
        code = text.charCodeAt(at);
        if (code === separator || code === newline || code === carriageReturn) break;
      }
      if (opening < 0) fields.push(text.slice(start, at));
      else if (at > rest && text.slice(rest, at).trim() !== "") fields.push(this.partlyQuoted(start, rest, at));
      else fields.push(unquoted(text.slice(opening + 1, rest - 1)));
      if (at >= text.length || code !== separator) break;
    }
    this.offset = at + (text.startsWith("\r\n", at) ? 2 : 1);
    return fields;
  }

  private closingQuote(opening: number): number {
    let at = this.text.indexOf('"', opening + 1);
    while (at >= 0 && this.text.charCodeAt(at + 1) === quote) at = this.text.indexOf('"', at + 2);
    if (at >= 0) return at;
    throw this.neverClosed();
  }

  /** In `"Weird Al" Yankovic` the quotes are part of the value. Across lines, a stray quote has swallowed rows. */
  private partlyQuoted(start: number, afterQuote: number, end: number): string {
    const field = this.text.slice(start, end);
    if (/[\r\n]/.test(field) && !separators.includes(this.text.charAt(afterQuote))) throw this.neverClosed();
    return field;
  }

  private neverClosed(): ShellError {
    return new ShellError(`line ${this.line}: a quoted field is never closed`, {
      hint: 'The text may be cut short. A " inside a quoted field is written "".',
    });
  }
}

function unquoted(field: string): string {
  const text = field.includes('"') ? field.replaceAll('""', '"') : field;
  return text.includes("\r") ? text.replaceAll("\r\n", "\n") : text;
}

interface TableOptions {
  separator: string;
  /** The user named the separator, so no other is tried. */
  isChosen?: boolean;
  /** How this command is told the separator, for errors: `--csv-separator ';'`. */
  separatorFlag: string;
}

/** Reads a table as people and spreadsheets save it. Every row is as wide as the header, or reading fails. */
export class TableReader {
  /** The first row of the table. Empty if there is none. */
  readonly header: string[];
  readonly separator: string;
  /** What was left out, for stderr. */
  readonly notes: string[] = [];
  private readonly rows: RowScanner;
  private readonly separatorFlag: string;

  constructor(content: string, { separator, isChosen, separatorFlag }: TableOptions) {
    const saved = savedText(content);
    const declared = /^"?sep=(.)"?[,;\t]*(?=[\r\n])/i.exec(saved);
    const text = saved.slice(declared?.[0].length ?? 0);
    this.separator = declared?.[1] ?? (isChosen ? separator : likeliestSeparator(text, separator));
    this.separatorFlag = separatorFlag;
    this.rows = new RowScanner(text, this.separator);
    for (let left = titleRows(sample(text, this.separator)); left > 0; left--) {
      const title = (nextFilled(this.rows) as string[]).filter(isFilled).join(this.separator);
      this.notes.push(`skipped line ${this.rows.line}, a title above the header: ${preview(title)}`);
    }
    this.header = nextFilled(this.rows) ?? [];
    const other = isChosen && this.header.length === 1 ? likeliestSeparator(text, separator) : separator;
    if (other !== separator) this.notes.push(`read as one column, though ${preview(other)} seems to separate fields`);
  }

  /** The next row that is not blank. One that is too short is an error, unless the caller `takesShortRows`. */
  next(takesShortRows = false): string[] | undefined {
    const row = nextFilled(this.rows);
    const width = this.header.length;
    if (!row || row.length === width || (takesShortRows && row.length < width)) return row;
    if (row.length > width && !row.slice(width).some(isFilled)) return row.slice(0, width);
    const found = `${count(row.length, "field")} where the header has ${width}`;
    throw new ShellError(`line ${this.rows.line} has ${found}: ${preview(row.join(this.separator))}`, {
      hint: `Quote fields that hold ${preview(this.separator)}, drop the line (sed ${this.rows.line}d), or name another separator: ${this.separatorFlag}`,
    });
  }
}

const isFilled = (field: string): boolean => field.trim() !== "";

function nextFilled(rows: RowScanner): string[] | undefined {
  let row = rows.next();
  while (row && !row.some(isFilled)) row = rows.next();
  return row;
}

function sample(text: string, separator: string): string[][] {
  const scanner = new RowScanner(text.slice(0, 256 * 1024), separator);
  const rows: string[][] = [];
  try {
    for (let row = nextFilled(scanner); row && rows.length < sampleRows; row = nextFilled(scanner)) rows.push(row);
  } catch (error) {
    // An open quote ends the sample. If it is a real fault, reading the table reports it.
    if (!(error instanceof ShellError)) throw error;
  }
  return rows;
}

/** The leading rows that hold a single value, when a header and rows of one greater width follow. */
function titleRows(rows: string[][]): number {
  const titles = rows.findIndex((row) => row.filter(isFilled).length > 1);
  const [header, first] = rows.slice(titles);
  if (titles <= 0 || !header || header.length !== first?.length) return 0;
  // `,total` above `north,5` is a header whose first column has no name.
  const isTitle = (row: string[]): boolean => isFilled(row[0] as string);
  return rows.slice(0, titles).every(isTitle) && !header.some((name) => /^-?[\d.]+$/.test(name)) ? titles : 0;
}

/** The separator under which most rows are as wide as a header of several columns. `usual` wins a tie. */
function likeliestSeparator(text: string, usual: string): string {
  let best = { separator: usual, score: 0 };
  for (const separator of new Set([usual, ...separators])) {
    const rows = sample(text, separator);
    const table = rows.slice(titleRows(rows));
    const width = table[0]?.length ?? 0;
    const score = width > 1 ? table.filter((row) => row.length === width).length : 0;
    if (score > best.score) best = { separator, score };
  }
  return best.separator;
}

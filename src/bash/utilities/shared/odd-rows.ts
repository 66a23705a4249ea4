import { count } from "../../text/prose.js";
import { preview } from "../../text/text.js";

/** How the command that reads the table is told to leave out a row. */
interface RowAdvice {
  /** To take the names from the second row. */
  secondHeader: string;
  dropFirst: string;
  dropLast: string;
}

/** The rows that are looked at to tell which columns hold numbers. */
const sampleRows = 20;
const startsAsNumber = /^\s*[-+(]?[$€£]?\.?\d/;
const noValue = /^\s*(?:|-+|\?|n\/?a|nan|null|none|unknown|tbd)\s*$/i;
const totalLabel =
  /^\s*(?:(?:grand |sub)?totals?|sum|summe|gesamt(?:summe)?|totale|totaal|suma|итого|合计|合計)\s*:?\s*$/i;

/** Finds the rows of a table that are no data: the header once more, a row of units or names, a row of totals. */
export class OddRows {
  private readonly header: readonly string[];
  /** Headerless data may well hold its first row twice. */
  private readonly hasNames: boolean;
  private readonly first: string[][] = [];
  private last: string[] = [];
  private repeats = 0;

  /** `header` is empty where the text has none. */
  constructor(header: readonly string[]) {
    this.header = header;
    this.hasNames = header.length > 1 && !header.every((name) => startsAsNumber.test(name) || name === "");
  }

  /** Call it with each row. It is false for a copy of the header, as where pages were joined. */
  isData(row: string[]): boolean {
    const { header } = this;
    if (row[0] === header[0] && this.hasNames && header.every((name, column) => name === row[column])) {
      this.repeats++;
      return false;
    }
    if (this.first.length < sampleRows) this.first.push(row);
    this.last = row;
    return true;
  }

  /** Units and totals cannot be told from data for certain, so they are kept, and named here. */
  notes({ secondHeader, dropFirst, dropLast }: RowAdvice): string[] {
    const [first = []] = this.first;
    const shown = (row: string[]): string => preview(row.join(","));
    const notes = this.repeats > 0 ? [`skipped ${count(this.repeats, "repeat")} of the header`] : [];
    if (this.startsWithLabels()) {
      notes.push(
        `the first row looks like units or names, and was read as data: ${shown(first)}. To drop it: ${dropFirst}${this.header.length > 0 ? `. To take it as the header: ${secondHeader}` : ""}`,
      );
    } else if (this.header.slice(1, -1).includes("")) {
      notes.push(`some columns have no name. If the names are in the next row, use ${secondHeader}`);
    }
    if (this.endsWithTotals()) {
      notes.push(`the last row looks like totals, and was read as data: ${shown(this.last)}. To drop it: ${dropLast}`);
    }
    if (this.isSplitBySpaces())
      notes.push("read as one column, though spaces seem to separate fields; awk reads those");
    return notes;
  }

  /** The first row has no number, and has words above a column of numbers. */
  private startsWithLabels(): boolean {
    const [first = [], ...rest] = this.first;
    return (
      !first.some((cell) => startsAsNumber.test(cell)) &&
      first.some((cell, column) => !noValue.test(cell) && holdsNumbers(rest, column))
    );
  }

  private endsWithTotals(): boolean {
    const label = this.last.find((cell) => cell.trim() !== "") ?? "";
    return this.first.length > 1 && totalLabel.test(label) && this.last.some((cell) => startsAsNumber.test(cell));
  }

  /** Every line has as many words as the header, and those in one place are numbers. */
  private isSplitBySpaces(): boolean {
    if (this.header.length !== 1) return false;
    const [names = [], ...rows] = [this.header, ...this.first].map(([cell = ""]) => cell.trim().split(/\s+/, 100));
    return (
      names.length > 1 &&
      rows.every((row) => row.length === names.length) &&
      names.some((_, column) => holdsNumbers(rows, column)) &&
      // A date and a time make one value.
      !rows.some((row) => row.some((word) => /^\d\d?:\d\d/.test(word)))
    );
  }
}

function holdsNumbers(rows: string[][], column: number): boolean {
  const cells = rows.map((row) => row[column] ?? "").filter((cell) => !noValue.test(cell));
  return cells.length > 0 && cells.every((cell) => startsAsNumber.test(cell));
}

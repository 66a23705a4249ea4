import { byteLength } from "../../text/text.js";

/** A match, or as much of it as lies in one row. */
export interface MatchPart {
  /** What is printed, which with `-r` is the replacement. */
  text: string;
  /** In bytes from the start of the row. It is 0 unless the builder `measures`. */
  start: number;
  /** The match began in an earlier row. */
  continues: boolean;
}

/** A line of output, without its prefix and newline. */
export interface Row {
  text: string;
  parts: MatchPart[];
}

/** Puts together the rows of a run of matching lines, from its matches and the text between them. */
export class RowBuilder {
  private readonly rows: Row[] = [];
  private readonly spansLines: boolean;
  private readonly measures: boolean;
  private row: Row = { text: "", parts: [] };
  private size = 0;

  /** Unless matches may span lines, a newline in a replacement starts no row of its own. */
  constructor(spansLines: boolean, measures: boolean) {
    this.spansLines = spansLines;
    this.measures = measures;
  }

  addGap(text: string): void {
    for (let from = 0; from < text.length; ) from = this.addLine(text, from, false);
  }

  /** Adds the line of the text that starts at `from`, and gives the start of the next. */
  addLine(text: string, from: number, isMatch: boolean): number {
    const newline = this.spansLines ? text.indexOf("\n", from) : -1;
    const piece = text.slice(from, newline < 0 ? text.length : newline);
    if (isMatch) this.row.parts.push({ text: piece, start: this.size, continues: from > 0 });
    this.row.text += piece;
    if (this.measures) this.size += byteLength(piece);
    if (newline < 0) return text.length;
    this.rows.push(this.row);
    this.row = { text: "", parts: [] };
    this.size = 0;
    return newline + 1;
  }

  finish(): Row[] {
    if (!this.spansLines || this.row.text !== "") this.rows.push(this.row);
    return this.rows;
  }
}

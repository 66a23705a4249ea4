import { lastOf } from "../../command/options.js";
import { byteLength, sliceChars, toBytes } from "../../text/text.js";
import { GrepPrinter } from "../grep/printer.js";
import { parseCount } from "../shared/flag-values.js";
import type { MatchedInput } from "./matches.js";
import type { RgInvocation, RgSettings } from "./options.js";
import type { MatchPart, Row } from "./rows.js";
import type { Statistics } from "./statistics.js";

/** What stands before a line. */
interface Place {
  name: string | undefined;
  number: number;
  offset: number;
  separator: string;
}

/** grep's output, with ripgrep's headings, columns, replacements and shortened lines. */
export class RgPrinter extends GrepPrinter {
  /** Counted only for `--stats` and `--json`. */
  bytesPrinted = 0;
  protected matches: MatchedInput | undefined;
  /** Of the line that comes next. */
  protected place: Place = { name: undefined, number: 0, offset: 0, separator: ":" };
  protected readonly rgSettings: RgSettings;
  private readonly invocation: RgInvocation;
  private readonly usesHeadings: boolean;
  private readonly maxColumns: number;
  private fileName: string | undefined;
  private needsHeading = false;
  /** The rows of the present run of matching lines, how many have been printed, and how many lines are to come. */
  private rows: Row[] = [];
  private rowsPrinted = 0;
  private linesLeft = 0;
  private rowOffset = 0;

  constructor(settings: RgSettings, invocation: RgInvocation) {
    super(settings, invocation.io);
    const { vimgrep, maxColumns = "0" } = invocation.options;
    this.rgSettings = settings;
    this.invocation = invocation;
    this.usesHeadings = lastOf(invocation, "heading", "noHeading") === "heading" && !vimgrep;
    this.maxColumns = parseCount(maxColumns, "number of columns");
  }

  startFile(name: string | undefined, matches: MatchedInput | undefined): void {
    this.fileName = name;
    this.needsHeading = this.usesHeadings;
    this.matches = matches;
    this.bytesPrinted = this.linesLeft = 0;
  }

  endFile(_statistics: Statistics): void {}

  summary(statistics: Statistics): string {
    return this.invocation.options.stats ? String(statistics) : "";
  }

  override add(text: string): void {
    const { stats, json } = this.invocation.options;
    if (stats || json) this.bytesPrinted += byteLength(text);
    super.add(text);
  }

  override startGroup(): void {
    if (!this.needsHeading) super.startGroup();
    else {
      const { newline } = this.rgSettings;
      this.add(`${this.hasGroup ? newline : ""}${this.name(this.fileName, newline)}`);
      [this.needsHeading, this.hasGroup] = [false, true];
    }
  }

  /** Where the matches are known, a line may become several, so `line` writes the prefixes. */
  override prefix(name: string | undefined, number: number, offset: number, separator: string): string {
    const shownName = this.usesHeadings ? undefined : name;
    if (!this.matches) {
      this.place.separator = separator;
      return super.prefix(shownName, number, offset, separator);
    }
    this.place = { name: shownName, number, offset, separator };
    return "";
  }

  override line(text: string): string {
    if (!this.matches) return this.shortened(text);
    if (!this.isMatchingLine) return this.lead(this.place.number, this.place.offset) + this.shortened(text);
    if (this.linesLeft === 0) {
      const taken = this.matches.take() ?? text;
      if (typeof taken === "string") return this.lead(this.place.number, this.place.offset) + this.shortened(taken);
      const { rows, lineCount } = taken;
      [this.rows, this.rowsPrinted, this.linesLeft, this.rowOffset] = [rows, 0, lineCount, this.place.offset];
    }
    // Each line gets one row, and the last line all that are left.
    const end = Math.min(--this.linesLeft === 0 ? this.rows.length : this.rowsPrinted + 1, this.rows.length);
    let output = "";
    for (let { number } = this.place; this.rowsPrinted < end; number++) {
      const row = this.rows[this.rowsPrinted++] as Row;
      output += this.row(row, number, this.rowOffset);
      if (this.rgSettings.byteOffset) this.rowOffset += byteLength(row.text) + 1;
    }
    return output;
  }

  override match(text: string): string {
    return this.shortened(text, [], this.rgSettings.newline, 0);
  }

  protected get isMatchingLine(): boolean {
    return this.place.separator === ":" && !this.rgSettings.invert;
  }

  private row({ text, parts }: Row, number: number, offset: number): string {
    const { options, io } = this.invocation;
    const { onlyMatching } = this.rgSettings;
    const column = (part: MatchPart | undefined): string =>
      options.column || options.vimgrep ? `${(part?.start ?? 0) + 1}:` : "";
    if (!onlyMatching && !options.vimgrep)
      return this.lead(number, offset, column(parts[0])) + this.shortened(text, parts);
    const whole = onlyMatching ? undefined : this.shortened(text, parts);
    let output = "";
    for (const part of parts) {
      const spansLines = this.matches?.spansLines;
      const match = spansLines && options.crlf ? part.text.replace(/\r$/, "") : part.text;
      if (onlyMatching ? match === "" && spansLines : part.continues) continue;
      output += this.lead(number, offset + part.start, column(part)) + (whole ?? this.match(match));
      io.budget.checkSize(output.length);
    }
    return output;
  }

  private lead(number: number, offset: number, column = ""): string {
    const { name, separator } = this.place;
    const { lineNumber, byteOffset } = this.rgSettings;
    const numbered = this.name(name, separator) + (lineNumber ? number + separator : "");
    return numbered + column + (byteOffset ? offset + separator : "");
  }

  /** The text after `--trim` and `-M`, with its ending. For `-M`, a whole line's length includes its newline. */
  private shortened(text: string, parts: MatchPart[] = [], ending = "\n", newlineSize = 1): string {
    const { trim, crlf, maxColumnsPreview } = this.invocation.options;
    const shown = trim ? text.replace(crlf ? /^[ \t\v\f]+/ : /^[ \t\v\f\r]+/, "") : text;
    if (this.maxColumns === 0 || byteLength(shown) + newlineSize <= this.maxColumns) return shown + ending;
    const { newline } = this.rgSettings;
    if (!maxColumnsPreview) {
      const kind = this.place.separator === "-" ? "context" : "matching";
      const tellsCount = parts.length > 0 && !this.matches?.spansLines;
      return `[Omitted long ${tellsCount ? `line with ${parts.length} matches` : `${kind} line`}]${newline}`;
    }
    const preview = sliceChars(shown, 0, this.maxColumns);
    const cut = byteLength(preview) + text.length - shown.length;
    const more = parts.filter(({ start }) => start >= cut).length;
    const note = parts.length > 0 ? `${more} more ${more === 1 ? "match" : "matches"}` : "omitted end of long line";
    return `${preview} [... ${note}]${newline}`;
  }
}

/** `--json`: a line for each event. */
export class JsonPrinter extends RgPrinter {
  private path = {};
  private hasBegun = false;

  override startFile(name: string | undefined, matches: MatchedInput | undefined): void {
    super.startFile(undefined, matches);
    this.path = jsonText(name ?? "");
    this.hasBegun = false;
  }

  override endFile(stats: Statistics): void {
    if (this.hasBegun) this.add(event("end", { path: this.path, binary_offset: null, stats }));
  }

  override summary(stats: Statistics): string {
    return event("summary", { elapsed_total: stats.elapsed, stats });
  }

  override startGroup(): void {
    if (!this.hasBegun) this.add(event("begin", { path: this.path }));
    this.hasBegun = true;
  }

  override line(text: string): string {
    const { separator, number, offset } = this.place;
    const taken = this.isMatchingLine ? this.matches?.take() : undefined;
    const parts = (typeof taken === "object" && taken.rows[0]?.parts) || [];
    const lacksNewline = offset + byteLength(text) === this.matches?.size;
    return event(separator === ":" ? "match" : "context", {
      path: this.path,
      lines: jsonText(lacksNewline ? text : `${text}\n`),
      line_number: this.rgSettings.lineNumber ? number : null,
      absolute_offset: offset,
      submatches: parts.map(({ text, start }) => ({ match: jsonText(text), start, end: start + byteLength(text) })),
    });
  }
}

const event = (type: string, data: object): string => `${JSON.stringify({ type, data })}\n`;

const jsonText = (text: string): object =>
  text.isWellFormed() ? { text } : { bytes: toBytes(text).toString("base64") };

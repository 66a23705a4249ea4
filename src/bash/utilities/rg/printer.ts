import { lastOf } from "../../command/options.js";
import { byteLength, sliceChars } from "../../text/text.js";
import type { GrepSettings } from "../grep/options.js";
import { GrepPrinter } from "../grep/printer.js";
import { parseCount } from "../shared/flag-values.js";
import type { Places } from "./matches.js";
import type { RgInvocation } from "./options.js";
import type { Statistics } from "./statistics.js";

/** grep's output, with ripgrep's headings, columns and shortened lines. */
export class RgPrinter extends GrepPrinter {
  /** Counted only for `--stats` and `--json`. */
  bytesPrinted = 0;
  protected places: Places | undefined;
  private readonly invocation: RgInvocation;
  private readonly usesHeadings: boolean;
  private readonly maxColumns: number;
  private heading: string | undefined;
  private hasHeading = false;
  /** For `--vimgrep`, the prefixes of the present line's other matches. */
  private repeats: string[] = [];
  private isContext = false;

  constructor(settings: GrepSettings, invocation: RgInvocation) {
    super(settings, invocation.io);
    this.invocation = invocation;
    this.usesHeadings = lastOf(invocation, "heading", "noHeading") === "heading" && settings.report === "lines";
    this.maxColumns = parseCount(invocation.options.maxColumns ?? "0", "number of columns");
  }

  startFile(name: string | undefined, places: Places | undefined): void {
    this.heading = this.usesHeadings ? name : undefined;
    this.places = places;
    this.bytesPrinted = 0;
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
    if (this.heading === undefined) super.startGroup();
    else {
      this.add(`${this.hasHeading ? "\n" : ""}${this.name(this.heading, "\n")}`);
      [this.heading, this.hasHeading, this.hasGroup] = [undefined, true, true];
    }
  }

  override prefix(name: string | undefined, number: number, offset: number, separator: string): string {
    const { column, vimgrep, onlyMatching } = this.invocation.options;
    const prefix = super.prefix(this.usesHeadings ? undefined : name, number, offset, separator);
    this.isContext = separator === "-";
    if (!(column || vimgrep) || this.isContext) return prefix;
    const places = this.places?.get(number) ?? [];
    const shown = places.splice(0, vimgrep && !onlyMatching ? places.length : 1);
    const [first = prefix, ...others] = shown.map(({ start }) => `${prefix}${start + 1}:`);
    this.repeats = others;
    return first;
  }

  override line(text: string): string {
    const { options, io } = this.invocation;
    let shown = options.trim ? text.replace(/^[ \t]+/, "") : text;
    if (this.maxColumns > 0 && byteLength(shown) >= this.maxColumns) {
      shown = options.maxColumnsPreview
        ? `${sliceChars(shown, 0, this.maxColumns)} [... omitted end of long line]`
        : `[Omitted long ${this.isContext ? "context" : "matching"} line]`;
    }
    if (this.repeats.length === 0) return `${shown}\n`;
    io.budget.checkSize(this.repeats.length * shown.length);
    return ["", ...this.repeats.splice(0)].map((prefix) => `${prefix}${shown}\n`).join("");
  }
}

/** `--json`: a line for each event. */
export class JsonPrinter extends RgPrinter {
  private path = { text: "" };
  private hasBegun = false;
  private position = { type: "match", number: 0, offset: 0 };

  override startFile(name: string | undefined, places: Places | undefined): void {
    super.startFile(undefined, places);
    this.path = { text: name ?? "" };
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

  override prefix(_name: string | undefined, number: number, offset: number, separator: string): string {
    this.position = { type: separator === ":" ? "match" : "context", number, offset };
    return "";
  }

  override line(text: string): string {
    const { type, number, offset } = this.position;
    const submatches = this.places?.get(number) ?? [];
    return event(type, {
      path: this.path,
      lines: { text: `${text}\n` },
      line_number: number,
      absolute_offset: offset,
      submatches,
    });
  }
}

const event = (type: string, data: object): string => `${JSON.stringify({ type, data })}\n`;

import { byteLength, sliceChars } from "../../text/text.js";
import { type Settings, wholeNumber } from "../grep/options.js";
import { Printer } from "../grep/printer.js";
import { lastOf, type RgInvocation } from "./options.js";

/** grep's output, with ripgrep's headings, columns and shortened lines. */
export class RgPrinter extends Printer {
  readonly usesHeadings: boolean;
  private readonly invocation: RgInvocation;
  private readonly maxColumns: number;
  private heading: string | undefined;
  private hasHeading = false;
  private columns: Map<number, number[]> | undefined;
  /** For `--vimgrep`, the prefixes of the present line's other matches. */
  private repeats: string[] = [];
  private isContext = false;

  constructor(settings: Settings, invocation: RgInvocation) {
    super(settings, invocation.io);
    this.invocation = invocation;
    this.usesHeadings = lastOf(invocation, "heading", "noHeading") === "heading" && settings.report === "lines";
    this.maxColumns = wholeNumber(invocation.options.maxColumns ?? "0", "number of columns");
  }

  startFile(name: string | undefined, columns: Map<number, number[]> | undefined): void {
    this.heading = this.usesHeadings ? name : undefined;
    this.columns = columns;
  }

  override startGroup(): void {
    if (this.heading === undefined) {
      super.startGroup();
      return;
    }
    this.add(`${this.hasHeading ? "\n" : ""}${this.name(this.heading, "\n")}`);
    [this.heading, this.hasHeading, this.hasGroup] = [undefined, true, true];
  }

  override prefix(name: string | undefined, number: number, offset: number, separator: string): string {
    const { options } = this.invocation;
    const prefix = super.prefix(this.usesHeadings ? undefined : name, number, offset, separator);
    this.isContext = separator === "-";
    if (!this.columns || this.isContext) return prefix;
    const columns = this.columns.get(number) ?? [];
    const [first = prefix, ...others] = columns
      .splice(0, options.onlyMatching ? 1 : columns.length)
      .map((column) => `${prefix}${column}:`);
    this.repeats = others;
    return first;
  }

  override line(text: string): string {
    const { options } = this.invocation;
    let shown = options.trim ? text.replace(/^[ \t]+/, "") : text;
    if (this.maxColumns > 0 && byteLength(shown) >= this.maxColumns) {
      shown = options.maxColumnsPreview
        ? `${sliceChars(shown, 0, this.maxColumns)} [... omitted end of long line]`
        : `[Omitted long ${this.isContext ? "context" : "matching"} line]`;
    }
    if (this.repeats.length === 0) return `${shown}\n`;
    this.invocation.io.budget.checkSize(this.repeats.length * shown.length);
    return ["", ...this.repeats.splice(0)].map((prefix) => `${prefix}${shown}\n`).join("");
  }
}

import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";

export const tableModes = ["box", "column", "markdown", "table"] as const;
const rowModes = [
  "ascii",
  "csv",
  "count",
  "html",
  "insert",
  "jobject",
  "json",
  "line",
  "list",
  "off",
  "quote",
  "tabs",
] as const;

export type TableMode = (typeof tableModes)[number];
export type RowMode = (typeof rowModes)[number];

const separators: Partial<Record<RowMode | TableMode, [column: string, row: string]>> = {
  ascii: ["\x1f", "\x1e"],
  csv: [",", "\r\n"],
  list: ["|", "\n"],
  quote: [",", "\n"],
  tabs: ["\t", "\n"],
};

/** How results are shown. */
export class Format {
  mode: RowMode | TableMode = "list";
  /** Unless set, only tables and HTML have them. */
  headers: boolean | undefined;
  columnSeparator = "|";
  rowSeparator = "\n";
  nullText = "";
  escapes = true;
  /** Tables show values as SQL literals. */
  quotes = false;
  /** 0 fits the column to its values; a negative width aligns right. */
  widths: number[] = [];
  wrap = 0;
  tableName = "tab";

  /** Takes the arguments of `.mode`. */
  change(args: readonly string[]): void {
    const words = [...args];
    const value = (flag: string): string => {
      if (words.length === 0) throw new ShellError(`missing argument to ${flag}`);
      return words.shift() as string;
    };
    for (let word = words.shift(); word !== undefined; word = words.shift()) {
      const flag = word.replace(/^--?/, "--");
      if (flag === "--colsep") this.columnSeparator = value(flag);
      else if (flag === "--rowsep") this.rowSeparator = value(flag);
      else if (flag === "--null") this.nullText = value(flag);
      else if (flag === "--tablename") this.tableName = value(flag);
      else if (flag === "--escape") this.escapes = value(flag) !== "off";
      else if (flag === "--title" || flag === "--titles") this.headers = parseSwitch(value(flag));
      else if (flag === "--wrap") this.wrap = Math.abs(parseNumber(value(flag)));
      else if (flag === "--widths") this.widths = value(flag).split(",").map(parseNumber);
      else if (flag === "--wordwrap") parseSwitch(value(flag));
      else if (flag === "--quote") this.quotes = /^(on|off)$/.test(words[0] ?? "") ? parseSwitch(value(flag)) : true;
      else if (flag === "--noquote") this.quotes = false;
      else if (flag.startsWith("--")) {
        if (flag !== "--ww") throw new ShellError(`unsupported option ${preview(word)} for .mode`);
      } else if (this.mode === "insert" && args[0] !== word) this.tableName = word;
      else this.setMode(word);
    }
  }

  private setMode(name: string): void {
    const wanted = name === "qbox" ? "box" : name.toLowerCase().replace(/^(line|column)s$/, "$1");
    // A mode may be shortened. `tab` is tabs and `j` is json.
    const modes = ["line", "column", "tabs", "json", ...rowModes, ...tableModes] as const;
    const mode = wanted === "" ? undefined : modes.find((candidate) => candidate.startsWith(wanted));
    if (!mode) {
      throw new ShellError(
        `unsupported mode ${preview(name)}. Use one of: ${[...rowModes, ...tableModes].sort().join(" ")}`,
      );
    }
    this.mode = mode;
    this.quotes = name === "qbox";
    [this.columnSeparator, this.rowSeparator] = separators[mode] ?? [this.columnSeparator, this.rowSeparator];
  }
}

export function parseSwitch(word: string | undefined): boolean {
  if (/^(on|yes|true|1)$/i.test(word ?? "")) return true;
  if (/^(off|no|false|0)$/i.test(word ?? "")) return false;
  throw new ShellError(`expected on or off, not ${preview(word ?? "")}`);
}

export function parseNumber(word: string | undefined): number {
  if (/^[-+]?\d{1,9}$/.test(word ?? "")) return Number(word);
  throw new ShellError(`expected a whole number, not ${preview(word ?? "")}`);
}

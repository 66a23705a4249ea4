import { displayWidth } from "../../bash/text/display-width.js";
import { clip, escapeUnseen } from "../../bash/text/prose.js";

const digits = new Intl.NumberFormat("en-US");

export function figure(amount: number): string {
  return digits.format(amount);
}

/** Untrusted text on one line. What a terminal would obey or hide is spelt out, so that two names never look the same. */
export function shown(text: string, max = 80): string {
  return escapeUnseen(clip(text, max).replaceAll("\n", "\\n").replaceAll("\t", "\\t"));
}

/** Aligns the rows. `alignment` has an `l` or an `r` for each column. */
export function table(alignment: string, rows: readonly string[][]): string[] {
  const widths = [...alignment].map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, displayWidth(row[column] ?? "")), 0),
  );
  const pad = (cell: string, column: number): string => {
    const space = " ".repeat((widths[column] as number) - displayWidth(cell));
    return alignment[column] === "r" ? space + cell : cell + space;
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** Blocks of lines, with an empty line between those that have any. */
export function page(blocks: readonly string[][]): string {
  const filled = blocks.filter((lines) => lines.length > 0);
  return `${filled.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** JSON that is safe to print on a terminal. */
export function jsonPage(report: object): string {
  return `${escapeUnseen(JSON.stringify(report, null, 2))}\n`;
}

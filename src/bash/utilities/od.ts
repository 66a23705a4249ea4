import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import { dump } from "./shared/dump.js";
import { type DumpFormat, parseFormats, printableText } from "./shared/dump-formats.js";
import { parseChoice, parseCount, parseOffset } from "./shared/flag-values.js";

const shorthands: Record<string, string> = {
  a: "a",
  b: "o1",
  c: "c",
  d: "u2",
  i: "d4",
  l: "d8",
  o: "o2",
  s: "d2",
  x: "x2",
};
const addressForms = { o: [8, 7], d: [10, 7], x: [16, 6], n: undefined };
const widestLine = 64 * 1024;

export const od: Command = defineCommand({
  name: "od",
  summary: "Show bytes as numbers or characters",
  operands: "[FILE]...",
  options: {
    ...Object.fromEntries(Object.keys(shorthands).map((letter) => [letter, { short: letter }])),
    c: { short: "c", help: "characters and escapes" },
    format: { short: "t", value: "TYPE", help: "a, c, or d, o, u or x with a size, such as x1; z adds text" },
    addressRadix: { short: "A", value: "d|o|x|n", help: "how to show offsets; n for not at all" },
    skipBytes: { short: "j", value: "N", help: "skip N bytes" },
    readBytes: { short: "N", value: "N", help: "at most N bytes" },
    width: { short: "w", value: "N", optional: true, help: "bytes on each line (16)" },
    outputDuplicates: { short: "v", help: "no * for repeated lines" },
  },
  async run({ options, operands, sequence, io }) {
    const types = sequence.map(([key, value]) => (key === "format" ? value : (shorthands[key] ?? "")));
    const formats = parseFormats(types.join("") || "o2");
    const [radix, digits = 0] =
      addressForms[parseChoice(options.addressRadix ?? "o", "-A", ["d", "o", "x", "n"])] ?? [];
    const address = (offset: number): string => (radix ? offset.toString(radix).padStart(digits, "0") : "");
    const width = lineWidth(options.width, formats);
    const limit = options.readBytes === undefined ? Infinity : parseOffset(options.readBytes, "byte count");
    const start = parseOffset(options.skipBytes ?? "0", "skip");
    const render = lineRenderer(formats, width, " ".repeat(digits));
    return dump(io, operands, {
      start,
      limit,
      width,
      showsRepeats: options.outputDuplicates,
      showsZeroLength: true,
      address,
      render,
    });
  },
});

function lineWidth(text: string | undefined, formats: DumpFormat[]): number {
  const width = text === undefined ? 16 : parseCount(text || "32", "width", 1);
  if (width * formats.length <= widestLine && formats.every(({ size }) => width % size === 0)) return width;
  throw new ShellError(`invalid width ${width}`, { hint: `Give a multiple of the type's size, up to ${widestLine}.` });
}

/** One row for each format. Narrower rows are spread out, so that each value stands under its bytes. */
function lineRenderer(formats: DumpFormat[], width: number, indent: string): (line: Buffer) => string {
  const rowWidth = Math.max(...formats.map((format) => ((format.width + 1) * width) / format.size));
  const padded = Buffer.alloc(width);
  const renderRow = ({ size, showsText, render }: DumpFormat, line: Buffer): string => {
    let row = "";
    for (let at = 0; at < line.length; at += size) {
      const end = Math.ceil((rowWidth * (at + size)) / width);
      row += render(padded, at).padStart(end - row.length);
    }
    return showsText ? `${row.padEnd(rowWidth)}  >${printableText(line)}<\n` : `${row}\n`;
  };
  return (line) => {
    padded.fill(0, line.copy(padded));
    return formats.map((format) => renderRow(format, line)).join(indent);
  };
}

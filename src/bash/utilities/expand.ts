import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import { byteInput } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { parseCount } from "./shared/flag-values.js";
import { splitFields } from "./shared/split-fields.js";

const mostStops = 1000;

export const expand: Command = defineCommand({
  name: "expand",
  summary: "Turn tabs into spaces",
  operands: "[FILE]...",
  options: {
    tabs: { short: "t", value: "N|LIST", digits: true, repeat: true, help: "every N columns (8), or at these" },
    initial: { short: "i", help: "only at the start of lines" },
  },
  run({ options, operands, io }) {
    const nextStop = parseStops(options.tabs?.join(",") ?? "8");
    const writer = new ByteWriter(io);
    let column = 0;
    let converting = true;
    const render = (piece: string): string => {
      if (piece === "\t" && converting) {
        const width = nextStop(column) - column;
        io.budget.checkSize(width);
        column += width;
        return " ".repeat(width);
      }
      if (piece === "\n") column = 0;
      else column = piece === "\b" ? Math.max(column - 1, 0) : column + piece.length;
      converting = piece === "\n" || !options.initial || (converting && /^ +$/.test(piece));
      return piece;
    };
    return io.eachInput(operands, async (input) => {
      for await (const chunk of io.chunks(byteInput(input))) {
        await writer.writeEach(chunk.match(/[^\t\n\b]+|./gs) ?? [], render);
      }
    });
  },
});

/** The last stop may be `+N`, for every N columns after the others, or `/N`, for each later multiple of N. */
function parseStops(list: string): (column: number) => number {
  const fields = splitFields(list.trim(), /[, ]+/, mostStops).filter((field) => field !== "");
  const [, kind, size] = /^([+/])(\d+)$/.exec(fields.at(-1) ?? "") ?? [];
  if (kind) fields.pop();
  if (fields.some((field) => /^[+/]/.test(field))) throw new ShellError("only the last tab size may start with + or /");
  const stops = fields.map((stop) => parseCount(stop, "tab size", 1));
  if (stops.some((stop, index) => stop <= (stops[index - 1] ?? 0))) throw new ShellError("tab sizes must be ascending");
  const every = Number(size) || (stops.length > 1 ? 1 : (stops.pop() ?? 8));
  const last = stops.at(-1) ?? 0;
  const origin = kind === "+" ? last : 0;
  return (column) =>
    column >= last ? column + every - ((column - origin) % every) : (stops.find((stop) => stop > column) as number);
}

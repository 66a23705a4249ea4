import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../io/errors.js";
import { after, type Maybe } from "../io/maybe.js";
import { type Input, PulledInput } from "../io/streams.js";
import { byteGroups } from "./byte-strings.js";
import { ByteWriter } from "./byte-writer.js";
import { parseChoice, parseCount, parseOffset } from "./flag-values.js";
import { type DumpFormat, parseFormats, printableText } from "./od-formats.js";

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
    let offset = parseOffset(options.skipBytes ?? "0", "skip");
    const inputs: Input[] = [];
    const status = await io.eachInput(operands, (input) => void inputs.push(input));
    if (inputs.length === 0) return status;
    const input = concatenated(inputs);
    await skip(io, input, offset);
    const render = lineRenderer(formats, width, " ".repeat(digits));
    const writer = new ByteWriter(io);
    let previous: Buffer | undefined;
    let repeating = false;
    for await (const bytes of byteGroups(io, input, width, limit)) {
      for (let at = 0; at < bytes.length; at += width) {
        const line = bytes.subarray(at, at + width);
        const repeats: boolean = !options.outputDuplicates && previous !== undefined && line.equals(previous);
        const pause = writer.write(repeats ? (repeating ? "" : "*\n") : address(offset) + render(line));
        if (pause) await pause;
        repeating = repeats;
        previous = line;
        offset += line.length;
      }
      await writer.flush();
    }
    if (radix) await io.print(`${address(offset)}\n`);
    return status;
  },
});

function lineWidth(text: string | undefined, formats: DumpFormat[]): number {
  const width = text === undefined ? 16 : parseCount(text || "32", "width", 1);
  if (width * formats.length <= widestLine && formats.every(({ size }) => width % size === 0)) return width;
  throw new ShellError(`invalid width ${width}`, { hint: `Give a multiple of the type's size, up to ${widestLine}.` });
}

function concatenated(inputs: Input[]): Input {
  if (inputs.length === 1) return inputs[0] as Input;
  let index = 0;
  const all: Input = new PulledInput(
    "",
    (budget): Maybe<string | undefined> =>
      after(inputs[index]?.read(budget), (text) => text ?? (++index < inputs.length ? all.read(budget) : undefined)),
  );
  return all;
}

async function skip(io: Context, input: Input, count: number): Promise<void> {
  let skipped = 0;
  for await (const bytes of byteGroups(io, input, 1, count)) skipped += bytes.length;
  if (skipped < count) throw new ShellError("cannot skip past end of combined input");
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

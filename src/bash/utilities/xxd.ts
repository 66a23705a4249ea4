import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { OptionValues } from "../command/options.js";
import { FileError } from "../fs/errors.js";
import { Collector, type Input, textInput } from "../io/streams.js";
import { ShellError } from "../runtime/errors.js";
import { byteLength } from "../text/text.js";
import { byteGroups, byteLines } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { printableText } from "./shared/dump-formats.js";
import { parseOffset } from "./shared/flag-values.js";
import { tryOpen } from "./shared/input-files.js";
import { LineWrapper } from "./shared/line-wrapper.js";
import { refuseExtraOperands } from "./shared/operands.js";
import { takeFirst, takeLast } from "./shared/portions.js";

const table = {
  p: { short: "p", help: "plain hex" },
  r: { short: "r", help: "turn a dump back into bytes" },
  l: { short: "l", value: "N", help: "at most N bytes" },
  s: { short: "s", value: "N", help: "skip N bytes; -N starts N before the end" },
  c: { short: "c", value: "N", help: "bytes on each line (16; 30 with -p)" },
  g: { short: "g", value: "N", help: "bytes in each group (2)" },
  u: { short: "u", help: "upper case" },
  b: { short: "b", help: "bits" },
} as const;

type XxdOptions = OptionValues<typeof table>;

const widestLine = 256;
const wordOptions = /^--?(ps|plain|postscript|revert|len|seek|cols|groupsize|bits)$/;

export const xxd: Command = defineCommand({
  name: "xxd",
  summary: "Make a hex dump, or undo one",
  operands: "[INPUT [OUTPUT]]",
  options: table,
  rewriteArguments: (args) => args.map((arg) => arg.replace(wordOptions, (_, word: string) => `-${word[0]}`)),
  async run({ options, operands, io }) {
    refuseExtraOperands(operands, io, 2);
    if (options.b && (options.r || options.p)) throw new ShellError("-b cannot be used with -r or -p");
    if (options.r && options.s) throw new ShellError("-s is not supported with -r");
    const [source = "-", target = "-"] = operands;
    const input = tryOpen(io, source);
    if (input instanceof FileError) throw new ShellError(input.message, { exitCode: 2 });
    const writer = new ByteWriter(io, target === "-" ? io.stdout : io.openOutput(target));
    if (options.r) await (options.p ? revertPlain : revertDump)(io, input, writer, options);
    else await (options.p ? dumpPlain : dump)(await select(io, input, options), writer, options);
    return 0;
  },
});

interface Selection {
  offset: number;
  groups(size: number): AsyncGenerator<Buffer>;
}

async function select(io: Context, source: Input, { s: seek = "0", l: length }: XxdOptions): Promise<Selection> {
  const count = parseOffset(seek.replace(/^[+-]/, ""), "offset");
  const limit = length === undefined ? Infinity : parseOffset(length, "length");
  let input = source;
  let offset = count;
  if (seek.startsWith("-")) {
    const end = new Collector();
    offset = 0;
    const measure = (text: string): void => {
      offset += byteLength(text);
    };
    await takeLast(io, source, { count, terminator: undefined }, measure, (text) => end.write(text, io.budget));
    input = textInput(end.text);
  } else await takeFirst(io, source, { count, terminator: undefined }, () => {});
  return { offset, groups: (size) => byteGroups(io, input, size, limit) };
}

function hexOf(bytes: Buffer, { u }: XxdOptions): string {
  return u ? bytes.toString("hex").toUpperCase() : bytes.toString("hex");
}

async function dumpPlain({ groups }: Selection, writer: ByteWriter, options: XxdOptions): Promise<void> {
  const wrapper = new LineWrapper(2 * parseOffset(options.c ?? "30", "number of columns"));
  for await (const bytes of groups(1)) await writer.print(wrapper.feed(hexOf(bytes, options)));
  await writer.print(wrapper.finish());
}

function columnsOf(options: XxdOptions): number {
  const columns = parseOffset(options.c ?? "0", "number of columns") || (options.b ? 6 : 16);
  if (columns > widestLine) throw new ShellError(`invalid number of columns (max. ${widestLine})`);
  return columns;
}

async function dump(selection: Selection, writer: ByteWriter, options: XxdOptions): Promise<void> {
  const columns = columnsOf(options);
  const group = parseOffset(options.g ?? (options.b ? "1" : "2"), "group size") || columns;
  const digitsPerByte = options.b ? 8 : 2;
  const width = digitsPerByte * columns + Math.ceil(columns / group);
  let { offset } = selection;
  for await (const bytes of selection.groups(columns)) {
    const digits = options.b
      ? Array.from(bytes, (byte) => byte.toString(2).padStart(8, "0")).join("")
      : hexOf(bytes, options);
    const text = printableText(bytes);
    let output = "";
    for (let start = 0; start < bytes.length; start += columns) {
      const end = Math.min(start + columns, bytes.length);
      let row = "";
      for (let at = start; at < end; at += group) {
        row += `${digits.slice(at * digitsPerByte, Math.min(at + group, end) * digitsPerByte)} `;
      }
      output += `${(offset + start).toString(16).padStart(8, "0")}: ${row.padEnd(width)} ${text.slice(start, end)}\n`;
    }
    offset += bytes.length;
    await writer.print(output);
  }
}

const fromHex = (hex: string): string => Buffer.from(hex, "hex").toString("latin1");

async function revertPlain(io: Context, input: Input, writer: ByteWriter): Promise<void> {
  let half = "";
  for await (const chunk of io.chunks(input)) {
    const text = half + chunk.replace(/\s+/g, "");
    // Any other character drops the half byte before it, so that `0x41` and `\x41` are read as 41.
    const runs = text.split(/[^\da-f]+/i);
    const last = runs.at(-1) as string;
    half = last.length % 2 === 1 ? last.slice(-1) : "";
    await writer.writeEach(runs, fromHex);
  }
}

async function revertDump(io: Context, input: Input, writer: ByteWriter, options: XxdOptions): Promise<void> {
  const pattern = new RegExp(`^\\s*([\\da-f]{1,12}):? +((?: ?[\\da-f]{2}){0,${columnsOf(options)}})`, "i");
  let offset = 0;
  const revert = (line: string): string => {
    const [, address, hex = ""] = pattern.exec(line) ?? [];
    if (address === undefined) return "";
    const gap = Number.parseInt(address, 16) - offset;
    if (gap < 0) throw new ShellError("cannot seek backwards", { exitCode: 5, hint: "For plain hex, use xxd -r -p." });
    io.budget.checkSize(gap);
    const bytes = "\0".repeat(gap) + fromHex(hex.replaceAll(" ", ""));
    offset += bytes.length;
    return bytes;
  };
  for await (const lines of byteLines(io, input)) await writer.writeEach(lines, revert);
}

import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { OptionValues } from "../command/options.js";
import { linesWithEnds } from "../io/reading.js";
import { Collector, type Input, type Output, textInput } from "../io/streams.js";
import { ShellError } from "../runtime/errors.js";
import { entryOverhead } from "../runtime/limits.js";
import type { Maybe } from "../runtime/maybe.js";
import { preview } from "../text/text.js";
import { byteInput, holdBytes } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { parseCount, parseSeparator, parseSize } from "./shared/flag-values.js";
import { refuseExtraOperands } from "./shared/operands.js";
import { type Portion, takeFirst } from "./shared/portions.js";

const table = {
  lines: { short: "l", value: "N", digits: true, help: "lines in each piece (1000)" },
  bytes: { short: "b", value: "SIZE", help: "bytes in each piece" },
  lineBytes: { short: "C", value: "SIZE", help: "whole lines, up to SIZE bytes" },
  number: { short: "n", value: "N", help: "N pieces; l/N keeps lines whole; r/N deals them out" },
  d: { short: "d", help: "numeric suffixes" },
  numericSuffixes: { value: "FROM", optional: true },
  suffixLength: { short: "a", value: "N", help: "length of the suffixes (2)" },
  additionalSuffix: { value: "TEXT", help: "an ending, such as .json" },
  elideEmptyFiles: { short: "e", help: "no empty pieces" },
  filter: { value: "COMMAND", help: "pipe each piece to it, with the name in $FILE" },
  separator: { short: "t", value: "CHAR" },
  verbose: { help: "name each file made" },
} as const;

type SplitOptions = OptionValues<typeof table>;
type Fill = (output: Output) => Maybe<unknown>;
type Save = (fill: Fill) => Promise<void>;

export const split: Command = defineCommand({
  name: "split",
  summary: "Divide a file into pieces named xaa, xab, ...",
  operands: "[FILE [PREFIX]]",
  options: table,
  async run({ options, operands, io }) {
    refuseExtraOperands(operands, io, 2);
    const { lines, bytes, lineBytes, number } = options;
    if ([lines, bytes, lineBytes, number].filter((way) => way !== undefined).length > 1) {
      throw new ShellError("cannot split in more than one way");
    }
    const [path = "-", prefix = "x"] = operands;
    const terminator = parseSeparator(options.separator === "\\0" ? "" : (options.separator ?? "\n"));
    const plan = number === undefined ? undefined : parsePlan(number);
    const names = suffixes(options, plan?.count);
    const input = io.openInput(path);
    const save: Save = (fill) =>
      savePiece(io, prefix + names.next().value + (options.additionalSuffix ?? ""), fill, options);
    if (plan) {
      await savePieces(io, await plannedPieces(io, input, plan, terminator), save, options, plan.only);
    } else if (lineBytes !== undefined) {
      const size = parseSize(lineBytes, "number of bytes", 1);
      await savePieces(io, linePieces(await holdBytes(io, input), size, terminator), save, options);
    } else if (bytes !== undefined) {
      await splitStream(io, input, { count: parseSize(bytes, "number of bytes", 1), terminator: undefined }, save);
    } else await splitStream(io, input, { count: parseCount(lines ?? "1000", "number of lines", 1), terminator }, save);
    return 0;
  },
});

async function savePiece(io: Context, name: string, fill: Fill, { filter, verbose }: SplitOptions): Promise<void> {
  if (verbose) await io.print(filter === undefined ? `creating file '${name}'\n` : `executing with FILE=${name}\n`);
  const piece = new Collector();
  await fill(filter === undefined ? io.openOutput(name) : piece);
  if (filter === undefined) return;
  const env = io.process.environment().set("FILE", name);
  const exitCode = await io.process.spawn(["sh", "-c", filter], { stdin: textInput(piece.text), env });
  if (exitCode !== 0) throw new ShellError(`with FILE=${name}, exit ${exitCode} from command: ${filter}`, { exitCode });
}

async function savePieces(
  io: Context,
  pieces: Iterable<string[]>,
  save: Save,
  options: SplitOptions,
  only?: number,
): Promise<void> {
  let number = 0;
  for (const piece of pieces) {
    const fill: Fill = (output) => new ByteWriter(io, output).writeEach(piece, String);
    if (++number === only) await fill(io.stdout);
    else if (only === undefined && (piece[0] || !options.elideEmptyFiles)) await save(fill);
    await io.budget.tick();
  }
}

async function splitStream(io: Context, input: Input, portion: Portion, save: Save): Promise<void> {
  for await (const chunk of io.chunks(input)) {
    input.unread(chunk);
    await save((output) => takeFirst(io, input, portion, (text) => output.write(text, io.budget)));
  }
}

/** As GNU's: unless their length is fixed, they widen before they run out (`yz`, `zaaa`), and so stay in order. */
function* suffixes(options: SplitOptions, pieces: number | undefined): Generator<string, never> {
  const { numericSuffixes: from, suffixLength } = options;
  const alphabet = options.d || from !== undefined ? "0123456789" : "abcdefghijklmnopqrstuvwxyz";
  const base = alphabet.length;
  const widens = suffixLength === undefined && !from && pieces === undefined;
  let next = parseCount(from || "0", "suffix start");
  const needed = pieces === undefined ? 2 : Math.max((next + pieces - 1).toString(base).length, 2);
  let length = Math.min(suffixLength === undefined ? needed : parseCount(suffixLength, "suffix length", 1), 256);
  for (let lead = ""; ; lead += alphabet.at(-1), length++, next = 0) {
    for (const end = (widens ? base - 1 : base) * base ** (length - 1); next < end; next++) {
      const digits = [...next.toString(base).padStart(length, "0")];
      yield lead + digits.map((digit) => alphabet[Number.parseInt(digit, base)]).join("");
    }
    if (!widens) throw new ShellError("output file suffixes exhausted", { hint: "Some files were made. Raise -a." });
  }
}

interface Plan {
  kind: string | undefined;
  /** The one piece to print, in place of making files. */
  only: number | undefined;
  count: number;
}

function parsePlan(text: string): Plan {
  const [, kind, only, count = 0] = /^(?:([lr])\/)?(?:([1-9]\d*)\/)?(\d+)$/.exec(text) ?? [];
  if (Number(count) >= Number(only ?? 1)) return { kind, only: only ? Number(only) : undefined, count: Number(count) };
  throw new ShellError(`invalid number of chunks: ${preview(text)}`, { hint: "Give N, l/N, r/N or l/K/N." });
}

async function plannedPieces(io: Context, input: Input, plan: Plan, terminator: string): Promise<Iterable<string[]>> {
  if (plan.kind !== "r") return evenPieces(await holdBytes(io, input), plan, terminator);
  const pieces: string[][] = [];
  let index = 0;
  for await (const block of io.blocks(byteInput(input), terminator)) {
    for (const line of linesWithEnds(block, terminator)) {
      io.hold(line.length + entryOverhead);
      pieces[index] ??= [];
      pieces[index]?.push(line);
      index = (index + 1) % plan.count;
    }
  }
  return padded(pieces, plan.count);
}

function* padded(pieces: string[][], count: number): Generator<string[]> {
  for (let index = 0; index < count; index++) yield pieces[index] ?? [];
}

function* evenPieces(bytes: string, { kind, count }: Plan, terminator: string): Generator<string[]> {
  const size = Math.max(Math.floor(bytes.length / count), 1);
  for (let piece = 1, start = 0; piece <= count; piece++) {
    let end = piece === count ? bytes.length : piece * size;
    if (kind === "l") end = end <= start ? start : bytes.indexOf(terminator, end - 1) + 1 || bytes.length;
    yield [bytes.slice(start, end)];
    start = end;
  }
}

function* linePieces(bytes: string, size: number, terminator: string): Generator<string[]> {
  for (let start = 0; start < bytes.length; ) {
    const window = bytes.slice(start, start + size);
    const length = window.length < size ? window.length : window.lastIndexOf(terminator) + 1 || size;
    yield [window.slice(0, length)];
    start += length;
  }
}

import type { Context } from "../../command/context.js";
import { lastOf } from "../../command/options.js";
import { FileError } from "../../fs/errors.js";
import { readChunk } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import { entryOverhead } from "../../runtime/limits.js";
import type { Maybe } from "../../runtime/maybe.js";
import { byteLength, fromByteString, toByteString } from "../../text/text.js";
import { countOf } from "./byte-strings.js";
import { parseSize, terminatorOf, zeroTerminated } from "./flag-values.js";
import { orStdin, tryOpen } from "./input-files.js";

// What head and tail share: both divide an input at a count of lines or bytes from one of its ends.

export const portionOptions = {
  bytes: { short: "c", value: "N", help: "count bytes instead" },
  quiet: { short: "q", long: ["quiet", "silent"], help: "no file headers" },
  verbose: { short: "v", help: "always file headers" },
  zeroTerminated,
} as const;

interface PortionArguments {
  options: { lines?: string; bytes?: string; zeroTerminated?: true };
  operands: string[];
  sequence: [key: string, value: unknown][];
}

export interface Portion {
  count: number;
  /** What ends a line, or nothing when bytes are counted. */
  terminator: string | undefined;
}

type Sink = (text: string) => Maybe<void>;

export function parsePortion({ options, sequence }: PortionArguments): Portion & { sign: string } {
  const unit = lastOf({ sequence }, "lines", "bytes") ?? "lines";
  const text = (options[unit] ?? "10").trimStart();
  const sign = /^[+-]/.test(text) ? text.charAt(0) : "";
  const count = parseSize(text.slice(sign.length), `number of ${unit}`);
  return { sign, count, terminator: unit === "lines" ? terminatorOf(options) : undefined };
}

/** Visits the inputs, each under its `==> name <==` line where one is due. */
export async function eachWithHeader(
  io: Context,
  { operands, sequence }: PortionArguments,
  visit: (input: Input, path: string) => Promise<void>,
): Promise<number> {
  const choice = lastOf({ sequence }, "quiet", "verbose");
  const headers = choice ? choice === "verbose" : operands.length > 1;
  let status = 0;
  let gap = "";
  for (const path of orStdin(operands)) {
    await io.budget.tick();
    const input = tryOpen(io, path);
    const opened = !(input instanceof FileError) || input.code === "EISDIR";
    if (headers && opened) {
      await io.print(`${gap}==> ${path === "-" ? "standard input" : path} <==\n`);
      gap = "\n";
    }
    if (input instanceof FileError) {
      await io.warn(`${opened ? `error reading '${path}'` : `cannot open '${path}' for reading`}: ${input.reason}`);
      status = 1;
    } else await visit(input, path);
  }
  return status;
}

/** Divides text after `count` lines or bytes. `taken` is less than `count` if the text has too few. */
function divide(text: string, count: number, terminator?: string): [front: string, back: string, taken: number] {
  if (terminator === undefined) {
    const bytes = toByteString(text);
    if (bytes.length <= count) return [text, "", bytes.length];
    return [fromByteString(bytes.slice(0, count)), fromByteString(bytes.slice(count)), count];
  }
  let end = 0;
  for (let taken = 0; taken < count; taken++) {
    end = text.indexOf(terminator, end) + 1;
    if (end === 0) return [text, "", taken];
  }
  return [text.slice(0, end), text.slice(end), count];
}

/** Passes on the first lines or bytes, and leaves the rest in the input. Gives the part of that rest already seen. */
export async function takeFirst(
  io: Context,
  input: Input,
  { count, terminator }: Portion,
  sink: Sink,
): Promise<string> {
  let seen = "";
  for (let left = count; left > 0; ) {
    const chunk = await readChunk(input, io.budget);
    if (chunk === undefined) break;
    const [front, back, taken] = divide(chunk, left, terminator);
    input.unread(back);
    seen = back;
    left -= taken;
    await sink(front);
  }
  return seen;
}

/** Reads to the end, holding no more than it must. The last lines or bytes go to `last`, all others to `earlier`. */
export async function takeLast(
  io: Context,
  input: Input,
  { count, terminator }: Portion,
  earlier: Sink,
  last: Sink,
): Promise<void> {
  const held: { text: string; units: number }[] = [];
  let surplus = -count;
  for await (const text of io.chunks(input)) {
    // Counting can stop at `count + 1`, which is enough to release every earlier chunk.
    const units = terminator === undefined ? byteLength(text) : countOf(text, terminator, count + 1);
    io.hold(text.length + entryOverhead);
    held.push({ text, units });
    surplus += units;
    for (let oldest = held[0]; oldest && held.length > 1 && oldest.units < surplus; oldest = held[0]) {
      held.shift();
      surplus -= oldest.units;
      io.hold(-oldest.text.length - entryOverhead);
      await earlier(oldest.text);
    }
  }
  if (terminator !== undefined) {
    for (const { text, units } of held) if (units > count) surplus += countOf(text, terminator) - units;
    if (!held.at(-1)?.text.endsWith(terminator)) surplus++;
  }
  for (const { text } of held) {
    const [front, back, taken] = divide(text, Math.max(surplus, 0), terminator);
    surplus -= taken;
    io.hold(-text.length - entryOverhead);
    await earlier(front);
    await last(back);
  }
}

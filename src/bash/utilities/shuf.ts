import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import { entryOverhead } from "../runtime/limits.js";
import { preview, toByteString } from "../text/text.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { parseCount, terminatorOf, zeroTerminated } from "./shared/flag-values.js";
import { LineStore } from "./shared/line-store.js";
import { refuseExtraOperands } from "./shared/operands.js";

interface Pool {
  size: number;
  item(index: number): string;
}

export const shuf: Command = defineCommand({
  name: "shuf",
  summary: "Print lines in random order",
  operands: "[FILE]",
  options: {
    headCount: { short: "n", value: "N", help: "at most N lines" },
    echo: { short: "e", help: "the operands are the lines" },
    inputRange: { short: "i", value: "LOW-HIGH", help: "these numbers are the lines" },
    repeat: { short: "r", help: "lines may repeat, without end unless -n" },
    output: { short: "o", value: "FILE", help: "write here" },
    zeroTerminated,
  },
  async run({ options, operands, io }) {
    const { echo, inputRange, headCount } = options;
    if (echo && inputRange !== undefined) throw new ShellError("cannot combine -e and -i");
    if (!echo) refuseExtraOperands(operands, io, inputRange === undefined ? 1 : 0);
    const terminator = terminatorOf(options);
    const wanted = headCount === undefined ? Infinity : parseCount(headCount, "line count");
    const { size, item } =
      inputRange === undefined ? await readPool(io, operands, echo, terminator) : parseRange(inputRange);
    if (options.repeat && size === 0 && wanted > 0) throw new ShellError("no lines to repeat");
    const count = options.repeat ? wanted : Math.min(wanted, size);
    const draw = options.repeat ? (): number => randomBelow(size) : shuffler(io, size, count);
    const writer = new ByteWriter(io, options.output === undefined ? io.stdout : io.openOutput(options.output));
    for (let drawn = 0; drawn < count; drawn++) {
      const pause = writer.write(item(draw()) + terminator) ?? io.budget.spend(8);
      if (pause) await pause;
    }
    await writer.flush();
    return 0;
  },
});

const randomBelow = (bound: number): number => Math.floor(Math.random() * bound);

async function readPool(io: Context, operands: string[], echo: true | undefined, terminator: string): Promise<Pool> {
  if (echo) return { size: operands.length, item: (index) => toByteString(operands[index] as string) };
  const lines = new LineStore(io, terminator);
  await lines.add(io.openInput(operands[0] ?? "-"));
  return { size: lines.size, item: (index) => lines.line(index) };
}

function parseRange(text: string): Pool {
  const [, low, high] = /^(\d{1,20})-(\d{1,20})$/.exec(text) ?? [];
  const first = BigInt(low ?? 0);
  const size = high === undefined ? -1 : Number(BigInt(high) - first + 1n);
  if (size >= 0 && Number.isSafeInteger(size)) return { size, item: (index) => String(first + BigInt(index)) };
  throw new ShellError(`invalid input range: ${preview(text)}`, { hint: "Give LOW-HIGH, less than 2^53 apart." });
}

/** Draws the numbers below `size` by a Fisher-Yates shuffle. For a huge range, only the swapped entries are stored. */
function shuffler(io: Context, size: number, count: number): () => number {
  let left = size;
  if (size <= 2 ** 24 && count > size / 64) {
    io.hold(4 * size);
    // Each entry is stored as its distance from its index, so a zeroed array is the starting order.
    const shifts = new Int32Array(size);
    return () => {
      const index = randomBelow(left--);
      const drawn = index + (shifts[index] as number);
      shifts[index] = left + (shifts[left] as number) - index;
      return drawn;
    };
  }
  const moved = new Map<number, number>();
  return () => {
    const index = randomBelow(left--);
    const drawn = moved.get(index) ?? index;
    io.hold(2 * entryOverhead);
    moved.set(index, moved.get(left) ?? left);
    return drawn;
  };
}

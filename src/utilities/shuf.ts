import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../io/errors.js";
import { entryOverhead } from "../io/limits.js";
import { preview } from "../io/text.js";
import { toByteString } from "./byte-strings.js";
import { ByteWriter } from "./byte-writer.js";
import { parseCount, refuseExtraOperands, terminatorOf, zeroTerminated } from "./flag-values.js";
import { holdLines } from "./input-files.js";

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
    if (!echo) refuseExtraOperands(operands, inputRange === undefined ? 1 : 0);
    const terminator = terminatorOf(options);
    const wanted = headCount === undefined ? Infinity : parseCount(headCount, "line count");
    const lines = echo ? operands.map(toByteString) : [];
    if (!echo && inputRange === undefined) await holdLines(io, io.openInput(operands[0] ?? "-"), terminator, lines);
    const { size, item }: Pool =
      inputRange === undefined
        ? { size: lines.length, item: (index) => lines[index] as string }
        : parseRange(inputRange);
    if (options.repeat && size === 0 && wanted > 0) throw new ShellError("no lines to repeat");
    const count = options.repeat ? wanted : Math.min(wanted, size);
    const draw = options.repeat ? (): number => randomBelow(size) : dealer(io, size, count);
    const writer = new ByteWriter(io, options.output === undefined ? io.stdout : io.openOutput(options.output));
    for (let drawn = 0; drawn < count; drawn++) {
      const pause = writer.write(item(draw()) + terminator);
      if (pause) await pause;
    }
    await writer.flush();
    return 0;
  },
});

const randomBelow = (bound: number): number => Math.floor(Math.random() * bound);

function parseRange(text: string): Pool {
  const [, low, high] = /^(\d{1,20})-(\d{1,20})$/.exec(text) ?? [];
  const first = BigInt(low ?? 0);
  const size = high === undefined ? -1 : Number(BigInt(high) - first + 1n);
  if (size >= 0 && Number.isSafeInteger(size)) return { size, item: (index) => String(first + BigInt(index)) };
  throw new ShellError(`invalid input range: ${preview(text)}`, { hint: "Give LOW-HIGH, less than 2^53 apart." });
}

/** Deals the numbers below `size` by Fisher and Yates. A huge range is never built: only what has moved is kept. */
function dealer(io: Context, size: number, count: number): () => number {
  let left = size;
  if (size <= 2 ** 24 && count > size / 64) {
    io.hold(4 * size);
    // Each entry is the distance from its own index, so that all zeros is the unshuffled deck.
    const deck = new Int32Array(size);
    return () => {
      const index = randomBelow(left--);
      const dealt = index + (deck[index] as number);
      deck[index] = left + (deck[left] as number) - index;
      return dealt;
    };
  }
  const moved = new Map<number, number>();
  return () => {
    const index = randomBelow(left--);
    const dealt = moved.get(index) ?? index;
    io.hold(2 * entryOverhead);
    moved.set(index, moved.get(left) ?? left);
    return dealt;
  };
}

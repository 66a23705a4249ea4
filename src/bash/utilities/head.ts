import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { Input } from "../io/streams.js";
import type { Maybe } from "../runtime/maybe.js";
import { byteLength } from "../text/text.js";
import { regularFile } from "./shared/input-files.js";
import { eachWithHeader, type Portion, parsePortion, portionOptions, takeFirst, takeLast } from "./shared/portions.js";

const pipeBlockSize = 8192;

export const head: Command = defineCommand({
  name: "head",
  summary: "Print the first lines of files",
  operands: "[FILE]...",
  options: {
    lines: { short: "n", value: "N", digits: true, help: "the first N lines (10); -N for all but the last N" },
    ...portionOptions,
  },
  rewriteArguments: (args) => args.map((arg, at) => (at === 0 ? arg.replace(/^-(\d+)c$/, "-c$1") : arg)),
  run(invocation) {
    const { io } = invocation;
    const portion = parsePortion(invocation);
    const print = (text: string): Maybe<void> => io.print(text);
    return eachWithHeader(io, invocation, async (input, path) => {
      if (portion.sign === "-") return takeLast(io, input, portion, print, () => {});
      if (portion.terminator === undefined || regularFile(io, path)) await takeFirst(io, input, portion, print);
      else await takeFromPipe(io, input, portion);
    });
  },
});

/** GNU head cannot give back what it read from a pipe, so the next reader misses the rest of its last block. */
async function takeFromPipe(io: Context, input: Input, portion: Portion): Promise<void> {
  let printed = 0;
  const seen = await takeFirst(io, input, portion, (text) => {
    printed += byteLength(text);
    return io.print(text);
  });
  const lost = Math.min(byteLength(seen), -printed & (pipeBlockSize - 1));
  await takeFirst(io, input, { count: lost, terminator: undefined }, () => {});
}

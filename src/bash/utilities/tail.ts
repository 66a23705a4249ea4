import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import type { Maybe } from "../runtime/maybe.js";
import { eachWithHeader, parsePortion, portionOptions, takeFirst, takeLast } from "./shared/portions.js";

export const tail: Command = defineCommand({
  name: "tail",
  summary: "Print the last lines of files",
  operands: "[FILE]...",
  options: {
    lines: { short: "n", value: "N", digits: true, help: "the last N lines (10); +N to start at line N" },
    ...portionOptions,
    follow: { short: "fF" },
  },
  rewriteArguments(args) {
    const [, count, unit] = /^([+-]\d+)([cl]?)$/.exec(args[0] ?? "") ?? [];
    return count ? args.with(0, `-${unit === "c" ? "c" : "n"}${count}`) : args;
  },
  run(invocation) {
    const { io, options } = invocation;
    if (options.follow) {
      throw new ShellError("-f (--follow) is not supported: it would never end", {
        hint: "Nothing was read. Run tail without it, and again later for new lines.",
      });
    }
    const portion = parsePortion(invocation);
    const print = (text: string): Maybe<void> => io.print(text);
    return eachWithHeader(io, invocation, async (input) => {
      if (portion.sign !== "+") return takeLast(io, input, portion, () => {}, print);
      await takeFirst(io, input, { ...portion, count: portion.count - 1 }, () => {});
      for await (const chunk of io.chunks(input)) await print(chunk);
    });
  },
});

import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import type { Maybe } from "../io/maybe.js";
import { eachWithHeader, parsePortion, portionOptions, takeFirst, takeLast } from "./portions.js";

const command = defineCommand({
  name: "head",
  summary: "Print the first lines of files",
  operands: "[FILE]...",
  options: {
    lines: { short: "n", value: "N", digits: true, help: "the first N lines (10); -N for all but the last N" },
    ...portionOptions,
  },
  run(invocation) {
    const { io } = invocation;
    const portion = parsePortion(invocation);
    const print = (text: string): Maybe<void> => io.print(text);
    return eachWithHeader(io, invocation, (input) =>
      portion.sign === "-" ? takeLast(io, input, portion, print, () => {}) : takeFirst(io, input, portion, print),
    );
  },
});

export const head: Command = {
  ...command,
  run(args, io) {
    const bytes = /^-(\d+)c$/.exec(args[0] ?? "")?.[1];
    return command.run(bytes ? args.with(0, `-c${bytes}`) : args, io);
  },
};

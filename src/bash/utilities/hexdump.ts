import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import { dump } from "./shared/dump.js";
import { printableText } from "./shared/dump-formats.js";
import { parseOffset } from "./shared/flag-values.js";

export const hexdump: Command = defineCommand({
  name: "hexdump",
  summary: "Show bytes as hex and text",
  operands: "[FILE]...",
  options: {
    canonical: { short: "C", help: "required; for other layouts use od or xxd" },
    length: { short: "n", value: "N", help: "at most N bytes" },
    skip: { short: "s", value: "N", help: "skip N bytes" },
    noSqueezing: { short: "v", help: "no * for repeated lines" },
  },
  run({ options, operands, io }) {
    if (!options.canonical) throw new ShellError("only -C is supported", { hint: "Add -C, or use od or xxd." });
    return dump(io, operands, {
      start: parseOffset(options.skip ?? "0", "offset"),
      limit: options.length === undefined ? Infinity : parseOffset(options.length, "length"),
      width: 16,
      showsRepeats: options.noSqueezing,
      address: (offset) => offset.toString(16).padStart(8, "0"),
      render(line) {
        const hex = line.toString("hex").replace(/../g, "$& ").padEnd(48);
        return `  ${hex.slice(0, 24)} ${hex.slice(24)} |${printableText(line)}|\n`;
      },
    });
  },
});

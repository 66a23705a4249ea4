import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";

const blockSize = 16 * 1024;

export const yes: Command = defineCommand({
  name: "yes",
  summary: "Print a line (y) until the reader leaves",
  operands: "[TEXT]...",
  options: {},
  async run({ operands, io }) {
    const line = `${operands.length > 0 ? operands.join(" ") : "y"}\n`;
    const block = line.repeat(Math.ceil(blockSize / line.length));
    for (;;) await io.print(block);
  },
});

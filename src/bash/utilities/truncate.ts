import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { firstBytes } from "../io/pieces.js";
import { measure } from "./shared/files/metadata.js";
import { parseSize } from "./shared/flag-values.js";
import { badUsage, eachOperand, requireOperands } from "./shared/operands.js";

const adjustments: Record<string, (size: number, amount: number) => number> = {
  "+": (size, amount) => size + amount,
  "-": (size, amount) => Math.max(0, size - amount),
  "<": Math.min,
  ">": Math.max,
  "/": (size, amount) => Math.floor(size / amount) * amount,
  "%": (size, amount) => Math.ceil(size / amount) * amount,
};

export const truncate: Command = defineCommand({
  name: "truncate",
  summary: "Shrink or extend files to a size",
  operands: "FILE...",
  options: {
    size: { short: "s", value: "SIZE", help: "such as 0, 4K, +10 or -1" },
    reference: { short: "r", value: "FILE", help: "use this file's size" },
    noCreate: { short: "c", help: "do not create files" },
  },
  async run({ options, operands, io }) {
    const { fs, cwd } = io;
    if ((options.size ?? options.reference) === undefined) throw badUsage("missing size", "Try: truncate -s 0 FILE");
    requireOperands(operands, io);
    const { size: text = "+0" } = options;
    const adjust = adjustments[text.charAt(0)];
    const amount = parseSize(adjust ? text.slice(1) : text, "size", /^[/%]/.test(text) ? 1 : 0);
    const reference =
      options.reference === undefined ? undefined : await measure(fs.get(options.reference, cwd), io.budget);
    return eachOperand(io, "truncate", operands, async (path) => {
      if (options.noCreate && !fs.find(path, cwd)) return;
      const file = fs.openFile(path, cwd);
      const current = await measure(file, io.budget);
      const size = adjust ? adjust(reference ?? current, amount) : amount;
      io.budget.checkSize(size);
      const { content } = file;
      fs.setContent(
        file,
        size < current ? await firstBytes(content, size, io.budget) : content + "\0".repeat(size - current),
      );
    });
  },
});

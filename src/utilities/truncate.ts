import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { fromBytes, toBytes } from "../io/text.js";
import { sizeOf } from "./files/metadata.js";
import { badUsage, eachOperand, requireOperands } from "./files/operands.js";
import { parseSize } from "./flag-values.js";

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
  run({ options, operands, io }) {
    const { fs, cwd } = io;
    if ((options.size ?? options.reference) === undefined) throw badUsage("missing size", "Try: truncate -s 0 FILE");
    requireOperands(operands, io);
    const { size: text = "+0" } = options;
    const adjust = adjustments[text.charAt(0)];
    const amount = parseSize(adjust ? text.slice(1) : text, "size", /^[/%]/.test(text) ? 1 : 0);
    const reference = options.reference === undefined ? undefined : sizeOf(fs.get(options.reference, cwd));
    return eachOperand(io, "truncate", operands, (path) => {
      if (options.noCreate && !fs.find(path, cwd)) return undefined;
      const file = fs.openFile(path, cwd);
      const current = sizeOf(file);
      const size = adjust ? adjust(reference ?? current, amount) : amount;
      io.budget.checkSize(size);
      const kept =
        size < current ? fromBytes(toBytes(file.content.slice(0, size + 1)).subarray(0, size)) : file.content;
      fs.setContent(file, kept + "\0".repeat(Math.max(0, size - current)));
      return io.budget.tick();
    });
  },
});

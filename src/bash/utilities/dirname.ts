import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { directoryName } from "../fs/paths.js";
import { eachOperand, requireOperands } from "./shared/operands.js";

export const dirname: Command = defineCommand({
  name: "dirname",
  summary: "Print paths without their last name",
  operands: "PATH...",
  options: { zero: { short: "z", help: "end with NUL" } },
  run({ options, operands, io }) {
    requireOperands(operands, io);
    return eachOperand(io, "print", operands, (path) => io.print(directoryName(path) + (options.zero ? "\0" : "\n")));
  },
});

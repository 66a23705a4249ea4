import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { eachOperand } from "./shared/operands.js";

export const printenv: Command = defineCommand({
  name: "printenv",
  summary: "Print exported variables",
  operands: "[NAME]...",
  options: { null: { short: "0", help: "end with NUL" } },
  usageExitCode: 2,
  run({ options, operands, io }) {
    const end = options.null ? "\0" : "\n";
    const names = operands.length > 0 ? operands : [...io.process.environment().keys()];
    return eachOperand(io, "print", names, (name) => {
      const value = io.process.getEnv(name);
      return value !== undefined && io.print((operands.length > 0 ? value : `${name}=${value}`) + end);
    });
  },
});

import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { UsageError } from "../runtime/errors.js";
import { parseDuration } from "./shared/duration.js";

export const sleep: Command = defineCommand({
  name: "sleep",
  summary: "Wait for a number of seconds",
  operands: "NUMBER[s|m|h|d]...",
  options: {},
  async run({ operands, io }) {
    if (operands.length === 0) throw new UsageError("missing operand", { exitCode: 1, hint: "Try: sleep 1" });
    await io.budget.sleep(operands.reduce((total, operand) => total + parseDuration(operand), 0));
    return 0;
  },
});

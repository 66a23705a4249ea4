import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { UsageError } from "../runtime/errors.js";

const failureCode = 125;

export const stdbuf: Command = defineCommand({
  name: "stdbuf",
  longArguments: true,
  summary: "Run a command. Nothing here holds output back, so -i, -o and -e change nothing",
  operands: "COMMAND [ARG]...",
  options: {
    input: { short: "i", value: "MODE" },
    output: { short: "o", value: "MODE" },
    error: { short: "e", value: "MODE" },
  },
  optionsFirst: true,
  usageExitCode: failureCode,
  run({ operands, io }) {
    if (operands.length === 0) throw new UsageError("missing command", { exitCode: failureCode });
    return io.process.spawn(operands);
  },
});

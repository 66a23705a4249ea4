import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";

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
  errorExitCode: 125,
  run({ operands, io }) {
    if (operands.length === 0) throw new ShellError("missing command");
    return io.process.spawn(operands);
  },
});

import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { after } from "../runtime/maybe.js";
import { eachOperand } from "./shared/operands.js";

export const which: Command = defineCommand({
  name: "which",
  summary: "Print where a command is",
  operands: "COMMAND...",
  options: { a: { short: "a" } },
  run({ operands, io }) {
    if (operands.length === 0) return 1;
    return eachOperand(io, "find", operands, (name) =>
      after(io.process.locate(name), (path): unknown => path !== undefined && io.print(`${path}\n`)),
    );
  },
});

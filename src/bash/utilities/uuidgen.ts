import { randomUUID } from "node:crypto";
import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { after } from "../runtime/maybe.js";
import { requireOperands } from "./shared/operands.js";

export const uuidgen: Command = defineCommand({
  name: "uuidgen",
  summary: "Print a random UUID",
  options: { random: { short: "r" } },
  run({ operands, io }) {
    requireOperands(operands, io, 0, 0);
    return after(io.print(`${randomUUID()}\n`), () => 0);
  },
});

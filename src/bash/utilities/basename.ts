import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { baseName } from "../fs/paths.js";
import { eachOperand, requireOperands } from "./shared/operands.js";

export const basename: Command = defineCommand({
  name: "basename",
  summary: "Print the last name of a path",
  operands: "PATH [SUFFIX]",
  options: {
    multiple: { short: "a", help: "every operand is a path" },
    suffix: { short: "s", value: "SUFFIX", help: "remove this ending; implies -a" },
    zero: { short: "z", help: "end with NUL" },
  },
  optionsFirst: true,
  run({ options, operands, io }) {
    const multiple = options.multiple || options.suffix !== undefined;
    requireOperands(operands, io, 1, multiple ? Infinity : 2);
    const suffix = (multiple ? options.suffix : operands.splice(1)[0]) ?? "";
    return eachOperand(io, "print", operands, (path) => {
      const name = baseName(path);
      const stem = name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name;
      return io.print((stem || name) + (options.zero ? "\0" : "\n"));
    });
  },
});

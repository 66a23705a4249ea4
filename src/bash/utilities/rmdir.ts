import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { FileError } from "../fs/errors.js";
import { baseName, directoryName } from "../fs/paths.js";
import { eachOperand, quoted, requireOperands } from "./shared/operands.js";

export const rmdir: Command = defineCommand({
  name: "rmdir",
  summary: "Remove empty directories",
  operands: "DIRECTORY...",
  options: {
    parents: { short: "p", help: "remove the named parents too" },
    ignoreFailOnNonEmpty: { help: "no error for a directory that is not empty" },
    verbose: { short: "v", help: "name each directory" },
  },
  run({ options, operands, io }) {
    requireOperands(operands, io);
    return eachOperand(io, "remove", operands, async (operand) => {
      for (let path = operand; ; path = directoryName(path)) {
        await (options.verbose ? io.print(`rmdir: removing directory, ${quoted(path)}\n`) : io.budget.tick());
        const node = io.fs.get(path, io.cwd, false);
        if (node.type !== "directory") throw new FileError("ENOTDIR", path);
        if (baseName(path) === ".") throw new FileError("EINVAL", path);
        if (node.entries.size > 0) {
          if (options.ignoreFailOnNonEmpty) return true;
          await io.warn(`failed to remove ${quoted(path)}: Directory not empty`);
          return false;
        }
        io.fs.remove(path, io.cwd);
        if (!options.parents || !/\/[^/]/.test(path)) return true;
      }
    });
  },
});

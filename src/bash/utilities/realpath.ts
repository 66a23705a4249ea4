import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { isWithin } from "../fs/paths.js";
import { canonicalPath, relativePath } from "./shared/files/canonical.js";
import { eachOperand, requireOperands } from "./shared/operands.js";

export const realpath: Command = defineCommand({
  name: "realpath",
  summary: "Print absolute paths without links",
  operands: "FILE...",
  options: {
    canonicalizeExisting: { short: "e", help: "the file must exist" },
    canonicalizeMissing: { short: "m", help: "no part of the path need exist" },
    noSymlinks: { short: "s", long: ["no-symlinks", "strip"], help: "leave links as they are" },
    relativeTo: { value: "DIR", help: "print paths relative to DIR" },
    relativeBase: { value: "DIR", help: "the same, only for paths below DIR" },
    zero: { short: "z", help: "end with NUL" },
    quiet: { short: "q", help: "no error messages" },
    physical: { short: "P" },
  },
  run({ options, operands, io }) {
    requireOperands(operands, io);
    const mustExist = options.canonicalizeExisting ? "all" : options.canonicalizeMissing ? "none" : "parents";
    const resolve = (path: string): string => canonicalPath(io, path, mustExist, !options.noSymlinks);
    const origin = options.relativeTo ?? options.relativeBase;
    const from = origin === undefined ? undefined : resolve(origin);
    const base = resolve(options.relativeBase ?? "/");
    return eachOperand(io, options.quiet ? undefined : "resolve", operands, (operand) => {
      const path = resolve(operand);
      const shown = from && isWithin(from, base) && isWithin(path, base) ? relativePath(from, path) : path;
      return io.print(shown + (options.zero ? "\0" : "\n"));
    });
  },
});

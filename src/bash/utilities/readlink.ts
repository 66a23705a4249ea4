import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { FileError } from "../fs/errors.js";
import { canonicalPath } from "./shared/files/canonical.js";
import { eachOperand, requireOperands } from "./shared/operands.js";

export const readlink: Command = defineCommand({
  name: "readlink",
  summary: "Print the target of a symbolic link",
  operands: "FILE...",
  options: {
    canonicalize: { short: "f", help: "print the absolute path without links" },
    canonicalizeExisting: { short: "e", help: "as -f; the file must exist" },
    canonicalizeMissing: { short: "m", help: "as -f; no part of the path need exist" },
    noNewline: { short: "n", help: "no newline" },
    zero: { short: "z", help: "end with NUL" },
    verbose: { short: "v", help: "report errors" },
    quiet: { short: "qs", long: ["quiet", "silent"] },
  },
  run({ options, operands, io }) {
    requireOperands(operands, io);
    const end = options.noNewline && operands.length === 1 ? "" : options.zero ? "\0" : "\n";
    const read = (path: string): string => {
      if (options.canonicalizeExisting) return canonicalPath(io, path, "all");
      if (options.canonicalizeMissing) return canonicalPath(io, path, "none");
      if (options.canonicalize) return canonicalPath(io, path, "parents");
      const node = io.fs.get(path, io.cwd, false);
      if (node.type !== "symlink") throw new FileError("EINVAL", path);
      return node.target;
    };
    return eachOperand(io, options.verbose && "read link", operands, (path) => io.print(read(path) + end));
  },
});

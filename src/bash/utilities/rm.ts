import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { FileError } from "../fs/errors.js";
import type { DirectoryNode } from "../fs/nodes.js";
import { baseName } from "../fs/paths.js";
import { type WalkEntry, walkTree } from "../fs/walk.js";
import { ShellError } from "../runtime/errors.js";
import type { Maybe } from "../runtime/maybe.js";
import { eachOperand, quoted, requireOperands } from "./shared/operands.js";

export const rm: Command = defineCommand({
  name: "rm",
  summary: "Remove files and directories",
  operands: "FILE...",
  options: {
    recursive: { short: "rR", help: "remove directories with their contents" },
    force: { short: "f", help: "ignore missing files" },
    dir: { short: "d", help: "remove empty directories" },
    verbose: { short: "v", help: "name each file removed" },
    preserveRoot: {},
    oneFileSystem: {},
  },
  run({ options, operands, io }) {
    const { fs, cwd } = io;
    if (!options.force) requireOperands(operands, io);
    const leave = ({ path, node, depth }: WalkEntry): Maybe<void> => {
      // An entry whose path is too long to name goes with its parent.
      if (depth === 0 || fs.find(path, cwd, false)) fs.remove(path, cwd);
      if (options.verbose) return io.print(`removed ${node.type === "directory" ? "directory " : ""}${quoted(path)}\n`);
    };
    return eachOperand(io, "remove", operands, (path) => {
      if (options.force && !fs.find(path, cwd, false)) return undefined;
      const node = fs.get(path, cwd, false);
      if (node.type === "directory") {
        if (!options.recursive && !options.dir) throw new FileError("EISDIR", path);
        if (!options.recursive && node.entries.size > 0) throw new FileError("ENOTEMPTY", path);
        refuseSpecialDirectory(io, path);
      }
      return walkTree(io, path, { leave });
    });
  },
});

function refuseSpecialDirectory({ fs, cwd }: Context, path: string): void {
  if (fs.realPath(path, cwd) === "/") throw new ShellError("it is dangerous to operate recursively on '/'");
  if ((fs.get(path, cwd) as DirectoryNode).holdsMount) {
    throw new ShellError(`refusing to remove ${quoted(path)}: it is, or holds, a folder mounted from the host`, {
      hint: "Nothing in it was removed. Name what is inside it.",
    });
  }
  if (/^\.\.?$/.test(baseName(path))) {
    throw new ShellError(`refusing to remove '.' or '..' directory: skipping ${quoted(path)}`);
  }
}

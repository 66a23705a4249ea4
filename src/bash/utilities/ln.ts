import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { directoryName } from "../fs/paths.js";
import { ShellError } from "../runtime/errors.js";
import { canonicalPath, relativePath } from "./shared/files/canonical.js";
import { backUp, planTargets, requireDistinct, targetOptions, transferLine } from "./shared/files/targets.js";
import { badUsage, eachOperand, quoted, tryTo } from "./shared/operands.js";

export const ln: Command = defineCommand({
  name: "ln",
  summary: "Make symbolic links",
  operands: "TARGET... [LINK]",
  options: {
    symbolic: { short: "s", help: "required: there are no hard links" },
    force: { short: "f", help: "replace an existing file" },
    noDereference: { short: "n", help: "treat a link to a directory as a file" },
    relative: { short: "r", help: "make the target relative to the link" },
    ...targetOptions,
  },
  run({ options, operands, io }) {
    const { fs, cwd } = io;
    if (!options.symbolic) throw badUsage("hard links are not supported", "Nothing was done. Use ln -s, or cp.");
    if (operands.length === 1 && options.targetDirectory === undefined) operands.push(".");
    const { sources, targetOf } = planTargets(io, operands, options);
    const link = (source: string, path: string): unknown => {
      const existing = fs.find(path, cwd, false);
      if (existing?.type === "directory") throw new ShellError(`${quoted(path)}: cannot overwrite directory`);
      const target = options.relative
        ? relativePath(fs.realPath(directoryName(path), cwd), canonicalPath(io, source, "none"))
        : source;
      const backup = existing && backUp(io, path, options);
      if (existing && !backup && options.force) {
        requireDistinct(source, path, existing === fs.find(source, cwd));
        fs.remove(path, cwd);
      }
      fs.makeSymlink(path, target, cwd);
      return options.verbose && io.print((backup ? `${quoted(backup)} ~ ` : "") + transferLine(path, target));
    };
    return eachOperand(io, "link to", sources, (source) => {
      const path = targetOf(source);
      return tryTo(io, "create symbolic link", path, () => link(source, path));
    });
  },
});

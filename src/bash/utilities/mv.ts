import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { baseName } from "../fs/paths.js";
import { ShellError } from "../runtime/errors.js";
import {
  backUp,
  claimTarget,
  isKept,
  planTargets,
  requireDistinct,
  targetOptions,
  transferLine,
} from "./shared/files/targets.js";
import { eachOperand, quoted, tryTo } from "./shared/operands.js";

export const mv: Command = defineCommand({
  name: "mv",
  summary: "Move or rename files",
  operands: "SOURCE... DEST",
  options: {
    noClobber: { short: "n", help: "keep existing files" },
    update: { short: "u", help: "replace only older files" },
    force: { short: "f" },
    ...targetOptions,
  },
  run({ options, operands, io }) {
    const { fs, cwd } = io;
    const { sources, targetOf } = planTargets(io, operands, options);
    const claimed = new Map<string, string>();
    return eachOperand(io, "stat", sources, (source) => {
      const node = fs.get(source, cwd, false);
      if (/^\.\.?$/.test(baseName(source))) throw new ShellError(`cannot move ${quoted(source)}: it is in use`);
      const target = targetOf(source);
      const existing = fs.find(target, cwd, false);
      if (existing && isKept(existing, node, options)) return undefined;
      requireDistinct(
        source,
        target,
        existing !== undefined && (existing === node || existing === fs.find(source, cwd)),
      );
      return tryTo(io, `move ${quoted(source)} to`, target, () => {
        const backup = existing && backUp(io, target, options);
        if (!backup) claimTarget(claimed, source, target);
        fs.rename(source, target, cwd);
        return options.verbose && io.print(`renamed ${transferLine(source, target, backup)}`);
      });
    });
  },
});

import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { FileError } from "../fs/errors.js";
import { baseName } from "../fs/paths.js";
import { walkTree } from "../fs/walk.js";
import { ShellError } from "../runtime/errors.js";
import { after, type Maybe } from "../runtime/maybe.js";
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
        return after(move(io, source, target), (moved) =>
          moved && options.verbose ? io.print(`renamed ${transferLine(source, target, backup)}`) : moved,
        );
      });
    });
  },
});

function move(io: Context, source: string, target: string): Maybe<boolean> {
  try {
    io.fs.rename(source, target, io.cwd);
    return true;
  } catch (error) {
    if (error instanceof FileError && error.code === "EXDEV") return moveAcross(io, source, target);
    throw error;
  }
}

/** Into or out of a mount. The source goes only once all of it has arrived. */
async function moveAcross(io: Context, source: string, target: string): Promise<boolean> {
  const { fs, cwd } = io;
  const existing = fs.find(target, cwd, false);
  if (existing?.type === "directory" && existing.entries.size > 0) throw new FileError("ENOTEMPTY", target);
  if (existing?.type === "symlink") fs.remove(target, cwd);
  const { Copier } = await import("./shared/files/copy.js");
  const copier = new Copier(io, { recursive: true, follow: "never", keepsMode: true, keepsTime: true });
  if (!(await copier.copy(source, target)) || io.isIncomplete) return false;
  await walkTree(io, source, { leave: ({ path }) => fs.remove(path, cwd) });
  return true;
}

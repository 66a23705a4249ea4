import type { Context } from "../../../command/context.js";
import type { FsNode } from "../../../fs/nodes.js";
import { baseName, joinPath } from "../../../fs/paths.js";
import { ShellError } from "../../../runtime/errors.js";
import { parseChoice } from "../flag-values.js";
import { badUsage, quoted, requireOperands } from "../operands.js";

/** The options that cp, mv and ln share. */
export const targetOptions = {
  targetDirectory: { short: "t", value: "DIR", help: "put everything in DIR" },
  noTargetDirectory: { short: "T", help: "never put it inside DEST" },
  b: { short: "b", help: "keep a replaced file as NAME~" },
  backup: { value: "numbered", optional: true },
  suffix: { short: "S", value: "SUFFIX" },
  verbose: { short: "v", help: "name each file" },
} as const;

interface TargetChoices {
  targetDirectory?: string;
  noTargetDirectory?: true;
  noDereference?: true;
}

interface Targets {
  sources: string[];
  /** Set when the sources go into a directory. */
  directory?: string;
  targetOf(source: string): string;
}

/** Reads `SOURCE DEST` or `SOURCE... DIRECTORY`. */
export function planTargets(io: Context, operands: string[], options: TargetChoices): Targets {
  const { targetDirectory, noTargetDirectory, noDereference } = options;
  requireOperands(operands, io, targetDirectory === undefined ? 2 : 1, noTargetDirectory ? 2 : Infinity);
  const last = targetDirectory ?? (operands.at(-1) as string);
  const sources = targetDirectory === undefined ? operands.slice(0, -1) : operands;
  if (!noTargetDirectory && io.fs.find(last, io.cwd, !noDereference)?.type === "directory") {
    return { sources, directory: last, targetOf: (source) => joinPath(last, baseName(source).replace(/^\.\.$/, ".")) };
  }
  if (sources.length === 1 && targetDirectory === undefined) return { sources, targetOf: () => last };
  throw badUsage(`target ${quoted(last)} is not a directory`, "Nothing was done. Make it first with mkdir -p.");
}

export interface ReplaceChoices {
  noClobber?: true;
  update?: true;
  b?: true;
  backup?: string;
  suffix?: string;
}

/** Whether `-n` or `-u` keeps the existing file. */
export function isKept(existing: FsNode, source: FsNode, options: ReplaceChoices): boolean {
  return Boolean(options.noClobber || (options.update && existing.mtime >= source.mtime));
}

/** Refuses to let a file replace itself. */
export function requireDistinct(source: string, target: string, isSame: boolean): void {
  if (isSame) throw new ShellError(`${quoted(source)} and ${quoted(target)} are the same file`);
}

/** Moves an existing file aside if the options ask for it, and gives its new name. */
export function backUp({ fs, cwd }: Context, path: string, { b, backup, suffix }: ReplaceChoices): string | undefined {
  if (!b && backup === undefined && suffix === undefined) return undefined;
  const kind = parseChoice(backup || "existing", "--backup", ["none", "off", "simple", "existing", "numbered", "t"]);
  if (kind === "none" || kind === "off") return undefined;
  let number = 1;
  while (fs.find(`${path}.~${number}~`, cwd, false)) number++;
  const isNumbered = kind === "existing" ? number > 1 : kind !== "simple";
  const name = path + (isNumbered ? `.~${number}~` : suffix || "~");
  fs.rename(path, name, cwd);
  return name;
}

/** The line that `cp -v` and `mv -v` print. */
export function transferLine(source: string, target: string, backup?: string): string {
  return `${quoted(source)} -> ${quoted(target)}${backup ? ` (backup: ${quoted(backup)})` : ""}\n`;
}

/** GNU refuses to lose a file by sending two sources to one target. */
export function claimTarget(claimed: Map<string, string>, source: string, target: string): void {
  if ((claimed.get(target) ?? source) !== source) {
    throw new ShellError(`will not overwrite just-created ${quoted(target)} with ${quoted(source)}`);
  }
  claimed.set(target, source);
}

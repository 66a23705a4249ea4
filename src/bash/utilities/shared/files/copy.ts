import type { Context } from "../../../command/context.js";
import { FileError } from "../../../fs/errors.js";
import type { FileNode, FsNode } from "../../../fs/nodes.js";
import { descriptorAt, openForWriting } from "../../../fs/open.js";
import { directoryName, isWithin, joinPath } from "../../../fs/paths.js";
import { type FollowLinks, type WalkEntry, walkTree } from "../../../fs/walk.js";
import { taintStream } from "../../../io/taint.js";
import { ShellError } from "../../../runtime/errors.js";
import type { Maybe } from "../../../runtime/maybe.js";
import { quoted, tryTo } from "../operands.js";
import { canonicalPath } from "./canonical.js";
import { umask } from "./mode.js";
import { backUp, claimTarget, isKept, type ReplaceChoices, requireDistinct, transferLine } from "./targets.js";

interface CopyChoices extends ReplaceChoices {
  recursive?: boolean;
  verbose?: true;
  removeDestination?: true;
  follow: FollowLinks;
  keepsMode: boolean;
  keepsTime: boolean;
}

/** One run of `cp`. */
export class Copier {
  private readonly io: Context;
  private readonly choices: CopyChoices;
  private readonly claimed = new Map<string, string>();

  constructor(io: Context, choices: CopyChoices) {
    this.io = io;
    this.choices = choices;
  }

  /** Whether everything was copied. */
  async copy(source: string, target: string): Promise<boolean> {
    const { io } = this;
    const { follow, recursive } = this.choices;
    const node = descriptorAt(io, source) ? undefined : io.fs.get(source, io.cwd, follow !== "never");
    if (!node || node.type === "device") return tryTo(io, "create", target, () => this.copyStream(source, target));
    if (node.type === "directory" && !recursive) {
      throw new ShellError(`-r not specified; omitting directory ${quoted(source)}`);
    }
    let succeeded = true;
    const targetOf = ({ path, depth }: WalkEntry): string =>
      depth === 0 ? target : joinPath(target, path.slice(joinPath(source, "").length));
    await walkTree(io, source, {
      follow,
      enter: async (entry) => {
        const copied = await tryTo(io, "create", targetOf(entry), () => this.copyEntry(entry, targetOf(entry)));
        succeeded &&= copied;
        return copied && entry.node.type === "directory";
      },
      leave: (entry) => this.keepMetadata(entry.node, targetOf(entry)),
      loop: ({ path }) => {
        succeeded = false;
        return io.warn(`cannot copy cyclic symbolic link ${quoted(path)}`);
      },
    });
    return succeeded;
  }

  private async copyEntry({ path, node, depth }: WalkEntry, target: string): Promise<void> {
    const { io, choices } = this;
    const { fs, cwd } = io;
    const existing = fs.find(target, cwd, node.type !== "symlink");
    requireDistinct(path, target, existing !== undefined && (existing === node || existing === fs.find(path, cwd)));
    if (node.type === "directory") return this.copyDirectory(path, node, target, existing);
    if (existing && isKept(existing, node, choices)) return;
    if (existing?.type === "directory") {
      throw new ShellError(`cannot overwrite directory ${quoted(target)} with non-directory`);
    }
    const backup = existing && backUp(io, target, choices);
    if (depth === 0 && !backup) claimTarget(this.claimed, path, target);
    if (existing && !backup && (node.type === "symlink" || choices.removeDestination)) fs.remove(target, cwd);
    await this.announce(path, target, backup);
    await this.copyContent(path, node, target);
    this.keepMetadata(node, target);
  }

  private copyDirectory(path: string, node: FsNode, target: string, existing: FsNode | undefined): Maybe<void> {
    const { fs, cwd } = this.io;
    const place = canonicalPath(this.io, existing ? target : directoryName(target), "all");
    if (isWithin(place, fs.realPath(path, cwd))) {
      throw new ShellError(`cannot copy a directory, ${quoted(path)}, into itself, ${quoted(target)}`);
    }
    if (existing?.type === "directory") return undefined;
    if (existing)
      throw new ShellError(`cannot overwrite non-directory ${quoted(target)} with directory ${quoted(path)}`);
    fs.setMetadata(fs.makeDirectory(target, cwd), { mode: node.mode & ~umask });
    return this.announce(path, target);
  }

  private copyContent(path: string, node: FsNode, target: string): Maybe<void> {
    const { io } = this;
    const { fs, cwd } = io;
    if (node.type === "symlink") return fs.makeSymlink(target, node.target, cwd);
    if (node.type !== "file") throw new FileError("EPERM", path);
    const isNew = !fs.find(target, cwd) && !descriptorAt(io, target);
    if (isNew && fs.find(target, cwd, false)) {
      throw new ShellError(`not writing through dangling symlink ${quoted(target)}`);
    }
    return this.copyFile(node, target, isNew);
  }

  private async copyFile(node: FileNode, target: string, isNew: boolean): Promise<void> {
    const { io } = this;
    node.wasRead = true;
    const input = node.open?.();
    const { output, file, close } = openForWriting(io, target, false);
    if (node.taints) taintStream(output, node.taints);
    if (file && isNew) io.fs.setMetadata(file, { mode: node.mode & 0o777 & ~umask });
    try {
      const copying = file && node.copyTo?.(file, io.budget);
      if (copying) await copying;
      else if (input) for await (const chunk of io.chunks(input)) await output.write(chunk, io.budget);
      else await output.write(node.content, io.budget);
    } catch (error) {
      close?.("stopped");
      throw error;
    }
    close?.("done");
  }

  /** Copies from a device or a pipe. */
  private async copyStream(source: string, target: string): Promise<void> {
    const { io } = this;
    if (this.choices.noClobber && io.fs.find(target, io.cwd)) return;
    const input = io.openInput(source);
    const output = io.openOutput(target);
    await this.announce(source, target);
    for await (const chunk of io.chunks(input)) await output.write(chunk, io.budget);
  }

  private keepMetadata({ type, mode, mtime }: FsNode, target: string): void {
    const { keepsMode, keepsTime } = this.choices;
    const copy = this.io.fs.find(target, this.io.cwd, type !== "symlink");
    if (copy?.type !== type) return;
    this.io.fs.setMetadata(copy, { mode: keepsMode ? mode : undefined, mtime: keepsTime ? mtime : undefined });
  }

  private announce(source: string, target: string, backup?: string): Maybe<void> {
    return this.choices.verbose && this.io.print(transferLine(source, target, backup));
  }
}

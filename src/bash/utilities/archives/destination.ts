import type { Context } from "../../command/context.js";
import type { MetadataChange } from "../../fs/host/entry.js";
import type { FsNode } from "../../fs/nodes.js";
import { baseName, directoryName, isWithin, joinPath } from "../../fs/paths.js";
import { ShellError } from "../../runtime/errors.js";
import { umask } from "../shared/files/mode.js";

/**
 * The directory that an archive is unpacked into. Names come from the archive, so none may lead out of it:
 * not by `..`, not from the root, and not through a link, whether the archive made the link or it was there.
 */
export class Destination {
  private readonly io: Context;
  private readonly root: string;
  private readonly mask: number;

  constructor(io: Context, directory: string, keepsModes = false) {
    this.io = io;
    this.root = io.fs.realPath(directory, io.cwd);
    this.mask = keepsModes ? 0 : umask;
  }

  find(name: string): FsNode | undefined {
    return this.io.fs.find(this.locate(name), "/", false);
  }

  async addFile(name: string, content: string, metadata: MetadataChange): Promise<void> {
    const path = this.makeWayFor(name, "file");
    await this.io.writeFile(path, content);
    this.stamp(path, metadata);
  }

  addDirectory(name: string, metadata: MetadataChange): void {
    const path = this.makeWayFor(name, "directory");
    this.io.fs.makeDirectories(path);
    if (path !== this.root) this.stamp(path, metadata);
  }

  /** It may point anywhere, since nothing is written through a link that leads outside. */
  addSymlink(name: string, target: string): void {
    this.io.fs.makeSymlink(this.makeWayFor(name, "symlink"), target);
  }

  /** The path of an entry that was unpacked earlier. */
  earlierFile(name: string): string {
    if (this.find(name)?.type !== "file") throw new ShellError(`cannot link to ${name}: no such file`);
    return this.locate(name);
  }

  private locate(name: string): string {
    const names = name.split("/").filter((part) => part !== "" && part !== ".");
    if (names.includes("..")) throw new ShellError("the name contains '..'");
    if (names.length === 0) return this.root;
    const path = joinPath(this.root, names.join("/"));
    const parent = this.io.fs.realPath(directoryName(path), "/", true);
    if (!isWithin(parent, this.root)) throw new ShellError("a link leads outside the target");
    return joinPath(parent, baseName(path));
  }

  private makeWayFor(name: string, type: FsNode["type"]): string {
    const { fs } = this.io;
    const path = this.locate(name);
    const existing = fs.find(path, "/", false);
    if (!existing) fs.makeDirectories(directoryName(path));
    else if (existing.type === "directory" && type !== "directory") throw new ShellError("a directory is in the way");
    else if (existing.type !== type || type === "symlink") fs.remove(path);
    return path;
  }

  private stamp(path: string, { mode, mtime }: MetadataChange): void {
    const { fs } = this.io;
    fs.setMetadata(fs.get(path), { mode: mode === undefined ? undefined : mode & 0o777 & ~this.mask, mtime });
  }
}

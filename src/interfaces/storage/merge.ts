import type { FileSystem } from "../../bash/fs/file-system.js";
import type { FileNode, FsNode } from "../../bash/fs/nodes.js";
import { baseName, directoryName, joinPath } from "../../bash/fs/paths.js";
import { charBoundary } from "../../bash/text/text.js";
import type { Entry } from "./store.js";

/** An entry as it is stored, with a file's content. */
export interface Version {
  readonly entry: Entry;
  readonly content?: string;
}

/** A directory's time is left out: it changes with whatever is loaded into it. */
export function isVersion(node: FsNode | undefined, version: Version | undefined): boolean {
  if (!node || !version) return !node && !version;
  const { mode, mtime } = version.entry;
  return holdsSame(node, version) && node.mode === mode && (node.type === "directory" || node.mtime === mtime);
}

function holdsSame(node: FsNode, { entry, content }: Version): boolean {
  if (node.type === "file") return node.content === content;
  if (node.type === "symlink") return entry.type === "symlink" && node.target === entry.target;
  return node.type === entry.type;
}

/**
 * Brings what others stored into files that may have changed too, and loses neither side.
 * `base` is always the version that both sides began with.
 */
export class Merge {
  /** For each path that both sides changed, where the version that lost the name is now. */
  readonly conflicts = new Map<string, string>();
  private readonly fs: FileSystem;

  constructor(fs: FileSystem) {
    this.fs = fs;
  }

  /** Children come first. What has changed here stays, as does a directory that holds anything. */
  remove(base: Version): void {
    const { path } = base.entry;
    const ours = this.find(path);
    if (isVersion(ours, base) && !holdsEntries(ours)) this.fs.remove(path);
  }

  /** Parents come first. */
  put(theirs: Version, base: Version | undefined): void {
    const { path, type } = theirs.entry;
    this.makeDirectory(directoryName(path));
    const ours = this.find(path);
    const isUntouched = !ours || holdsSame(ours, theirs) || (base && holdsSame(ours, base));
    const hasOnlyMetadata = theirs.content !== undefined && theirs.content === base?.content;
    if (ours?.type === "file" && this.appendAgain(ours, theirs, base?.content)) return;
    if (isUntouched && (type === "directory" || !holdsEntries(ours))) this.place(path, theirs);
    else if (type === "directory") this.makeDirectory(path);
    else if (!hasOnlyMetadata) this.place(this.nameBeside(path), theirs);
  }

  /** Puts a version in place of whatever is there. */
  replace(theirs: Version): void {
    this.makeDirectory(directoryName(theirs.entry.path));
    this.place(theirs.entry.path, theirs);
  }

  /** What was only appended here goes after their content, as if this session had come second. */
  private appendAgain(ours: FileNode, theirs: Version, base = ""): boolean {
    const added = ours.content.slice(base.length);
    if (added === "" || added.length > (ours.appended ?? 0) || !ours.content.startsWith(base)) return false;
    // Theirs is ours if a write got through and its confirmation did not.
    if (theirs.content === undefined || isVersion(ours, theirs)) return false;
    this.fs.setContent(ours, theirs.content + added);
    ours.appended = added.length;
    return true;
  }

  private place(path: string, { entry, content = "" }: Version): void {
    const { fs } = this;
    const old = this.find(path);
    if (old && (old.type !== entry.type || old.type === "symlink")) fs.remove(path);
    if (entry.type === "directory") fs.makeDirectories(path);
    else if (entry.type === "symlink") fs.makeSymlink(path, entry.target);
    else this.writeWhole(path, content);
    fs.setMetadata(fs.get(path, "/", false), entry);
  }

  /** A file that does not fit must not be left empty, to be saved over the stored one. */
  private writeWhole(path: string, content: string): void {
    const isNew = !this.find(path);
    try {
      this.fs.writeFile(path, content);
    } catch (error) {
      if (isNew && this.find(path)) this.fs.remove(path);
      throw error;
    }
  }

  private makeDirectory(path: string): void {
    if (this.find(path)?.type === "directory") return;
    this.makeDirectory(directoryName(path));
    if (this.find(path)) this.fs.rename(path, this.nameBeside(path));
    this.fs.makeDirectory(path);
  }

  private nameBeside(path: string): string {
    const name = baseName(path);
    const stem = joinPath(directoryName(path), name.slice(0, charBoundary(name, 200)));
    const other = `${stem}.conflict-${crypto.randomUUID().slice(0, 8)}`;
    this.conflicts.set(path, other);
    return other;
  }

  /** Nothing, if a link lies on the way: a stored path names one place. */
  private find(path: string): FsNode | undefined {
    const node = this.fs.find(path, "/", false);
    const parent = directoryName(path);
    return node && this.fs.realPath(parent) === parent ? node : undefined;
  }
}

function holdsEntries(node: FsNode | undefined): boolean {
  return node?.type === "directory" && node.entries.size > 0;
}

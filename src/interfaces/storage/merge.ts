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

/** Whether the node is unchanged from the version. A directory's time is ignored, since loading files changes it. */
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

/** The paths that both this session and another have changed, by how the merge resolved them. */
export class Overlaps {
  /** For each path, the name under which the other version was kept. */
  readonly conflicts = new Map<string, string>();
  /** Deleted here, and back because they were changed or added elsewhere. */
  readonly restored: string[] = [];
  /** Deleted elsewhere, and still there because they were changed or added here. */
  readonly kept: string[] = [];
  /** Written on both sides with the same content. If both added 1 to a count, one addition is lost. */
  readonly alike: string[] = [];
  /** Written or touched here with no change of content, and now as they were written elsewhere. */
  readonly replaced: string[] = [];
  /** In the snapshot that the session came from, and deleted since. */
  readonly dropped: string[] = [];
}

/**
 * A three-way merge of stored changes into the session's files, which loses neither side. `base` holds the versions
 * that both sides began with.
 */
export class Merge {
  private readonly fs: FileSystem;
  private readonly base: ReadonlyMap<string, Version>;
  private readonly overlaps: Overlaps;
  /** False if what was appended here may be stored already. */
  private readonly joinsAppends: boolean;

  constructor(fs: FileSystem, base: ReadonlyMap<string, Version>, overlaps: Overlaps, joinsAppends: boolean) {
    this.fs = fs;
    this.base = base;
    this.overlaps = overlaps;
    this.joinsAppends = joinsAppends;
  }

  /**
   * Applies a deletion, unless the path has changed here or is a directory with entries. Call it for children first.
   */
  remove(base: Version): void {
    const { path } = base.entry;
    const ours = this.find(path);
    if (isVersion(ours, base) && !holdsEntries(ours)) this.fs.remove(path);
    else if (ours) this.overlaps.kept.push(path);
  }

  /** Applies an added or changed entry. Call it for parents first. */
  put(theirs: Version): void {
    const { path, type, mode } = theirs.entry;
    const base = this.base.get(path);
    const parent = directoryName(path);
    const ours = this.find(path);
    if (!ours && (base || (this.base.has(parent) && !this.find(parent)))) this.overlaps.restored.push(path);
    this.makeDirectory(parent);
    const ourMode = ours?.mode;
    const isUntouched = !ours || holdsSame(ours, theirs) || (base && holdsSame(ours, base));
    const hasOnlyMetadata = theirs.content !== undefined && theirs.content === base?.content;
    if (ours?.type !== "file" || !this.appendAgain(ours, theirs, base?.content)) {
      if (ours?.type === "file" && isUntouched && !hasOnlyMetadata && ours.mtime !== base?.entry.mtime)
        this.overlaps[holdsSame(ours, theirs) ? "alike" : "replaced"].push(path);
      if (isUntouched && (type === "directory" || !holdsEntries(ours))) this.place(path, theirs);
      else if (type === "directory") this.makeDirectory(path);
      else if (!hasOnlyMetadata) this.place(this.nameBeside(path), theirs);
    }
    // A `chmod` on either side is kept, whichever content wins.
    if (base && ours?.type === type && base.entry.type === type && type !== "symlink")
      this.fs.setMetadata(ours, { mode: ourMode === base.entry.mode ? mode : ourMode });
  }

  /** Puts a version in place of whatever is there. */
  replace(theirs: Version): void {
    this.makeDirectory(directoryName(theirs.entry.path));
    this.place(theirs.entry.path, theirs);
  }

  /** If this session only appended to the file, appends the same text to their content. Tells whether it did. */
  private appendAgain(ours: FileNode, theirs: Version, base = ""): boolean {
    const added = ours.content.slice(base.length);
    if (added === "" || added.length > (ours.appended ?? 0) || !ours.content.startsWith(base)) return false;
    if (theirs.content === undefined || !this.joinsAppends) return false;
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
    this.overlaps.conflicts.set(path, other);
    return other;
  }

  /** Finds a path without following any link, since a stored path means exactly that place. */
  private find(path: string): FsNode | undefined {
    const node = this.fs.find(path, "/", false);
    const parent = directoryName(path);
    return node && this.fs.realPath(parent) === parent ? node : undefined;
  }
}

function holdsEntries(node: FsNode | undefined): boolean {
  return node?.type === "directory" && node.entries.size > 0;
}

import type { Budget } from "../runtime/budget.js";
import { defaultLimits, enforce, entryOverhead, type Limits } from "../runtime/limits.js";
import { compareText, joinRawBytes } from "../text/text.js";
import type { OpenForWriting } from "./descriptor.js";
import { FileError } from "./errors.js";
import {
  type DirectoryNode,
  descendants,
  deviceNames,
  type FileNode,
  type FsNode,
  newDirectory,
  newFile,
  timestamp,
} from "./nodes.js";
import { baseName, directoryName, home, joinPath } from "./paths.js";

/** Past this, a file's `parts` are dropped, and the next read joins them. */
const longestTail = 8 * 1024;
export const maxPathLength = 4096;
export const maxNameLength = 255;
const maxLinkHops = 40;
/** What one file or directory counts against `storageSize`, beside its content. */
export const nodeSize = 8 * entryOverhead;

export interface Location {
  /** The directories from the root down to the node's parent. */
  parents: DirectoryNode[];
  /** The names along the way, the node's own last. */
  names: string[];
  node: FsNode | undefined;
}

/**
 * A session's files, all in memory. Every method takes a path as the user typed it and the
 * directory that it is relative to, so that errors show the user's own spelling.
 */
export class FileSystem {
  /** Grows with every change, so a store can tell that there is nothing to save. */
  revision = 0;
  /** Called to free `size` before a write is refused. It must not remove the file that is growing. */
  makeRoom: ((size: number, growing: FileNode | undefined) => void) | undefined;
  readonly hasMounts: boolean = false;
  readonly limits: Limits;
  private used = 0;
  private readonly root: DirectoryNode;

  constructor(limits: Limits = defaultLimits, root?: DirectoryNode) {
    this.limits = limits;
    this.root = root ?? newDirectory();
    if (root) return;
    this.makeDirectories(home);
    this.makeDirectories("/tmp").mode = 0o1777;
    const devices = this.makeDirectories("/dev").entries as Map<string, FsNode>;
    for (const name of deviceNames) devices.set(name, { type: "device", name, mode: 0o666, mtime: 0 });
  }

  /** What counts against `storageSize`. */
  get size(): number {
    return this.used;
  }

  /** What is left of `storageSize`. */
  get free(): number {
    return this.limits.storageSize - this.used;
  }

  /** The node, or `undefined` if the path leads nowhere. */
  find(path: string, cwd = "/", followLink = true): FsNode | undefined {
    const location = this.walk(path, cwd, followLink);
    return typeof location === "string" ? undefined : location.node;
  }

  get(path: string, cwd = "/", followLink = true): FsNode {
    const { node } = this.locate(path, cwd, followLink);
    if (!node) throw this.missing(path, cwd);
    return node;
  }

  /** Whether the path is well formed and only lacks some of its names. */
  isMissing(path: string, cwd = "/"): boolean {
    const location = this.walk(path, cwd, true);
    return typeof location === "string" ? location === "ENOENT" : !location.node;
  }

  /** The absolute path without links. Its last name need not exist, nor, if `lenient`, any other. */
  realPath(path: string, cwd = "/", lenient = false): string {
    return `/${this.locate(path, cwd, true, lenient).names.join("/")}`;
  }

  /** The names in a directory, in byte order. */
  list(path: string, cwd = "/"): string[] {
    const node = this.get(path, cwd);
    if (node.type !== "directory") throw new FileError("ENOTDIR", path);
    return [...node.entries.keys()].sort(compareText);
  }

  readFile(path: string, cwd = "/"): string {
    const file = asFile(this.get(path, cwd), path);
    file.wasRead = true;
    return joinRawBytes(file.content);
  }

  writeFile(path: string, content: string, cwd = "/"): FileNode {
    const file = this.openFile(path, cwd);
    this.setContent(file, content);
    return file;
  }

  /** The file at the path, created empty if it is missing. */
  openFile(path: string, cwd = "/"): FileNode {
    const location = this.locate(path, cwd, true);
    if (location.node) return asFile(location.node, path);
    if (path.endsWith("/")) throw new FileError("EISDIR", path);
    return this.attach(location, newFile());
  }

  setContent(file: FileNode, content: string): void {
    enforce(this.limits, "valueSize", content.length);
    if (file.linked) this.use(content.length - file.content.length, file);
    file.content = content;
    file.byteSize = undefined;
    file.appended = 0;
    file.parts = undefined;
    this.setMetadata(file, { mtime: timestamp() });
  }

  append(file: FileNode, text: string): void {
    const appended = (file.appended ?? 0) + text.length;
    const { parts } = file;
    this.setContent(file, file.content + text);
    file.appended = appended;
    if (parts && parts.tail.length + text.length <= longestTail)
      file.parts = { head: parts.head, tail: parts.tail + text };
  }

  setMetadata(node: FsNode, { mode = node.mode, mtime = node.mtime }: { mode?: number; mtime?: number }): void {
    node.mode = mode;
    node.mtime = mtime;
    this.revision++;
  }

  makeDirectory(path: string, cwd = "/"): DirectoryNode {
    return this.create(path, cwd, newDirectory());
  }

  /** As `mkdir -p`. */
  makeDirectories(path: string, cwd = "/"): DirectoryNode {
    const existing = this.find(path, cwd);
    if (existing?.type === "directory") return existing;
    if (path.length > maxPathLength) throw new FileError("ENAMETOOLONG", path);
    const parent = directoryName(path);
    if (parent !== path && !this.find(parent, cwd)) this.makeDirectories(parent, cwd);
    const made = this.find(path, cwd);
    return made?.type === "directory" ? made : this.makeDirectory(path, cwd);
  }

  makeSymlink(path: string, target: string, cwd = "/"): void {
    if (target === "" || path.endsWith("/")) throw new FileError("ENOENT", path);
    if (target.length > maxPathLength) throw new FileError("ENAMETOOLONG", target);
    this.create(path, cwd, { type: "symlink", target, mode: 0o777, mtime: timestamp() });
  }

  /** Removes a file, a link, or a directory with everything in it. */
  remove(path: string, cwd = "/"): void {
    const location = this.locateRemovable(path, cwd);
    const removed = [location.node];
    if (location.node.type === "directory") for (const [, node] of descendants(location.node, "")) removed.push(node);
    for (const node of removed) {
      this.use(-nodeSize - (node.type === "file" ? node.content.length : 0));
      if (node.type === "file") node.linked = false;
    }
    this.setEntry(location, undefined);
  }

  /** As rename(2): it replaces a file or an empty directory at `to`. */
  rename(from: string, to: string, cwd = "/"): void {
    const source = this.locateRemovable(from, cwd);
    const target = this.locate(to, cwd, false);
    const { node } = source;
    if (target.node === node) return;
    if (node.type === "directory" && target.parents.includes(node)) throw new FileError("EINVAL", to);
    if (node.type !== "directory" && to.endsWith("/")) throw new FileError("ENOTDIR", to);
    if (target.node) {
      if (target.node.type !== "directory") {
        if (node.type === "directory") throw new FileError("ENOTDIR", to);
      } else if (node.type !== "directory") throw new FileError("EISDIR", to);
      else if (target.node.entries.size > 0) throw new FileError("ENOTEMPTY", to);
      this.remove(to, cwd);
    }
    this.setEntry(source, undefined);
    this.setEntry(target, node);
  }

  /** Whether a path, which need not exist, is in a mount. */
  isOnHost?(path: string): boolean;

  /** Whether a path is in a mount that scripts may not change. */
  isReadOnly?(path: string, cwd: string): boolean;

  /** Opens a file for writing if its path is in a mount. */
  openMounted?(path: string, cwd: string, append: boolean, budget: Budget): OpenForWriting | undefined;

  /** As `writeFile`, if the path is in a mount, and with pauses for other runs. */
  writeMounted?(path: string, content: string, cwd: string, budget: Budget): Promise<FileNode> | undefined;

  /** The tool may change mounts, and may read the files that its JSON arguments name, so open ones are written out. */
  beforeToolCall?(json: () => string): void;

  /** Writes or drops the host files that a run left open. Returns a notice for each write that was dropped. */
  endRun?(run: Budget): string[];

  /** Counts space against `storageSize`; a negative size gives it back. */
  use(size: number, growing?: FileNode): void {
    if (size > this.free) this.makeRoom?.(size, growing);
    if (size > 0) enforce(this.limits, "storageSize", this.used + size);
    this.used += size;
  }

  protected missing(path: string, _cwd: string): FileError {
    return new FileError("ENOENT", path);
  }

  protected locateRemovable(path: string, cwd: string): Location & { node: FsNode } {
    const { parents, names, node } = this.locate(path, cwd, false);
    if (!node) throw new FileError("ENOENT", path);
    // `link/` names the directory behind the link, which must not go in the link's place.
    const own = path.endsWith("/") ? this.find(joinPath(directoryName(path), baseName(path)), cwd, false) : node;
    if (own !== node) throw new FileError("ENOTDIR", path);
    if (names.length === 0 || names[0] === "dev") throw new FileError("EPERM", path);
    return { parents, names, node };
  }

  private create<T extends FsNode>(path: string, cwd: string, node: T): T {
    const location = this.locate(path, cwd, false);
    if (location.node) throw new FileError("EEXIST", path);
    return this.attach(location, node);
  }

  protected attach<T extends FsNode>(location: Location, node: T): T {
    if (location.names.length > 1 && location.names[0] === "dev") {
      throw new FileError("ENOENT", `/${location.names.join("/")}`);
    }
    this.use(nodeSize);
    this.setEntry(location, node);
    return node;
  }

  protected setEntry({ parents, names }: Location, node: FsNode | undefined): void {
    const parent = parents.at(-1) as DirectoryNode;
    const name = names.at(-1) as string;
    const entries = parent.entries as Map<string, FsNode>;
    if (node) entries.set(name, node);
    else entries.delete(name);
    this.setMetadata(parent, { mtime: timestamp() });
  }

  protected locate(path: string, cwd: string, followLink: boolean, lenient = false): Location {
    const location = this.walk(path, cwd, followLink, lenient);
    if (location === "ENOENT") throw this.missing(path, cwd);
    if (typeof location === "string") throw new FileError(location, path);
    return location;
  }

  /** Gives a code in place of throwing, since `find` meets missing paths in hot loops. */
  private walk(path: string, cwd: string, followLink: boolean, lenient = false): Location | FileError["code"] {
    if (path === "") return "ENOENT";
    const absolute = path.startsWith("/") ? path : `${cwd}/${path}`;
    if (absolute.length > maxPathLength) return "ENAMETOOLONG";
    const ahead = absolute.split("/").reverse();
    const parents: DirectoryNode[] = [];
    const names: string[] = [];
    let node: FsNode | undefined = this.root;
    let hops = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (lenient && node?.type !== "directory") node = newDirectory();
      if (node && node.type !== "directory") return "ENOTDIR";
      if (name === "") continue;
      if (!node) return "ENOENT";
      if (name === ".") continue;
      if (name === "..") {
        node = parents.pop() ?? this.root;
        names.pop();
        continue;
      }
      if (name.length > maxNameLength) return "ENAMETOOLONG";
      const next: FsNode | undefined = node.entries.get(name);
      if (next?.type === "symlink" && (followLink || ahead.length > 0)) {
        if (++hops > maxLinkHops) return "ELOOP";
        ahead.push(...next.target.split("/").reverse());
        if (next.target.startsWith("/")) {
          node = this.root;
          parents.length = 0;
          names.length = 0;
        }
        continue;
      }
      parents.push(node);
      names.push(name);
      node = next;
    }
    return { parents, names, node };
  }
}

function asFile(node: FsNode, path: string): FileNode {
  if (node.type !== "file") throw new FileError(node.type === "directory" ? "EISDIR" : "EINVAL", path);
  return node;
}

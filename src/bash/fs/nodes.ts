import type { PulledInput } from "../io/streams.js";
import type { Taintable } from "../io/taint.js";
import type { Budget } from "../runtime/budget.js";

interface Metadata {
  /** Permission bits. They are shown and tested, and only the execute bit is enforced. */
  mode: number;
  /** Milliseconds since the epoch. */
  mtime: number;
}

export interface FileNode extends Metadata, Taintable {
  readonly type: "file";
  /** Change it through `FileSystem`, which counts the space. */
  content: string;
  /** The content's size in bytes, if it has been measured since it last changed. */
  byteSize?: number;
  /** How much of the content's end was written by `>>`, so that a store can join what two sessions appended. */
  appended?: number;
  /**
   * The content as it was when last read, and the short text added since. V8 copies a whole string when it is read after
   * an append, so readers use these parts, which keeps a loop that reads and appends linear.
   */
  parts?: { head: string; tail: string } | undefined;
  /** False once removed; a descriptor may still hold the file. */
  linked: boolean;
  /** Whether a command has read it. */
  wasRead?: boolean;
  /** Only host files have this. Prefer it to `content`, which reads the whole file on each use. */
  open?(): PulledInput;
  /** Only host files have this. It gives `undefined` if the caller should copy through `open`. */
  copyTo?(target: FileNode, budget: Budget): Promise<void> | undefined;
}

export interface DirectoryEntries extends Iterable<[string, FsNode]> {
  readonly size: number;
  get(name: string): FsNode | undefined;
  has(name: string): boolean;
  keys(): Iterable<string>;
  values(): Iterable<FsNode>;
  /** In a mount, a quicker `get` for a walk that has just called `keys`. It may trust that listing. */
  getListed?(name: string): FsNode | undefined;
}

export interface DirectoryNode extends Metadata {
  readonly type: "directory";
  readonly entries: DirectoryEntries;
  /** Set where counting the directories inside would be slow. */
  readonly linkCount?: number;
  /** It is a mount point, or on the way to one. */
  readonly holdsMount?: boolean;
}

interface SymlinkNode extends Metadata {
  readonly type: "symlink";
  readonly target: string;
}

export const deviceNames = ["null", "zero", "random", "urandom", "stdin", "stdout", "stderr"] as const;

export interface DeviceNode extends Metadata {
  readonly type: "device";
  /** `host` is a pipe, socket or device in a mount. */
  readonly name: (typeof deviceNames)[number] | "host";
}

export type FsNode = FileNode | DirectoryNode | SymlinkNode | DeviceNode;

export function newFile(): FileNode {
  return { type: "file", content: "", linked: true, mode: 0o644, mtime: timestamp() };
}

/** In bytes or characters, whichever is known without reading. */
export function lengthOf(file: FileNode): number {
  return file.byteSize ?? file.content.length;
}

export function newDirectory(): DirectoryNode {
  return { type: "directory", entries: new Map(), mode: 0o755, mtime: timestamp() };
}

/** Every node under a directory with its absolute path, parents first. */
export function* descendants(directory: DirectoryNode, path: string): Generator<[path: string, node: FsNode]> {
  const pending: [string, DirectoryNode][] = [[path === "/" ? "" : path, directory]];
  for (const [parentPath, parent] of pending) {
    for (const [name, node] of parent.entries) {
      yield [`${parentPath}/${name}`, node];
      if (node.type === "directory") pending.push([`${parentPath}/${name}`, node]);
    }
  }
}

let lastMs = 0;
let changesInLastMs = 0;

/** The time of a change. Scripts make many within a millisecond, and `ls -t` and `-newer` must still tell their order. */
export function timestamp(): number {
  const now = Date.now();
  changesInLastMs = now === lastMs ? Math.min(changesInLastMs + 1, 999) : 0;
  lastMs = now;
  return now + changesInLastMs / 1000;
}

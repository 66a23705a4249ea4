import { fromBytes, toBytes } from "../text/text.js";
import type { FileSystem } from "./file-system.js";
import { type DirectoryNode, descendants, type FsNode } from "./nodes.js";

/** One file, directory or link. Content that is not text, or that a database would refuse, is in base64. */
export type FileEntry = { path: string; mode: number; mtime: number } & (
  | { type: "directory" }
  | { type: "file"; content: string; encoding?: "base64" }
  | { type: "symlink"; target: string }
);

/** Every file, parents before their contents. Devices are left out. */
export function snapshotFiles(fs: FileSystem): FileEntry[] {
  const root = fs.get("/") as DirectoryNode;
  return [["/", root] as const, ...descendants(root, "/")].flatMap(([path, node]) => entryOf(path, node) ?? []);
}

/** Adds the entries to the files, in place of whatever has their paths. The limits on size apply. */
export function restoreFiles(fs: FileSystem, entries: readonly FileEntry[]): void {
  for (const entry of entries) create(fs, entry);
  // Last, because making a file changes its directory's time.
  for (const { path, mode, mtime } of entries) fs.setMetadata(fs.get(path, "/", false), { mode, mtime });
}

function entryOf(path: string, node: FsNode): FileEntry | undefined {
  const common = { path, mode: node.mode, mtime: node.mtime };
  if (node.type === "device") return undefined;
  if (node.type === "directory") return { ...common, type: "directory" };
  if (node.type === "symlink") return { ...common, type: "symlink", target: node.target };
  const { content } = node;
  if (content.isWellFormed() && !content.includes("\0")) return { ...common, type: "file", content };
  return { ...common, type: "file", content: toBytes(content).toString("base64"), encoding: "base64" };
}

function create(fs: FileSystem, entry: FileEntry): void {
  const { path } = entry;
  const existing = fs.find(path, "/", false);
  if (existing?.type === "directory" && entry.type === "directory") return;
  if (existing) fs.remove(path);
  if (entry.type === "directory") fs.makeDirectories(path);
  else if (entry.type === "symlink") fs.makeSymlink(path, entry.target);
  else fs.writeFile(path, entry.encoding ? fromBytes(Buffer.from(entry.content, "base64")) : entry.content);
}

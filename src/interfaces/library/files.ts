import { FileError } from "../../bash/fs/errors.js";
import type { FileSystem } from "../../bash/fs/file-system.js";
import type { FsNode } from "../../bash/fs/nodes.js";
import { directoryName, home, joinPath } from "../../bash/fs/paths.js";
import { byteLength } from "../../bash/text/text.js";
import { bytesOf, textOf } from "../storage/bytes.js";
import type { FileInfo, Files } from "./types.js";

/** Each change is one step, and none waits for a script's turn: the caller may be a tool that the script is waiting for. */
export function filesOf(fs: FileSystem): Files {
  const readBytes = async (path: string): Promise<Buffer> => {
    const node = fs.get(path, home);
    if (node.type !== "file") throw new FileError(node.type === "directory" ? "EISDIR" : "EINVAL", path);
    return bytesOf(node.content);
  };
  return {
    readBytes,
    readText: async (path) => (await readBytes(path)).toString(),
    write: async (path, content) =>
      replace(fs, path, typeof content === "string" ? content.toWellFormed() : await textOf(content)),
    list: async (path = home) =>
      fs.list(path, home).map((name) => infoOf(name, fs.get(joinPath(path, name), home, false))),
    async remove(path, { recursive = false } = {}) {
      const node = fs.get(path, home, false);
      if (node.type === "directory" && node.entries.size > 0 && !recursive) throw new FileError("ENOTEMPTY", path);
      fs.remove(path, home);
    },
  };
}

/** A new file takes the old one's place, so a script that is reading never gets part of each, and a refusal changes nothing. */
function replace(fs: FileSystem, path: string, content: string): void {
  const old = fs.find(path, home);
  if (old?.type === "directory" || path.endsWith("/")) throw new FileError("EISDIR", path);
  fs.makeDirectories(directoryName(path), home);
  const target = fs.realPath(path, home);
  if (target.startsWith("/dev/")) throw new FileError("EPERM", path);
  const draft = `/${crypto.randomUUID()}`;
  try {
    fs.writeFile(draft, content);
    fs.setMetadata(fs.get(draft), { mode: old?.mode });
    fs.rename(draft, target);
  } finally {
    if (fs.find(draft)) fs.remove(draft);
  }
}

function infoOf(name: string, node: FsNode): FileInfo {
  if (node.type === "file") node.byteSize ??= byteLength(node.content);
  return { name, type: node.type, size: (node.type === "file" && node.byteSize) || 0, modified: new Date(node.mtime) };
}

import { FileError } from "../../bash/fs/errors.js";
import type { FileSystem } from "../../bash/fs/file-system.js";
import type { FsNode } from "../../bash/fs/nodes.js";
import { directoryName, home, joinPath } from "../../bash/fs/paths.js";
import { readAll } from "../../bash/io/reading.js";
import type { Input } from "../../bash/io/streams.js";
import { Budget } from "../../bash/runtime/budget.js";
import type { Limits } from "../../bash/runtime/limits.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import { byteLength } from "../../bash/text/text.js";
import { bytesOf, textOf } from "../storage/bytes.js";
import type { FileInfo, Files } from "./types.js";

/** Each change is one step, and none waits for a script's turn: the caller may be a tool that the script is waiting for. */
export function filesOf(fs: FileSystem, cwd = home, budget?: Budget): Files {
  const readBytes = async (path: string): Promise<Buffer> => {
    const node = fs.get(path, cwd);
    if (node.type !== "file") throw new FileError(node.type === "directory" ? "EISDIR" : "EINVAL", path);
    node.wasRead = true;
    return bytesOf(node.open ? await readHostFile(node.open(), fs.limits) : node.content);
  };
  return {
    readBytes,
    readText: async (path) => (await readBytes(path)).toString(),
    async write(path, content) {
      // At once if it can be, since a script that is run next starts at once too.
      await after(contentOf(content), (text) => {
        budget?.throwIfStopped();
        replace(fs, path, cwd, text);
      });
    },
    list: async (path = cwd) =>
      fs.list(path, cwd).map((name) => infoOf(name, fs.get(joinPath(path, name), cwd, false))),
    async remove(path, { recursive = false } = {}) {
      budget?.throwIfStopped();
      const node = fs.get(path, cwd, false);
      if (node.type === "directory" && node.entries.size > 0 && !recursive) throw new FileError("ENOTEMPTY", path);
      fs.remove(path, cwd);
    },
  };
}

/** What an app gives, as the shell holds it. */
export function contentOf(data: string | Uint8Array): Maybe<string> {
  return typeof data === "string" ? data.toWellFormed() : textOf(data);
}

async function readHostFile(input: Input, limits: Limits): Promise<string> {
  const pace = new Budget(undefined, limits);
  try {
    return await readAll(input, pace);
  } finally {
    pace.close();
  }
}

/** A new file takes the old one's place, so a script that is reading never gets part of each, and a refusal changes nothing. */
function replace(fs: FileSystem, path: string, cwd: string, content: string): void {
  const old = fs.find(path, cwd);
  if (old?.type === "directory" || path.endsWith("/")) throw new FileError("EISDIR", path);
  fs.makeDirectories(directoryName(path), cwd);
  const target = fs.realPath(path, cwd);
  if (target.startsWith("/dev/")) throw new FileError("EPERM", path);
  if (fs.isOnHost?.(target)) {
    fs.writeFile(target, content);
    return;
  }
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

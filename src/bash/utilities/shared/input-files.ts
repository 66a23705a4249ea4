import type { Context } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import type { FileNode } from "../../fs/nodes.js";
import { openForReading } from "../../fs/open.js";
import type { Input } from "../../io/streams.js";

export function orStdin(operands: readonly string[]): readonly string[] {
  return operands.length > 0 ? operands : ["-"];
}

/** The regular file that an operand reads, if it is one. */
export function regularFile(io: Context, path: string): FileNode | undefined {
  if (path === "-" || path === "/dev/stdin") return io.descriptors[0]?.file;
  const node = io.fs.find(path, io.cwd);
  return node?.type === "file" ? node : undefined;
}

/** For commands that word a failure to open in their own way. */
export function tryOpen(io: Context, path: string, found?: FileNode): Input | FileError {
  try {
    return found ? openForReading(io, path, found).input : io.openInput(path);
  } catch (error) {
    if (error instanceof FileError) return error;
    throw error;
  }
}

import { posix } from "node:path";
import type { Context } from "../../../command/context.js";
import { FileError } from "../../../fs/errors.js";
import { maxPathLength } from "../../../fs/file-system.js";
import { resolvePath } from "../../../fs/paths.js";

/** Which names of a path have to exist. */
type MustExist = "all" | "parents" | "none";

/** The absolute path without `.`, `..` and, if they are followed, links. */
export function canonicalPath({ fs, cwd }: Context, path: string, mustExist: MustExist, followLinks = true): string {
  if (path === "") throw new FileError("ENOENT", path);
  if (path.length > maxPathLength) throw new FileError("ENAMETOOLONG", path);
  if (mustExist === "all") fs.get(path, cwd);
  return followLinks ? fs.realPath(path, cwd, mustExist === "none") : resolvePath(fs.realPath(cwd), path);
}

export function relativePath(from: string, to: string): string {
  return posix.relative(from, to) || ".";
}

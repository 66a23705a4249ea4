import { posix } from "node:path";

export const home = "/home/workspace";

/** The absolute form of a path, without `.` and `..`. */
export function resolvePath(cwd: string, path: string): string {
  return posix.resolve(cwd, path);
}

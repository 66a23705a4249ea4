import { posix } from "node:path";

export const home = "/home/workspace";

/** The absolute form of a path, without `.` and `..`. */
export function resolvePath(cwd: string, path: string): string {
  return posix.resolve(cwd, path);
}

/** Keeps the directory as it was typed, where `posix.join` would tidy it. */
export function joinPath(directory: string, name: string): string {
  return directory.endsWith("/") ? directory + name : `${directory}/${name}`;
}

/** As the `basename` command. */
export function baseName(path: string): string {
  return posix.basename(path) || path.slice(0, 1);
}

/** As the `dirname` command. */
export function directoryName(path: string): string {
  const parent = posix.dirname(path);
  let end = parent.length;
  while (end > 1 && parent[end - 1] === "/") end--;
  return parent.slice(0, end);
}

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
  const trimmed = withoutEndSlashes(path);
  return trimmed.slice(trimmed.lastIndexOf("/") + 1) || trimmed;
}

/** As the `dirname` command. */
export function directoryName(path: string): string {
  return withoutEndSlashes(path.slice(0, withoutEndSlashes(path).lastIndexOf("/") + 1)) || ".";
}

/** Whether a path is the folder or lies below it. For the host's paths, give its `separator`. */
export function isWithin(path: string, folder: string, separator = "/"): boolean {
  return path === folder || path.startsWith(folder.endsWith(separator) ? folder : folder + separator);
}

/** The root keeps its slash. */
export function withoutEndSlashes(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === "/") end--;
  return path.slice(0, end);
}

/** An absolute host path as scripts spell it. On Windows, `C:\work` is `/c/work`. */
export function shellPath(hostPath: string): string {
  if (process.platform !== "win32") return hostPath;
  return posix.resolve(hostPath.replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`).replaceAll("\\", "/"));
}

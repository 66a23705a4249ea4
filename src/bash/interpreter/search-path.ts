import type { ShellProcess } from "./shell.js";
import { getScalar } from "./variables/access.js";

export const executable = 0o111;
export const readable = 0o444;

export function isFileWith(sh: ShellProcess, path: string, modeBits: number): boolean {
  const node = sh.fs.find(path, sh.cwd);
  return node?.type === "file" && (node.mode & modeBits) !== 0;
}

/** The first virtual file of that name in a folder of `$PATH`. */
export function searchPath(sh: ShellProcess, name: string, modeBits: number): string | undefined {
  const paths = (getScalar(sh, "PATH") ?? "").split(":").map((folder) => `${folder || "."}/${name}`);
  return paths.find((path) => isFileWith(sh, path, modeBits));
}

import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Mount } from "../../bash/fs/host/folder.js";
import { home, resolvePath, shellPath } from "../../bash/fs/paths.js";
import { withHome } from "../../tools/sources/variables.js";
import { ConfigError } from "./errors.js";
import type { Config } from "./schema.js";

/** Finds each folder on the host. One that is missing, or that would hide the whole shell, is refused. */
export function resolveMounts(mounts: Config["mounts"]): Mount[] {
  const resolved = mounts.map(({ path, at, writable = false }): Mount => {
    const named = hostFolder(path);
    const root = realFolder(named);
    const place = mountPoint(path, at);
    if (/^\/(dev(\/|$)|$)/.test(place)) {
      throw new ConfigError(`mounts: ${place} belongs to the shell. Mount a folder inside it, or give another "at".`);
    }
    // A linked folder is mounted at its real path too, since servers may print either.
    const isLinked = at === undefined && root !== named && root !== "/";
    return { root, at: isLinked ? [place, shellPath(root)] : [place], writable };
  });
  const places = resolved.flatMap(({ at }) => at);
  const twice = places.find((place, index) => places.indexOf(place) < index);
  if (twice) throw new ConfigError(`mounts: two folders are mounted at ${twice}. Keep one, or give another "at".`);
  return resolved;
}

/** Where scripts see a folder. */
export function mountPoint(path: string, at: string | undefined): string {
  return at === undefined ? shellPath(hostFolder(path)) : resolvePath(home, at.replace(/^~(?=$|\/)/, home));
}

function hostFolder(path: string): string {
  return resolve(withHome(path));
}

function realFolder(path: string): string {
  let problem = "is not a folder. Mount the folder that holds it";
  try {
    if (statSync(path).isDirectory()) return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    problem = code === "ENOENT" ? "does not exist. Make the folder first" : `cannot be opened (${code})`;
  }
  throw new ConfigError(`mounts: ${path} ${problem}.`);
}

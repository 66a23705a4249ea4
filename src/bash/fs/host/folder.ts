// Every system call on a mounted folder starts here, so that none can land outside it.

import { constants, lstatSync, type PathLike, type Stats } from "node:fs";
import { sep } from "node:path";
import { FileError, isFileErrorCode } from "../errors.js";
import { isWithin } from "../paths.js";
import { descriptorFolder, hostPath, openDirectory } from "./open-directories.js";

export interface Mount {
  /** The folder's real path on the host. */
  readonly root: string;
  /** Where scripts see it. A folder that was named through a link is at both of its paths. */
  readonly at: readonly [string, ...string[]];
  readonly writable: boolean;
}

/** Gives the path by which to reach a name in a directory that has been checked. */
type NameIn = (name: string) => PathLike;

/** Flags for `open`: follow no link, and do not block if a pipe or terminal has replaced the file. */
export const plainFile = constants.O_NOFOLLOW | constants.O_NONBLOCK | constants.O_NOCTTY;

/** One mount's access to the host. A path here is empty for the folder itself, or starts with a slash. */
export class HostFolder {
  readonly mount: Mount;
  /** Grows whenever the session, or a tool that it calls, may have changed something in the folder. */
  changes = 0;
  /** Why the last `statsOf` found nothing, if the host did not let it look. */
  lookupError: FileError | undefined;
  /** The mounts that lie deeper in this one. */
  private readonly inner: readonly Mount[];

  constructor(mount: Mount, all: readonly Mount[]) {
    this.mount = mount;
    this.inner = all.filter(({ root }) => root !== mount.root && isWithin(root, mount.root, sep));
  }

  error(code: FileError["code"], path: string): FileError {
    return new FileError(code, this.mount.at[0] + path);
  }

  statsOf(directory: string, name: string): Stats | undefined {
    this.lookupError = undefined;
    try {
      return this.within(directory, `${directory}/${name}`, (nameIn) =>
        lstatSync(nameIn(name), { throwIfNoEntry: false }),
      );
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.lookupError = error;
      return undefined;
    }
  }

  /**
   * Works in a directory that is known to be inside the mount. The host's errors become `FileError`s about `subject`.
   * With `isWalking`, it may be the directory that the path led to earlier in this turn of the event loop.
   */
  within<T>(directory: string, subject: string, work: (nameIn: NameIn, realPath: string) => T, isWalking = false): T {
    return this.translating(subject, () => {
      const { realPath, descriptor } = openDirectory(this.mount.root + directory, isWalking);
      if (!isWithin(realPath, this.mount.root, sep)) throw this.error("ENOENT", subject);
      const prefix = descriptor === undefined ? realPath : `${descriptorFolder}/${descriptor}`;
      return work((name) => hostPath(`${prefix}/${name}`), realPath);
    });
  }

  /** As `within`, in the directory of a path that is about to change. */
  changing<T>(path: string, work: (place: PathLike, nameIn: NameIn) => T): T {
    if (!this.mount.writable) throw this.error("EROFS", path);
    this.changes++;
    const [directory, name] = splitPath(path);
    return this.within(directory, path, (nameIn, realPath) => {
      // Inner mounts are checked by real path and without case, since a link or a case-blind host can give them other
      // names.
      const place = `${realPath}${sep}${name}`.toLowerCase();
      for (const { root, writable } of this.inner) {
        if (!writable && isWithin(place, root.toLowerCase(), sep)) throw this.error("EROFS", path);
        if (isWithin(root.toLowerCase(), place, sep)) throw this.error("EBUSY", path);
      }
      return work(nameIn(name), nameIn);
    });
  }

  translating<T>(subject: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      throw syscall === undefined ? error : this.error(isFileErrorCode(code) ? code : "EIO", subject);
    }
  }
}

/** The directory and the last name. The folder itself is its own `.`. */
export function splitPath(path: string): [directory: string, name: string] {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? ["", "."] : [path.slice(0, slash), path.slice(slash + 1)];
}

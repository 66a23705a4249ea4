// Every system call on a mounted folder starts here, so that none can land outside it.
import { closeSync, constants, existsSync, openSync, type PathLike, readlinkSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { fromByteString, toBytes } from "../../text/text.js";
import { FileError, isFileErrorCode } from "../errors.js";

export interface Mount {
  /** The folder's real path on the host. */
  readonly root: string;
  /** Where scripts see it. A folder that was named through a link is at both of its paths. */
  readonly at: readonly [string, ...string[]];
  readonly writable: boolean;
}

/** Gives what to call a name in an open directory. */
type NameIn = (name: string) => PathLike;

interface OpenDirectory {
  readonly realPath: string;
  readonly descriptor: number | undefined;
}

/** Node has no `openat`. On Linux, a path through this folder does the same. */
export const descriptorFolder = process.platform === "linux" && existsSync("/proc/self/fd") ? "/proc/self/fd" : "";
/** Linux's O_PATH, which needs no permission and has no effect on what it opens. */
export const pathOnly = 0o10000000;
/** A link is not followed, and a pipe or terminal that has taken a file's place does not block. */
export const plainFile = constants.O_NOFOLLOW | constants.O_NONBLOCK | constants.O_NOCTTY;

const maxOpenDirectories = 32;
/** By host path, until the present turn of the event loop ends. */
const openDirectories = new Map<string, OpenDirectory>();

/** One mount's access to the host. A path here is empty for the folder itself, or starts with a slash. */
export class HostFolder {
  readonly mount: Mount;
  /** The mounts that lie deeper in this one. */
  private readonly inner: readonly Mount[];

  constructor(mount: Mount, all: readonly Mount[]) {
    this.mount = mount;
    this.inner = all.filter(({ root }) => root !== mount.root && isWithin(root, mount.root));
  }

  error(code: FileError["code"], path: string): FileError {
    return new FileError(code, this.mount.at[0] + path);
  }

  /** Works in a directory that is known to be inside the mount. The host's errors become `FileError`s about `subject`. */
  within<T>(directory: string, subject: string, work: (nameIn: NameIn, realPath: string) => T): T {
    return this.translating(subject, () => {
      const { realPath, descriptor } = openDirectory(this.mount.root + directory);
      if (!isWithin(realPath, this.mount.root)) throw this.error("ENOENT", subject);
      const prefix = descriptor === undefined ? realPath : `${descriptorFolder}/${descriptor}`;
      return work((name) => hostPath(`${prefix}/${name}`), realPath);
    });
  }

  /** As `within`, in the directory of a path that is about to change. */
  changing<T>(path: string, work: (place: PathLike, nameIn: NameIn) => T): T {
    if (!this.mount.writable) throw this.error("EROFS", path);
    const [directory, name] = splitPath(path);
    return this.within(directory, path, (nameIn, realPath) => {
      // A host that ignores letter case has other spellings for an inner mount, and so may a link that was just made.
      const place = `${realPath}${sep}${name}`.toLowerCase();
      for (const { root, writable } of this.inner) {
        if (!writable && isWithin(place, root.toLowerCase())) throw this.error("EROFS", path);
        if (isWithin(root.toLowerCase(), place)) throw this.error("EBUSY", path);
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

export function isWithin(path: string, folder: string, separator: string = sep): boolean {
  return path === folder || path.startsWith(folder.endsWith(separator) ? folder : folder + separator);
}

/** A name that is not UTF-8 goes back as the bytes that it came as. */
export function hostPath(path: string): PathLike {
  return path.isWellFormed() ? path : toBytes(path);
}

/** Also call it when a directory has been moved or removed. */
export function closeDirectories(): void {
  for (const { descriptor } of openDirectories.values()) if (descriptor !== undefined) closeSync(descriptor);
  openDirectories.clear();
}

/** It asks where the directory is after opening it, so the answer holds whatever has been swapped meanwhile. */
function openDirectory(path: string): OpenDirectory {
  const known = openDirectories.get(path);
  if (known) {
    // It goes to the back of the line, since a rename opens a second directory while it uses the first.
    openDirectories.delete(path);
    openDirectories.set(path, known);
    return known;
  }
  const descriptor = descriptorFolder ? openSync(hostPath(path), pathOnly | constants.O_DIRECTORY) : undefined;
  const realPath = fromByteString(
    descriptor === undefined
      ? realpathSync.native(hostPath(path), "latin1")
      : readlinkSync(`${descriptorFolder}/${descriptor}`, "latin1"),
  );
  if (openDirectories.size === 0) queueMicrotask(closeDirectories);
  for (const [oldest, directory] of openDirectories) {
    if (openDirectories.size < maxOpenDirectories) break;
    if (directory.descriptor !== undefined) closeSync(directory.descriptor);
    openDirectories.delete(oldest);
  }
  openDirectories.set(path, { realPath, descriptor });
  return { realPath, descriptor };
}

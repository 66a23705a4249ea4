// Every system call on a mounted folder starts here, so that none can land outside it.
import {
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  type PathLike,
  readlinkSync,
  realpathSync,
  type Stats,
} from "node:fs";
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
  /** Nothing has been awaited since it was opened, so no function of the app can have moved it. */
  isFresh: boolean;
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
let closing: NodeJS.Immediate | undefined;
let hasFresh = false;

/** One mount's access to the host. A path here is empty for the folder itself, or starts with a slash. */
export class HostFolder {
  readonly mount: Mount;
  /** Grows whenever the session may have changed something in the folder. */
  changes = 0;
  /** Why the last `statsOf` found nothing, if the host did not let it look. */
  refusal: FileError | undefined;
  /** The mounts that lie deeper in this one. */
  private readonly inner: readonly Mount[];

  constructor(mount: Mount, all: readonly Mount[]) {
    this.mount = mount;
    this.inner = all.filter(({ root }) => root !== mount.root && isWithin(root, mount.root));
  }

  error(code: FileError["code"], path: string): FileError {
    return new FileError(code, this.mount.at[0] + path);
  }

  statsOf(directory: string, name: string): Stats | undefined {
    this.refusal = undefined;
    try {
      return this.within(directory, `${directory}/${name}`, (nameIn) =>
        lstatSync(nameIn(name), { throwIfNoEntry: false }),
      );
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.refusal = error;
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
      if (!isWithin(realPath, this.mount.root)) throw this.error("ENOENT", subject);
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
  for (const path of openDirectories.keys()) closeDirectory(path);
  clearImmediate(closing);
  closing = undefined;
}

function closeDirectory(path: string): void {
  const descriptor = openDirectories.get(path)?.descriptor;
  if (descriptor !== undefined) closeSync(descriptor);
  openDirectories.delete(path);
}

function markStale(): void {
  for (const directory of openDirectories.values()) directory.isFresh = false;
  hasFresh = false;
}

/** It asks where the directory is after opening it, so the answer holds whatever has been swapped meanwhile. */
function openDirectory(path: string, mayBeStale: boolean): OpenDirectory {
  const known = openDirectories.get(path);
  // Without a descriptor, only a check that was just made keeps the call inside the mount.
  if (known && (known.isFresh || (mayBeStale && known.descriptor !== undefined))) {
    // It is now the last to be closed, since a rename opens a second directory while it uses the first.
    openDirectories.delete(path);
    openDirectories.set(path, known);
    return known;
  }
  closeDirectory(path);
  const descriptor = descriptorFolder ? openSync(hostPath(path), pathOnly | constants.O_DIRECTORY) : undefined;
  const realPath = fromByteString(
    descriptor === undefined
      ? realpathSync.native(hostPath(path), "latin1")
      : readlinkSync(`${descriptorFolder}/${descriptor}`, "latin1"),
  );
  closing ??= setImmediate(closeDirectories);
  if (!hasFresh) queueMicrotask(markStale);
  hasFresh = true;
  if (openDirectories.size >= maxOpenDirectories) closeDirectory(openDirectories.keys().next().value as string);
  const opened = { realPath, descriptor, isFresh: true };
  openDirectories.set(path, opened);
  return opened;
}

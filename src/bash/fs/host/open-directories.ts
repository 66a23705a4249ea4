import { closeSync, constants, existsSync, openSync, type PathLike, readlinkSync, realpathSync } from "node:fs";
import { fromByteString, toBytes } from "../../text/text.js";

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

const maxOpenDirectories = 32;

/** Open directories by host path. All are closed when the current turn of the event loop ends. */
const openDirectories = new Map<string, OpenDirectory>();

let closing: NodeJS.Immediate | undefined;

let hasFresh = false;

/** A name that is not UTF-8 goes back as the bytes that it came as. */
export function hostPath(path: string): PathLike {
  return path.isWellFormed() ? path : toBytes(path);
}

/** Call it when a directory has been moved or removed. */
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

/** The real path is read from the open descriptor, so swapping the directory for a link cannot make it wrong. */
export function openDirectory(path: string, mayBeStale: boolean): OpenDirectory {
  const known = openDirectories.get(path);
  // Without a descriptor, only a check that was just made keeps the call inside the mount.
  if (known && (known.isFresh || (mayBeStale && known.descriptor !== undefined))) {
    // Move it to the end of the order of closing, since a rename opens a second directory while it uses the first.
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

import { chmodSync, closeSync, constants, fstatSync, lstatSync, lutimesSync, openSync, type Stats } from "node:fs";
import type { FsNode } from "../nodes.js";
import { type HostFolder, splitPath } from "./folder.js";
import { descriptorFolder, pathOnly } from "./open-directories.js";

export interface MetadataChange {
  mode?: number | undefined;
  mtime?: number | undefined;
}

/** Anything in a mounted folder, as it was when last looked up. */
export abstract class HostEntry {
  abstract readonly type: FsNode["type"];
  readonly folder: HostFolder;
  path: string;
  /** A walk has met it in a listing as a regular file, and nobody has asked the host about it since. */
  isOnlyListed = false;
  private knownStats: Stats | undefined;

  constructor(folder: HostFolder, path: string, stats: Stats | undefined) {
    this.folder = folder;
    this.path = path;
    this.knownStats = stats;
  }

  /** Absent for a file that is not on the host. */
  get stats(): Stats | undefined {
    if (this.isOnlyListed) {
      const stats = this.folder.statsOf(...splitPath(this.path));
      this.stats = stats?.isFile() ? stats : undefined;
    }
    return this.knownStats;
  }

  set stats(stats: Stats | undefined) {
    this.knownStats = stats;
    this.isOnlyListed = false;
  }

  get mode(): number {
    return (this.stats?.mode ?? 0o644) & 0o7777;
  }

  get mtime(): number {
    return this.stats?.mtimeMs ?? 0;
  }

  /** A script can take the set-user and set-group bits away, and never add them. */
  setMetadata({ mode, mtime }: MetadataChange): void {
    const { folder, path } = this;
    if (mode === undefined && mtime === undefined) return;
    if (mode !== undefined && mode & 0o6000 & ~this.mode) throw folder.error("EPERM", path);
    folder.changing(path, (place) => {
      if (mtime !== undefined) lutimesSync(place, mtime / 1000, mtime / 1000);
      if (mode !== undefined) {
        // chmod follows links, so it gets a descriptor that was checked, not a path that could be swapped.
        const descriptor = descriptorFolder ? openSync(place, pathOnly | constants.O_NOFOLLOW) : undefined;
        try {
          if ((descriptor === undefined ? lstatSync(place) : fstatSync(descriptor)).isSymbolicLink()) return;
          chmodSync(descriptor === undefined ? place : `${descriptorFolder}/${descriptor}`, mode);
        } finally {
          if (descriptor !== undefined) closeSync(descriptor);
        }
      }
      this.stats = lstatSync(place);
    });
  }
}

export class HostLink extends HostEntry {
  readonly type = "symlink";
  /** It is followed among the shell's own paths, never by the host. */
  target = "";
}

/** A pipe, socket or device. It is listed, and cannot be opened. */
export class HostDevice extends HostEntry {
  readonly type = "device";
  readonly name = "host";
}

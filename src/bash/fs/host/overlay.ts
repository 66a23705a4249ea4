import type { DirectoryNode } from "../nodes.js";
import { LiveEntries } from "./live-entries.js";

/** The real directory whose entries an overlay shows. */
export interface Backing {
  find(): DirectoryNode | undefined;
  /** As `find`, before a change: it creates a virtual directory that is missing. */
  make(): DirectoryNode;
  /** With its present mode and time, where `find` leaves those out. */
  refresh?(): DirectoryNode;
}

/** A mount point, or a directory above one. Its `subdirectories` hide real entries of the same names. */
export class OverlayDirectory implements DirectoryNode {
  readonly type = "directory";
  readonly holdsMount = true;
  readonly subdirectories = new Map<string, OverlayDirectory>();
  backing: Backing;
  readonly entries = new LiveEntries(
    (name) => this.subdirectories.get(name) ?? this.backing.find()?.entries.get(name),
    () => [...new Set([...this.subdirectories.keys(), ...(this.backing.find()?.entries.keys() ?? [])])],
  );

  constructor(backing: Backing) {
    this.backing = backing;
  }

  get mode(): number {
    return this.shown?.mode ?? 0o755;
  }

  get mtime(): number {
    return this.shown?.mtime ?? 0;
  }

  get linkCount(): number {
    return this.shown?.linkCount ?? 2 + this.subdirectories.size;
  }

  private get shown(): DirectoryNode | undefined {
    return this.backing.refresh?.() ?? this.backing.find();
  }
}

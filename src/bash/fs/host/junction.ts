import type { DirectoryNode } from "../nodes.js";
import { LiveEntries } from "./live-entries.js";

/** The directory that a junction shows. */
export interface Backing {
  find(): DirectoryNode | undefined;
  /** For a change in it. A virtual directory that is missing is made. */
  make(): DirectoryNode;
  /** With its present mode and time, where `find` leaves those out. */
  refresh?(): DirectoryNode;
}

/** A mount point, or a directory on the way to one. Its branches hide the entries that have their names. */
export class Junction implements DirectoryNode {
  readonly type = "directory";
  readonly holdsMount = true;
  readonly branches = new Map<string, Junction>();
  backing: Backing;
  readonly entries = new LiveEntries(
    (name) => this.branches.get(name) ?? this.backing.find()?.entries.get(name),
    () => [...new Set([...this.branches.keys(), ...(this.backing.find()?.entries.keys() ?? [])])],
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
    return this.shown?.linkCount ?? 2 + this.branches.size;
  }

  private get shown(): DirectoryNode | undefined {
    return this.backing.refresh?.() ?? this.backing.find();
  }
}

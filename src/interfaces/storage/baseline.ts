import { type FileSystem, maxPathLength } from "../../bash/fs/file-system.js";
import { descendants, type FileNode, type FsNode } from "../../bash/fs/nodes.js";
import { Budget } from "../../bash/runtime/budget.js";
import { addBlob, type StoredBlob, withContents } from "./blobs.js";
import { isVersion, Merge, type Overlaps, type Version } from "./merge.js";
import { type Changes, type Entry, newSaveId, type Volume } from "./store.js";

export interface Difference {
  /** Copies, since the files may change while they are written. */
  changed: [path: string, node: FsNode, original: FsNode][];
  removed: string[];
  /** Paths that are too long to store. Moving a directory can make them. */
  tooLong: string[];
}

/** One write to a volume, with what to record in the baseline if it succeeds. */
export interface Save {
  id: string;
  versions: Map<FsNode, Version>;
  removed: string[];
}

/** What others have changed in a volume since the baseline, in the order to apply it. */
export interface RemoteChanges {
  gone: Version[];
  put: Version[];
}

const unitsPerEntry = 256;

export function isEmpty({ changed, removed }: Difference): boolean {
  return changed.length + removed.length === 0;
}

/** What a volume held when a session last saw it, to tell the session's changes from those made elsewhere. */
export class Baseline {
  private readonly fs: FileSystem;
  private readonly covers: (path: string) => boolean;
  private readonly base = new Map<string, Version>();
  /** By node, so that a file which is only moved or touched is not uploaded again. */
  private readonly stored = new WeakMap<FsNode, Version>();

  constructor(fs: FileSystem, covers: (path: string) => boolean) {
    this.fs = fs;
    this.covers = covers;
  }

  paths(): string[] {
    return [...this.base.keys()];
  }

  difference(): Difference {
    const changed: Difference["changed"] = [];
    const tooLong: string[] = [];
    const missing = new Set(this.base.keys());
    for (const [path, node] of descendants(this.fs.makeDirectories("/"), "/")) {
      if (node.type === "device" || !this.covers(path)) continue;
      missing.delete(path);
      if (path.length > maxPathLength) tooLong.push(path);
      else if (!isVersion(node, this.base.get(path))) changed.push([path, { ...node }, node]);
    }
    return { changed, removed: [...missing], tooLong };
  }

  async prepare({ changed, removed }: Difference): Promise<[Save, Changes]> {
    const budget = new Budget();
    const blobs = new Map<string, Buffer>();
    const versions = new Map<FsNode, Version>();
    for (const [path, node, original] of changed) {
      const common = { path, mode: node.mode, mtime: node.mtime };
      if (node.type === "file") {
        const blob = this.storedBlob(node, original) ?? (await addBlob(blobs, node.content));
        versions.set(original, { entry: { ...common, type: "file", ...blob }, content: node.content });
      } else if (node.type === "symlink")
        versions.set(original, { entry: { ...common, type: "symlink", target: node.target } });
      else versions.set(original, { entry: { ...common, type: "directory" } });
      await budget.spend(unitsPerEntry + (node.type === "file" ? node.content.length : 0));
    }
    const id = newSaveId();
    return [
      { id, versions, removed },
      { saveId: id, put: [...versions.values()].map(({ entry }) => entry), removed, blobs },
    ];
  }

  /** Call it once the write is certain. */
  record({ versions, removed }: Save): void {
    for (const [node, version] of versions) this.note(node, version);
    for (const path of removed) this.base.delete(path);
  }

  async changesIn(volume: Volume): Promise<RemoteChanges> {
    const { base } = this;
    const entries = new Map((await volume.list()).map((entry) => [entry.path, entry]));
    const isChanged = (entry: Entry): boolean => !isSameEntry(entry, base.get(entry.path)?.entry);
    return {
      gone: [...base.values()]
        .filter(({ entry }) => !entries.has(entry.path))
        .sort((a, b) => parentsFirst(b.entry, a.entry)),
      put: await withContents(volume, [...entries.values()].filter(isChanged).sort(parentsFirst)),
    };
  }

  /** It throws part-way if the session runs out of room. The baseline is then still right for each path. */
  async apply(
    { gone, put }: RemoteChanges,
    way: "replace" | "merge" | "merge, but not appends",
    overlaps: Overlaps,
  ): Promise<void> {
    const merge = new Merge(this.fs, this.base, overlaps, way === "merge");
    const budget = new Budget();
    for (const version of gone) {
      merge.remove(version);
      this.base.delete(version.entry.path);
      await budget.spend(unitsPerEntry);
    }
    for (const version of put) {
      if (way === "replace") merge.replace(version);
      else merge.put(version);
      this.note(this.fs.get(version.entry.path, "/", false), version);
      await budget.spend(unitsPerEntry);
    }
  }

  private note(node: FsNode, version: Version): void {
    this.base.set(version.entry.path, version);
    this.stored.set(node, version);
  }

  private storedBlob({ content }: FileNode, original: FsNode): StoredBlob | undefined {
    const version = this.stored.get(original);
    if (version?.entry.type !== "file" || this.base.get(version.entry.path) !== version) return undefined;
    return version.content === content ? { blob: version.entry.blob, size: version.entry.size } : undefined;
  }
}

function parentsFirst(left: Entry, right: Entry): number {
  return left.path.length - right.path.length;
}

function isSameEntry(left: Entry, right: Entry | undefined): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

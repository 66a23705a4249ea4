import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { type FileSystem, maxPathLength } from "../../bash/fs/file-system.js";
import { descendants, type FileNode, type FsNode } from "../../bash/fs/nodes.js";
import { Budget } from "../../bash/runtime/budget.js";
import { bytesOf, textOf } from "./bytes.js";
import { isVersion, Merge, type Version } from "./merge.js";
import type { Entry, Store, Volume } from "./store.js";

/** What a sync has to tell. */
export interface SyncReport {
  /** For each path that was changed both here and elsewhere, where the other version is now. */
  conflicts: ReadonlyMap<string, string>;
  /** Paths that no stored entry can have. A directory that is moved can make them. */
  tooLong: readonly string[];
}

interface Difference {
  /** Copies, since the files may change while they are written. */
  changed: [path: string, node: FsNode, original: FsNode][];
  removed: string[];
  tooLong: string[];
}

const nothingToReport: SyncReport = { conflicts: new Map(), tooLong: [] };
const unitsPerEntry = 256;

/** By blob. Sessions that load the same file hold one string between them. */
const contents = new LRUCache<string, string>({
  maxSize: 128 * 1024 * 1024,
  sizeCalculation: (text) => text.length + 128,
  ttl: 10 * 60_000,
});

/** Keeps part of a session's files the same as a volume that others may be writing too. */
export class Mirror {
  private readonly fs: FileSystem;
  private readonly store: Store;
  private readonly id: string;
  private readonly covers: (path: string) => boolean;
  private readonly inOrder = pLimit(1);
  /** What the volume held at `revision`. */
  private readonly base = new Map<string, Version>();
  private revision: number | undefined;
  /** The files' own revision when they last had nothing to save. */
  private cleanAt: number | undefined;
  /** A file that is moved or touched keeps its blob. */
  private readonly stored = new WeakMap<FsNode, Version>();

  constructor(fs: FileSystem, store: Store, id: string, covers: (path: string) => boolean) {
    this.fs = fs;
    this.store = store;
    this.id = id;
    this.covers = covers;
  }

  /** Saves what changed here and loads what changed elsewhere. The first time, stored files replace those here. */
  sync(): Promise<SyncReport> {
    return this.inOrder(async () => {
      const isCurrent = (await this.store.revision(this.id)) === (this.revision ?? 0);
      if (!isCurrent) return this.exchange();
      this.revision ??= 0;
      return this.saveChanges();
    });
  }

  /** As `sync`, but it leaves the store alone if nothing changed here. */
  save(): Promise<SyncReport> {
    return this.inOrder(() => this.saveChanges());
  }

  /** The paths whose changes are not known to be stored. */
  unsaved(): string[] {
    const { changed, removed } = this.difference();
    return [...changed.map(([path]) => path), ...removed];
  }

  private async saveChanges(): Promise<SyncReport> {
    if (this.cleanAt === this.fs.revision) return nothingToReport;
    const { changed, removed, tooLong } = this.difference();
    if (changed.length + removed.length > 0) return this.exchange();
    this.cleanAt = this.fs.revision;
    return { ...nothingToReport, tooLong };
  }

  private async exchange(): Promise<SyncReport> {
    const merge = new Merge(this.fs);
    const done = await this.store.withVolume(this.id, async (volume) => {
      if (volume.revision !== this.revision) await this.pull(volume, merge);
      const cleanAt = this.fs.revision;
      const difference = this.difference();
      return { ...difference, cleanAt, versions: await this.push(volume, difference) };
    });
    // Only now is the write certain.
    for (const version of done.versions) this.base.set(version.entry.path, version);
    for (const path of done.removed) this.base.delete(path);
    if (done.versions.length + done.removed.length > 0) this.revision = (this.revision ?? 0) + 1;
    this.cleanAt = done.cleanAt;
    return { conflicts: merge.conflicts, tooLong: done.tooLong };
  }

  /** If the files run out of room it throws part-way, with `base` true for each path. */
  private async pull(volume: Volume, merge: Merge): Promise<void> {
    const { base } = this;
    const pace = new Budget();
    const entries = new Map((await volume.list()).map((entry) => [entry.path, entry]));
    const isNews = (entry: Entry): boolean => !isSameEntry(entry, base.get(entry.path)?.entry);
    const news = await withContents(volume, [...entries.values()].filter(isNews).sort(parentsFirst));
    const gone = [...base.values()].filter(({ entry }) => !entries.has(entry.path));
    const isFirst = this.revision === undefined;
    this.revision = -1;
    for (const version of gone.sort((a, b) => parentsFirst(b.entry, a.entry))) {
      merge.remove(version);
      base.delete(version.entry.path);
      await pace.spend(unitsPerEntry);
    }
    for (const version of news) {
      const { path } = version.entry;
      if (isFirst) merge.replace(version);
      else merge.put(version, base.get(path));
      base.set(path, version);
      this.stored.set(this.fs.get(path, "/", false), version);
      await pace.spend(unitsPerEntry);
    }
    this.revision = volume.revision;
  }

  private async push(volume: Volume, { changed, removed }: Difference): Promise<Version[]> {
    if (changed.length + removed.length === 0) return [];
    const pace = new Budget();
    const blobs = new Map<string, Buffer>();
    const versions: Version[] = [];
    for (const [path, node, original] of changed) {
      const common = { path, mode: node.mode, mtime: node.mtime };
      if (node.type === "file") {
        const blob = this.storedBlob(node, original) ?? (await addBlob(blobs, node.content));
        versions.push({ entry: { ...common, type: "file", ...blob }, content: node.content });
      } else if (node.type === "symlink") versions.push({ entry: { ...common, type: "symlink", target: node.target } });
      else versions.push({ entry: { ...common, type: "directory" } });
      this.stored.set(original, versions.at(-1) as Version);
      await pace.spend(unitsPerEntry + (node.type === "file" ? node.content.length : 0));
    }
    await volume.write({ put: versions.map(({ entry }) => entry), removed, blobs });
    return versions;
  }

  private storedBlob({ content }: FileNode, original: FsNode): StoredBlob | undefined {
    const version = this.stored.get(original);
    if (version?.entry.type !== "file" || this.base.get(version.entry.path) !== version) return undefined;
    return version.content === content ? { blob: version.entry.blob, size: version.entry.size } : undefined;
  }

  private difference(): Difference {
    const difference: Difference = { changed: [], removed: [], tooLong: [] };
    const missing = new Set(this.base.keys());
    for (const [path, node] of descendants(this.fs.makeDirectories("/"), "/")) {
      if (node.type === "device" || !this.covers(path)) continue;
      missing.delete(path);
      if (path.length > maxPathLength) difference.tooLong.push(path);
      else if (!isVersion(node, this.base.get(path))) difference.changed.push([path, { ...node }, node]);
    }
    return { ...difference, removed: [...missing] };
  }
}

interface StoredBlob {
  blob: string;
  size: number;
}

async function addBlob(blobs: Map<string, Buffer>, content: string): Promise<StoredBlob> {
  const blob = crypto.randomUUID();
  const bytes = await bytesOf(content);
  blobs.set(blob, bytes);
  return { blob, size: bytes.length };
}

async function withContents(volume: Volume, entries: readonly Entry[]): Promise<Version[]> {
  const found = new Map(
    entries.flatMap((entry) => (entry.type === "file" ? [[entry.blob, contents.get(entry.blob)]] : [])),
  );
  const unread = [...found.keys()].filter((blob) => found.get(blob) === undefined);
  const read = unread.length > 0 ? await volume.read(unread) : [];
  for (const [index, blob] of unread.entries()) {
    const text = await textOf(read[index] as Buffer);
    found.set(blob, text);
    contents.set(blob, text);
  }
  return entries.map((entry) => ({ entry, content: entry.type === "file" ? found.get(entry.blob) : undefined }));
}

function parentsFirst(left: Entry, right: Entry): number {
  return left.path.length - right.path.length;
}

function isSameEntry(left: Entry, right: Entry | undefined): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

import pLimit from "p-limit";
import type { FileSystem } from "../../bash/fs/file-system.js";
import { Baseline, type Difference, isEmpty, type RemoteChanges, type Save } from "./baseline.js";
import { Overlaps } from "./merge.js";
import { NoAnswerError, rememberedSaves, type Store, StoreFullError, unconfirmed, type Volume } from "./store.js";

/** Which of a snapshot's files were in the store when it was taken. */
export interface StoredFiles {
  volume: string;
  revision: number;
  paths: string[];
}

/** What the model must be told about loading and saving. */
export interface SyncReport {
  overlaps: Overlaps;
  tooLong: readonly string[];
}

/** Keeps part of a session's files the same as a volume that others may be writing too. */
export class Mirror {
  private readonly fs: FileSystem;
  private readonly store: Store;
  private readonly id: string;
  private readonly restored: StoredFiles | undefined;
  private readonly inOrder = pLimit(1);
  private readonly baseline: Baseline;
  /** The baseline's revision. It is undefined before the first load, and -1 after one that stopped part-way. */
  private revision: number | undefined;
  /** The files' own revision when they last had nothing to save. */
  private cleanAt: number | undefined;
  private report: SyncReport = { overlaps: new Overlaps(), tooLong: [] };
  /** Writes that the store never confirmed. All were based on `revision`, so at most one has taken effect. */
  private unconfirmedSaves: Save[] = [];
  /** What the last save had no room for. */
  private refused: Difference | undefined;

  constructor(fs: FileSystem, store: Store, id: string, covers: (path: string) => boolean, restored?: StoredFiles) {
    this.fs = fs;
    this.store = store;
    this.id = id;
    this.restored = restored;
    this.baseline = new Baseline(fs, covers);
  }

  /** Loads what changed elsewhere, if the revision differs. The first time, stored files replace those here. */
  load(justRead?: number): Promise<void> {
    return this.inOrder(async () => {
      const revision = justRead ?? (await this.store.revision(this.id));
      if (revision === (this.revision ?? 0)) this.revision ??= 0;
      else await this.store.withVolume(this.id, (volume) => this.pull(volume));
    });
  }

  /** As `load`, but the first time it also stores the files that the session began with, if there is room. */
  async open(justRead?: number): Promise<void> {
    if (this.revision !== undefined || !this.hasChanges()) return this.load(justRead);
    await this.inOrder(() => this.sync()).catch((error: unknown) => {
      if (!(error instanceof StoreFullError) || this.revision === undefined) throw error;
      this.refused = this.baseline.difference();
    });
  }

  /** Saves what changed here. It leaves the store alone if nothing did. */
  save(): Promise<void> {
    return this.inOrder(async () => {
      await this.saveAll().catch((error: unknown) => {
        if (error instanceof StoreFullError) return this.deleteThenSave(error);
        if (this.unconfirmedSaves.length === 0) throw error;
        // Asks the store whether the write took effect, so that this call's answer can say so.
        return this.sync().catch((again: Error) => {
          throw this.unconfirmedSaves.length > 0 ? unconfirmed(again) : again;
        });
      });
      this.refused = undefined;
    });
  }

  /** Saves as one step of a transaction. If that fails to commit, this mirror must not be used again. */
  async saveIn(volume: Volume): Promise<void> {
    await this.pull(volume);
    this.adopt(await this.send(this.changes(), (changes) => volume.write(changes)));
  }

  hasChanges(): boolean {
    return !isEmpty(this.changes());
  }

  /** The paths whose changes are not known to be stored. */
  unsaved(): string[] {
    const { changed, removed } = this.baseline.difference();
    return [...changed.map(([path]) => path), ...removed];
  }

  /** All that there is to tell since this was last called. */
  takeReport(): SyncReport {
    const { report } = this;
    this.report = { overlaps: new Overlaps(), tooLong: [] };
    return report;
  }

  storedFiles(): StoredFiles | undefined {
    if (this.revision === undefined) return this.restored;
    const unsaved = new Set(this.unsaved());
    const paths = this.baseline.paths().filter((path) => !unsaved.has(path));
    return { volume: this.id, revision: this.revision, paths };
  }

  private changes(): Difference {
    if (this.cleanAt === this.fs.revision) return { changed: [], removed: [], tooLong: [] };
    const difference = this.baseline.difference();
    this.report.tooLong = difference.tooLong;
    if (isEmpty(difference)) this.cleanAt = this.fs.revision;
    return difference;
  }

  private async saveAll(): Promise<void> {
    // An unconfirmed write may have stored changes that have since been undone here.
    if (this.unconfirmedSaves.length > 0) return this.sync();
    const { revision: filesAt } = this.fs;
    // Most often nobody else has written, and there is nothing to merge.
    let isCurrent = true;
    const save = await this.send(this.changes(), async (changes) => {
      isCurrent = await this.store.writeAt(this.id, this.revision ?? -1, changes);
    });
    if (!isCurrent) return this.sync();
    this.adopt(save);
    this.cleanAt = filesAt;
  }

  /**
   * For a full store. If this call only deleted files, the deletions are saved first, to make room for earlier changes.
   * A call that also writes is never split: after `sort a > b; rm a`, the store must not be left with neither file.
   */
  private async deleteThenSave(full: StoreFullError): Promise<void> {
    const { refused } = this;
    this.refused = this.changes();
    const waiting = new Map(refused?.changed.map(([path, node]) => [path, node]));
    const onlyDeletes = this.refused.changed.every(([path, node]) =>
      node.type === "directory" ? waiting.has(path) : waiting.get(path)?.mtime === node.mtime,
    );
    const earlier = new Set(refused?.removed);
    const deletions = (): Difference => {
      const difference = this.changes();
      return { ...difference, changed: [], removed: difference.removed.filter((path) => !earlier.has(path)) };
    };
    if (!refused || !onlyDeletes || isEmpty(deletions())) throw full;
    await this.sync(deletions);
    await this.saveAll();
  }

  /** Loads and saves while nobody else can write. */
  private async sync(toSave = (): Difference => this.changes()): Promise<void> {
    let save: Save | undefined;
    try {
      await this.store.withVolume(this.id, async (volume) => {
        await this.pull(volume);
        save = await this.send(toSave(), (changes) => volume.write(changes));
      });
    } catch (error) {
      // It was the commit that got no answer.
      if (save && error instanceof NoAnswerError) this.unconfirmedSaves.push(save);
      throw error;
    }
    this.adopt(save);
  }

  private async send(difference: Difference, write: Volume["write"]): Promise<Save | undefined> {
    if (isEmpty(difference)) return undefined;
    const [save, changes] = await this.baseline.prepare(difference);
    try {
      await write(changes);
      return save;
    } catch (error) {
      if (error instanceof NoAnswerError) this.unconfirmedSaves.push(save);
      throw error;
    }
  }

  /** Call it once the write is certain. */
  private adopt(save: Save | undefined): void {
    if (!save) return;
    this.baseline.record(save);
    this.moveTo((this.revision ?? 0) + 1);
  }

  private moveTo(revision: number): void {
    this.revision = revision;
    this.unconfirmedSaves = [];
    this.cleanAt = undefined;
  }

  private async pull(volume: Volume): Promise<void> {
    this.adopt(this.unconfirmedSaves.find(({ id }) => volume.hasSave(id)));
    const { revision } = this;
    if (volume.revision === revision) return;
    const mayBeSaved = this.unconfirmedSaves.length > 0 && volume.revision - (revision ?? 0) > rememberedSaves;
    const remote = await this.baseline.changesIn(volume);
    if (revision === undefined) this.dropDeleted(volume, remote);
    this.moveTo(-1);
    const way = revision === undefined ? "replace" : mayBeSaved ? "merge, but not appends" : "merge";
    await this.baseline.apply(remote, way, this.report.overlaps);
    this.moveTo(volume.revision);
  }

  /** A restored file that was in this volume, and no longer is, has been deleted since the snapshot. */
  private dropDeleted(volume: Volume, { put }: RemoteChanges): void {
    const { restored } = this;
    if (restored?.volume !== this.id || volume.revision < restored.revision) return;
    const deleted = new Set(restored.paths);
    for (const { entry } of put) deleted.delete(entry.path);
    // Children come first, and a directory that still holds something stays.
    for (const [path, node] of this.baseline.difference().changed.reverse()) {
      if (!deleted.has(path) || (node.type === "directory" && node.entries.size > 0)) continue;
      this.fs.remove(path);
      this.report.overlaps.dropped.push(path);
    }
  }
}

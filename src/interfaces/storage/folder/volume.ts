import { open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import {
  type Changes,
  checkVersion,
  type Entry,
  formatVersion,
  NoAnswerError,
  StoreError,
  type Volume,
} from "../store.js";
import { flushFolder, unlessMissing } from "./disk.js";
import type { Reserve } from "./reserve.js";

/** The first line of an index. The second is the entries. */
interface Header {
  version: number;
  revision: number;
}

export interface VolumeParts {
  folder: string;
  revision: number;
  lockLost: AbortSignal;
  reserve: Reserve;
  /** The ids of saves whose index is in place, but whose flush to disk failed. */
  unflushed: Set<string | undefined>;
}

const headerBytes = 128;
const fewAtOnce = pLimit(16);

/**
 * A folder with an index and one file for each blob, so no name of the caller's reaches the disk.
 * Replacing the index is the commit: a crash leaves at worst some blobs that the next write removes.
 */
export class FolderVolume implements Volume {
  readonly revision: number;
  private readonly parts: VolumeParts;
  private readonly blobFolder: string;

  constructor(parts: VolumeParts) {
    this.parts = parts;
    this.revision = parts.revision;
    this.blobFolder = join(parts.folder, "blobs");
  }

  async list(): Promise<Entry[]> {
    if (this.revision === 0) return [];
    const text = await readFile(join(this.parts.folder, "index.jsonl"), "utf8");
    return parseLine(text.slice(text.indexOf("\n")));
  }

  read(blobs: readonly string[]): Promise<Buffer[]> {
    return fewAtOnce.map(blobs, (blob) => readFile(join(this.blobFolder, blob)));
  }

  async write({ put, removed, blobs, saveId }: Changes): Promise<void> {
    const { folder, reserve, unflushed } = this.parts;
    const before = await this.list();
    const entries = new Map([...before, ...put].map((entry) => [entry.path, entry]));
    for (const path of removed) entries.delete(path);
    const after = [...entries.values()];
    const header: Header = { version: formatVersion, revision: this.revision + 1 };
    const index = Buffer.from(`${JSON.stringify(header)}\n${JSON.stringify(after)}\n`);
    const commit = async (): Promise<void> => {
      await this.commit(blobs, index);
      await flushFolder(folder).catch(({ code }: NodeJS.ErrnoException) => {
        unflushed.add(saveId);
        throw new NoAnswerError(`the store's folder cannot be used (${code})`);
      });
      // The save stands even so, and the next one tries again.
      await this.removeUnusedBlobs(after).catch(() => {});
    };
    if (after.length <= before.length && bytesIn(after) <= bytesIn(before)) return reserve.spendIfNeeded(commit);
    await reserve.keep(index.length);
    await commit();
  }

  hasSave(saveId: string): boolean {
    return this.parts.unflushed.has(saveId);
  }

  async removeUnusedBlobs(entries: readonly Entry[]): Promise<void> {
    const named = new Set(entries.map((entry) => entry.type === "file" && entry.blob));
    await this.removeBlobs((await readdir(this.blobFolder)).filter((name) => !named.has(name)));
  }

  /** If it fails, it leaves nothing behind. */
  private async commit(blobs: Changes["blobs"], index: Buffer): Promise<void> {
    const { folder, lockLost } = this.parts;
    // The new index is written among the blobs, so that after a crash it is removed like an unused blob.
    const draft = crypto.randomUUID();
    const files = new Map([...blobs, [draft, index]]);
    const writes = [...files].map(([name, data]) =>
      fewAtOnce(() => writeFile(join(this.blobFolder, name), data, { mode: 0o600, flush: true })),
    );
    try {
      await Promise.all(writes);
      await flushFolder(this.blobFolder);
      lockLost.throwIfAborted();
      // A process that was paused may have lost its lock without having heard yet.
      if ((await revisionIn(folder)) !== this.revision) throw new StoreError("another process took the store's lock");
      await rename(join(this.blobFolder, draft), join(folder, "index.jsonl"));
    } catch (error) {
      await Promise.allSettled(writes);
      await this.removeBlobs([...files.keys()]).catch(() => {});
      throw error;
    }
  }

  private async removeBlobs(names: readonly string[]): Promise<void> {
    await fewAtOnce.map(names, (name) => rm(join(this.blobFolder, name), { force: true }));
  }
}

function bytesIn(entries: readonly Entry[]): number {
  return entries.reduce((total, entry) => total + (entry.type === "file" ? entry.size : 0), 0);
}

export async function revisionIn(folder: string): Promise<number> {
  const index = await unlessMissing(open(join(folder, "index.jsonl")));
  if (!index) return 0;
  const { buffer } = await index.read(Buffer.alloc(headerBytes)).finally(() => index.close());
  const { version, revision } = parseLine<Header>(buffer.toString("utf8", 0, buffer.indexOf("\n")));
  checkVersion(version);
  return revision;
}

function parseLine<T>(text: string): T {
  try {
    return JSON.parse(text);
  } catch {
    throw new StoreError("the store's index is damaged");
  }
}

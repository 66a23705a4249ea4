import { readdir, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { KeyedMutex } from "../keyed-mutex.js";
import { type Changes, keyLifetimeMs, type Store, type Volume, writeLocked } from "../store.js";
import { explained, flushFolder, isDiskFull, makeFolder, unlessMissing } from "./disk.js";
import { Reserve } from "./reserve.js";
import { FolderVolume, revisionIn } from "./volume.js";

/** The lock of a process that was killed is free after `stale`. */
const lockOptions = { stale: 5000, update: 1000 };
const lockWaitMs = 30_000;
const keysFolder = "marks";

/** A store on the host's disk, which several processes may share. */
export class FolderStore implements Store {
  private readonly root: string;
  private readonly mutex = new KeyedMutex();
  private readonly reserve: Reserve;
  private readonly unflushed = new Set<string | undefined>();
  private hasSwept = false;

  constructor(root: string) {
    this.root = resolve(root);
    this.reserve = new Reserve(this.root);
  }

  revision(id: string): Promise<number> {
    return explained(revisionIn(join(this.root, "volumes", id)));
  }

  withVolume<T>(id: string, work: (volume: Volume) => Promise<T>): Promise<T> {
    return this.mutex.run(id, () => this.attempt(() => this.whileLocked(id, lockWaitMs, work)));
  }

  writeAt(id: string, revision: number, changes: Changes): Promise<boolean> {
    return writeLocked(this, id, revision, changes);
  }

  rememberKey(id: string, formerId?: string): Promise<boolean> {
    const file = join(this.root, keysFolder, id);
    const isNoted = async (name: string): Promise<boolean> =>
      (await unlessMissing(stat(join(this.root, keysFolder, name)))) !== undefined;
    const note = async (): Promise<boolean> => {
      const isKnown = (await isNoted(id)) || (formerId !== undefined && (await isNoted(formerId)));
      await makeFolder(dirname(file));
      await writeFile(file, "");
      return isKnown;
    };
    // A new conversation must be able to start on a full disk, so that it can delete files.
    return this.attempt(() => this.reserve.spendIfNeeded(note));
  }

  async forgetOldKeys(): Promise<void> {
    const folder = join(this.root, keysFolder);
    for (const name of (await unlessMissing(readdir(folder))) ?? []) {
      const key = await unlessMissing(stat(join(folder, name)));
      if (key && key.mtimeMs < Date.now() - keyLifetimeMs) await rm(join(folder, name), { force: true });
    }
  }

  check(): Promise<void> {
    return this.attempt(async () => {
      await makeFolder(this.root);
      await this.reserve.keep();
      const probe = join(this.root, `probe-${crypto.randomUUID()}`);
      // As much as the smallest save takes.
      await writeFile(probe, Buffer.alloc(8192)).finally(() => rm(probe, { force: true }));
    });
  }

  async close(): Promise<void> {}

  /**
   * Runs the work. The first time that the disk is full, it removes blobs left by crashed processes and tries again.
   */
  private attempt<T>(work: () => Promise<T>): Promise<T> {
    const again = async (error: unknown): Promise<T> => {
      if (!isDiskFull(error) || this.hasSwept) throw error;
      this.hasSwept = true;
      for (const id of (await unlessMissing(readdir(join(this.root, "volumes")))) ?? []) {
        if (id.endsWith(".lock")) continue;
        await this.whileLocked(id, 0, async (volume) => volume.removeUnusedBlobs(await volume.list())).catch(() => {});
      }
      return work();
    };
    return explained(work().catch(again));
  }

  private async whileLocked<T>(id: string, waitMs: number, work: (volume: FolderVolume) => Promise<T>): Promise<T> {
    const { reserve, unflushed } = this;
    const folder = join(this.root, "volumes", id);
    const lost = new AbortController();
    const tryLock = async (): Promise<() => Promise<void>> => {
      await makeFolder(join(folder, "blobs"));
      return lock(folder, { ...lockOptions, onCompromised: (error) => lost.abort(error) });
    };
    const unlock = await whenUnlocked(waitMs, () => reserve.spendIfNeeded(tryLock));
    try {
      if (unflushed.size > 0) await flushFolder(folder);
      const revision = await revisionIn(folder);
      return await work(new FolderVolume({ folder, revision, lockLost: lost.signal, reserve, unflushed }));
    } finally {
      // A lock that cannot be removed goes stale.
      await unlock().catch(() => {});
    }
  }
}

/** The library's own retries would also wait out a full or read-only disk. */
async function whenUnlocked<T>(waitMs: number, tryLock: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + waitMs;
  for (let pauseMs = 5; ; pauseMs = Math.min(2 * pauseMs, 50)) {
    try {
      return await tryLock();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED" || Date.now() >= deadline) throw error;
    }
    await sleep(pauseMs);
  }
}

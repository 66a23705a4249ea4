import { access, constants, mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import { lock } from "proper-lockfile";
import { KeyedMutex } from "./keyed-mutex.js";
import {
  type Changes,
  checkVersion,
  type Entry,
  formatVersion,
  markLifetimeMs,
  type Store,
  StoreError,
  type Volume,
} from "./store.js";

/** The first line of an index. The second is the entries. */
interface Header {
  version: number;
  revision: number;
}

const headerBytes = 128;
const fewAtOnce = pLimit(16);
/** The lock of a process that was killed is free after `stale`. */
const lockOptions = { stale: 5000, update: 1000, retries: { retries: 600, minTimeout: 5, maxTimeout: 50 } };

/**
 * A volume is a folder with an index and one file for each blob, so no name of the caller's reaches the disk.
 * Replacing the index is the commit: a crash leaves at worst some blobs that the next write removes.
 */
export class FolderStore implements Store {
  private readonly root: string;
  private readonly mutex = new KeyedMutex();

  constructor(root: string) {
    this.root = resolve(root);
  }

  revision(id: string): Promise<number> {
    return explained(revisionIn(join(this.root, "volumes", id)));
  }

  withVolume<T>(id: string, work: (volume: Volume) => Promise<T>): Promise<T> {
    return explained(this.mutex.run(id, () => whileLocked(join(this.root, "volumes", id), work)));
  }

  mark(id: string): Promise<boolean> {
    const file = join(this.root, "marks", id);
    const note = async (): Promise<boolean> => {
      const isKnown = (await unlessMissing(stat(file))) !== undefined;
      await makeFolder(dirname(file));
      await writeFile(file, "");
      return isKnown;
    };
    return explained(note());
  }

  async forgetOldMarks(): Promise<void> {
    const folder = join(this.root, "marks");
    for (const name of (await unlessMissing(readdir(folder))) ?? []) {
      const mark = await unlessMissing(stat(join(folder, name)));
      if (mark && mark.mtimeMs < Date.now() - markLifetimeMs) await rm(join(folder, name), { force: true });
    }
  }

  check(): Promise<void> {
    return explained(makeFolder(this.root).then(() => access(this.root, constants.W_OK)));
  }

  async close(): Promise<void> {}
}

async function whileLocked<T>(folder: string, work: (volume: Volume) => Promise<T>): Promise<T> {
  await makeFolder(join(folder, "blobs"));
  const lost = new AbortController();
  const unlock = await lock(folder, { ...lockOptions, onCompromised: (error) => lost.abort(error) });
  try {
    return await work(new FolderVolume(folder, await revisionIn(folder), lost.signal));
  } finally {
    // A lock that cannot be removed goes stale.
    await unlock().catch(() => {});
  }
}

class FolderVolume implements Volume {
  readonly revision: number;
  private readonly folder: string;
  private readonly lockLost: AbortSignal;

  constructor(folder: string, revision: number, lockLost: AbortSignal) {
    this.folder = folder;
    this.revision = revision;
    this.lockLost = lockLost;
  }

  async list(): Promise<Entry[]> {
    if (this.revision === 0) return [];
    const text = await readFile(join(this.folder, "index.jsonl"), "utf8");
    return parseLine(text.slice(text.indexOf("\n")));
  }

  read(blobs: readonly string[]): Promise<Buffer[]> {
    return fewAtOnce.map(blobs, (blob) => readFile(join(this.folder, "blobs", blob)));
  }

  async write({ put, removed, blobs }: Changes): Promise<void> {
    const entries = new Map([...(await this.list()), ...put].map((entry) => [entry.path, entry]));
    for (const path of removed) entries.delete(path);
    const header: Header = { version: formatVersion, revision: this.revision + 1 };
    const index = `${JSON.stringify(header)}\n${JSON.stringify([...entries.values()])}\n`;
    const blobFolder = join(this.folder, "blobs");
    // Among the blobs, so that it is cleared away with them if it is never used.
    const draft = crypto.randomUUID();
    await fewAtOnce.map([...blobs, [draft, index] as const], ([name, data]) =>
      writeFile(join(blobFolder, name), data, { mode: 0o600, flush: true }),
    );
    await flushFolder(blobFolder);
    this.lockLost.throwIfAborted();
    // A process that was paused may have lost its lock without having heard yet.
    if ((await revisionIn(this.folder)) !== this.revision)
      throw new StoreError("another process took the store's lock");
    await rename(join(blobFolder, draft), join(this.folder, "index.jsonl"));
    await flushFolder(this.folder);
    const named = new Set([...entries.values()].map((entry) => entry.type === "file" && entry.blob));
    const unused = (await readdir(blobFolder)).filter((name) => !named.has(name));
    await fewAtOnce.map(unused, (name) => rm(join(blobFolder, name), { force: true }));
  }
}

async function revisionIn(folder: string): Promise<number> {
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

async function makeFolder(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode: 0o700 });
  for (let made = path; first && made.length >= first.length; made = dirname(made)) await flushFolder(dirname(made));
}

/** A new name is durable only once its folder is. Windows cannot flush a folder. */
async function flushFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
}

function explained<T>(work: Promise<T>): Promise<T> {
  return work.catch((error: NodeJS.ErrnoException) => {
    const isOfDisk = error.syscall !== undefined || error.code === "ELOCKED" || error.code === "ECOMPROMISED";
    throw isOfDisk ? new StoreError(`the store's folder cannot be used (${error.code})`) : error;
  });
}

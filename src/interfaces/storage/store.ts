import { messageOf } from "../../bash/runtime/errors.js";
import { idOf } from "../../bash/text/ids.js";
import type { AuditEvent } from "../../tools/policy/control.js";

/** The version of the folder layout and of the tables. An addition that older releases can ignore does not raise it. */
export const formatVersion = 1;

/** One file, directory or link. A blob's content never changes, so equal ids mean equal content. */
export type Entry = { path: string; mode: number; mtime: number } & (
  | { type: "directory" }
  | { type: "file"; blob: string; size: number }
  | { type: "symlink"; target: string }
);

export interface Changes {
  /** From `newSaveId`, for a writer that will ask `hasSave`. */
  saveId?: string;
  put: readonly Entry[];
  removed: readonly string[];
  /** The content of the new blobs. Blobs that no entry names any more are deleted. */
  blobs: ReadonlyMap<string, Buffer>;
}

/** A tree of files, while one user has it to itself. */
export interface Volume {
  /** 0 for one that was never written. Each write adds 1. */
  readonly revision: number;
  list(): Promise<Entry[]>;
  read(blobs: readonly string[]): Promise<Buffer[]>;
  /** All or nothing, and at most once. */
  write(changes: Changes): Promise<void>;
  /** Whether a write that was never confirmed took effect. Only the last `rememberedSaves` are known. */
  hasSave(saveId: string): boolean;
}

/** Ids come from `idOf`. A fault of the disk or the database is a `StoreError`. */
export interface Store {
  /** For a store that keeps the audit trail too. */
  readonly audit?: { append(event: AuditEvent): void };
  /** The volume's revision, read without taking its lock. */
  revision(id: string): Promise<number>;
  /** What the work wrote is durable when this settles. */
  withVolume<T>(id: string, work: (volume: Volume) => Promise<T>): Promise<T>;
  /** Writes if the volume is still at `revision`, and tells whether it was. */
  writeAt(id: string, revision: number, changes: Changes): Promise<boolean>;
  /** Notes a conversation key for `keyLifetimeMs`, and tells whether it was noted before, by either id. */
  rememberKey(id: string, formerId?: string): Promise<boolean>;
  forgetOldKeys(): Promise<void>;
  /** Throws unless the store can be used. */
  check(): Promise<void>;
  close(): Promise<void>;
}

export const keyLifetimeMs = 90 * 24 * 60 * 60 * 1000;
export const rememberedSaves = 100;

export function newSaveId(): string {
  return crypto.randomUUID().slice(-12);
}

/** Its message holds no password and no host path, so a model may read it. */
export class StoreError extends Error {}

/** Nothing was written, and a write that only deletes may still work. */
export class StoreFullError extends StoreError {
  constructor() {
    super("the store's disk is full, so delete some files");
  }
}

/** The store did not say how the request ended, so a write may have taken effect. */
export class NoAnswerError extends StoreError {}

/** The error for a save whose outcome is unknown: it was not confirmed, and the store could not be asked. */
export function unconfirmed({ message }: Error): StoreError {
  return new StoreError(`${message}, and may have saved them before it failed`);
}

/** `Store.writeAt`, by way of the volume's lock. */
export function writeLocked(store: Store, id: string, revision: number, changes: Changes): Promise<boolean> {
  return store.withVolume(id, async (volume) => {
    if (volume.revision !== revision) return false;
    await volume.write(changes);
    return true;
  });
}

/** Gives the cause if the save fails, or takes longer than `milliseconds`. */
export function whyUnsaved(saving: Promise<void>, milliseconds: number): Promise<string | undefined> {
  // Not p-timeout, which makes an error with a stack trace on every call.
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, "the store has not answered, and may yet save them");
    void saving
      .then(() => undefined, messageOf)
      .then((cause) => {
        clearTimeout(timer);
        resolve(cause);
      });
  });
}

export function checkVersion(version: unknown): void {
  if (version === formatVersion) return;
  throw new StoreError(`the store has format version ${version}, and this mcpsh reads version ${formatVersion}`);
}

/** Those who are not signed in, as in the REPL, have one workspace, which no subject can name. */
export function workspaceId(subject: string | undefined, endUser?: string): string {
  return idOf("workspace", subject ?? null, ...(endUser ? [endUser] : []));
}

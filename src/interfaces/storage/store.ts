import { idOf } from "../../bash/text/ids.js";
import type { AuditEvent } from "../../tools/policy/control.js";

/** Of the folder layout and of the tables. */
export const formatVersion = 1;

/** One file, directory or link. A blob's content never changes, so equal ids mean equal content. */
export type Entry = { path: string; mode: number; mtime: number } & (
  | { type: "directory" }
  | { type: "file"; blob: string; size: number }
  | { type: "symlink"; target: string }
);

export interface Changes {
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
}

/** Ids come from `idOf`. A fault of the disk or the database is a `StoreError`. */
export interface Store {
  /** For a store that keeps the audit trail too. */
  readonly audit?: { append(event: AuditEvent): void };
  /** Without waiting for whoever has the volume. */
  revision(id: string): Promise<number>;
  /** What the work wrote is durable when this settles. */
  withVolume<T>(id: string, work: (volume: Volume) => Promise<T>): Promise<T>;
  /** Notes the id for `markLifetimeMs`, and tells whether it was noted before. */
  mark(id: string): Promise<boolean>;
  forgetOldMarks(): Promise<void>;
  /** Throws unless the store can be used. */
  check(): Promise<void>;
  close(): Promise<void>;
}

export const markLifetimeMs = 90 * 24 * 60 * 60 * 1000;

/** Its message holds no password and no host path, so a model may read it. */
export class StoreError extends Error {}

/** The cause to give for a save that outlasts its call. */
export const slowSave = "the store has not answered, and may yet save them";

export function checkVersion(version: unknown): void {
  if (version === formatVersion) return;
  throw new StoreError(`the store has format version ${version}, and this mcpsh reads version ${formatVersion}`);
}

/** Those who are not signed in, as in the REPL, have one workspace, which no subject can name. */
export function workspaceId(subject: string | undefined, endUser?: string): string {
  return idOf("workspace", subject ?? null, ...(endUser ? [endUser] : []));
}

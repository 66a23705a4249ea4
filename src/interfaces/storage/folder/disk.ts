import { mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { StoreError, StoreFullError } from "../store.js";

export function isDiskFull(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === "ENOSPC" || code === "EDQUOT";
}

export async function makeFolder(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode: 0o700 });
  for (let made = path; first && made.length >= first.length; made = dirname(made)) await flushFolder(dirname(made));
}

/** A new name is durable only once its folder is. Windows cannot flush a folder. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

export function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
}

export function explained<T>(work: Promise<T>): Promise<T> {
  return work.catch((error: NodeJS.ErrnoException) => {
    if (isDiskFull(error)) throw new StoreFullError();
    const isOfDisk = error.syscall !== undefined || error.code === "ELOCKED" || error.code === "ECOMPROMISED";
    throw isOfDisk ? new StoreError(`the store's folder cannot be used (${error.code})`) : error;
  });
}

// Through `promises`, Node loads its asynchronous file API at the first write, and not at every start.
import { promises, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { idOf } from "../../bash/text/ids.js";

const version = 1;

/** A file whose name tells nothing about the key, which may hold credentials. */
export function fileFor(folder: string, key: unknown[]): string {
  return join(folder, `${idOf(...key)}.json`);
}

/** A file that is missing, damaged or of another version counts as absent: all of them can be made again. */
export function readStored<T>(file: string): T | undefined {
  try {
    const stored = JSON.parse(readFileSync(file, "utf8"));
    return stored.version === version ? stored : undefined;
  } catch {
    return undefined;
  }
}

export async function makeFolderFor(file: string): Promise<void> {
  await promises.mkdir(dirname(file), { recursive: true, mode: 0o700 });
}

/** Writes atomically, for the user's eyes only. */
export async function writeStored(file: string, value: object): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await makeFolderFor(file);
  await writeFileAtomic(file, JSON.stringify({ ...value, version }), { mode: 0o600 });
}

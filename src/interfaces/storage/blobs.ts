import { LRUCache } from "lru-cache";
import { bytesOf, textOf } from "./bytes.js";
import type { Version } from "./merge.js";
import type { Entry, Volume } from "./store.js";

/** File contents by blob id, so that sessions which load the same file share one string. */
const contents = new LRUCache<string, string>({
  maxSize: 128 * 1024 * 1024,
  sizeCalculation: (text) => text.length + 128,
  ttl: 10 * 60_000,
});

export interface StoredBlob {
  blob: string;
  size: number;
}

export async function addBlob(blobs: Map<string, Buffer>, content: string): Promise<StoredBlob> {
  const blob = crypto.randomUUID();
  const bytes = await bytesOf(content);
  blobs.set(blob, bytes);
  return { blob, size: bytes.length };
}

export async function withContents(volume: Volume, entries: readonly Entry[]): Promise<Version[]> {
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

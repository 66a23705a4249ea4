import { randomBytes } from "node:crypto";
import { appendFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { isDiskFull, unlessMissing } from "./disk.js";

const stepBytes = 32 * 1024;

/**
 * A file that reserves disk space, so that files can be deleted when the disk is full. That needs a lock and an index.
 */
export class Reserve {
  private readonly file: string;
  private readonly inOrder = pLimit(1);

  constructor(root: string) {
    this.file = join(root, "reserve");
  }

  /** Call it before a write that grows the store. It throws unless it can reserve room for an index of this size. */
  keep(indexBytes = 0): Promise<void> {
    return this.inOrder(() => this.fill((Math.ceil(indexBytes / stepBytes) + 1) * stepBytes));
  }

  /** If the disk is too full for the work, it is done again with the reserve's room. */
  spendIfNeeded<T>(work: () => Promise<T>): Promise<T> {
    return work().catch((error: unknown) => {
      if (!isDiskFull(error)) throw error;
      return this.inOrder(async () => {
        const bytes = await this.size();
        await rm(this.file, { force: true });
        // If the reserve cannot be refilled now, `keep` refills it before the next write.
        return work().finally(() => this.fill(bytes).catch(() => {}));
      });
    });
  }

  private async fill(bytes: number): Promise<void> {
    const missing = bytes - (await this.size());
    // Zeros would take no room on a disk that compresses.
    if (missing > 0) await appendFile(this.file, randomBytes(missing), { mode: 0o600 });
  }

  private async size(): Promise<number> {
    return (await unlessMissing(stat(this.file)))?.size ?? 0;
  }
}

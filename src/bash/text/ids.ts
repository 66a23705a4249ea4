import { createHash } from "node:crypto";

/** Safe as a file name on any disk and as text in any database, whatever the parts hold. */
export function idOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 40);
}

import { hash } from "node:crypto";

/** Safe as a file name on any disk and as text in any database, whatever the parts hold. */
export function idOf(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 40);
}

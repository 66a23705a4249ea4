// Importing this installs the frameworks if need be, and makes them loadable by later imports.
import { execSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { register } from "node:module";
import { join } from "node:path";
import { lock } from "proper-lockfile";

export const folder = join(import.meta.dirname, "..");
const changedAt = (path) => statSync(join(folder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

mkdirSync(join(folder, ".cache"), { recursive: true });
// Test files run side by side.
const release = await lock(join(folder, ".cache"), {
  lockfilePath: join(folder, ".cache/install.lock"),
  stale: 300_000,
  retries: { retries: 1200, factor: 1, minTimeout: 500 },
});
try {
  if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
    execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", { cwd: folder });
  }
} finally {
  await release();
}
register("./resolve.mjs", import.meta.url);

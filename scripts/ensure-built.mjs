// Installs and builds whatever is missing or stale. It prints to stderr only, and leaves stdin for the product.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
}
const inputs = [
  "package.json",
  "scripts/build.mjs",
  "scripts/bundle.mjs",
  ...readdirSync("src", { recursive: true }).map((name) => `src/${name}`),
];
const builtAt = changedAt("dist/types/index.d.ts");
if (inputs.some((path) => changedAt(path) > builtAt)) run("node scripts/build.mjs");

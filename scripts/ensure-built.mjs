// Installs and builds whatever is missing or stale. It prints to stderr only, and leaves stdin for the product.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

// As `prepare`, npm has just installed the build tools, unless it is linking a clone or installing globally.
const isPreparing = process.env.npm_lifecycle_event === "prepare";
// To prepare a git URL under --global, npm links its temporary clone into place, and then fails to unpack through that link.
if (isPreparing && process.env.npm_config_global === "true" && process.cwd().includes("git-clone")) {
  console.error("npm cannot install mcpsh globally from a git URL. Clone it, and there run: npm install --global .");
  process.exit(1);
}
const isStale = changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json");
if (changedAt("node_modules/rolldown") === 0 || (isStale && !isPreparing)) {
  run(
    "npm ci --global=false --location=project --prefix=. --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund",
  );
}
const inputs = [
  "package.json",
  ...["scripts", "src"].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
  ),
];
const builtAt = changedAt("dist/types/index.d.ts");
if (inputs.some((path) => changedAt(path) > builtAt)) run("node scripts/build.mjs");

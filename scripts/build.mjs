// Builds dist: the library, workers and command line as ES modules, and the types.
// `--no-types` skips the last.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { bundle, licenceNotices } = await import("./bundle.mjs");
const node = (args, options) => execFileSync(process.execPath, args, options);

rmSync("dist", { recursive: true, force: true });
writeFileSync("dist/THIRD-PARTY-LICENSES.md", licenceNotices(await bundle()));
chmodSync("dist/cli/main.js", 0o755);
// Only the binary is used, which is in the public domain. Its package asks for Node 22, so depending on it would fail installs on 20.
copyFileSync(createRequire(import.meta.url).resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm"), "dist/sqlite3.wasm");

if (!process.argv.includes("--no-types")) {
  const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
  node([join(typescript, "bin/tsc"), "--declaration", "--emitDeclarationOnly"], { stdio: "inherit" });
}

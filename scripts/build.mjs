// Builds dist: the library, workers and command line as ES modules, and the types.
// `--no-types` skips the last.
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { writeTypes } from "./types.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { bundle, licenceNotices } = await import("./bundle.mjs");

rmSync("dist", { recursive: true, force: true });
writeFileSync("dist/THIRD-PARTY-LICENSES.md", licenceNotices(await bundle()));
chmodSync("dist/cli/main.js", 0o755);
// Only the binary is used, which is in the public domain. Its package asks for Node 22, so depending on it would fail installs on 20.
copyFileSync(createRequire(import.meta.url).resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm"), "dist/sqlite3.wasm");

if (!process.argv.includes("--no-types")) writeTypes();

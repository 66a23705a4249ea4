// Builds dist: the library, workers and command line as ES modules, a fast-starting copy of the command line, and the types.
// `--no-types` skips the last.
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { writeTypes } from "./types.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { buildModules } = await import("./bundle.mjs");
const { buildFastStart } = await import("./fast-start.mjs");

rmSync("dist", { recursive: true, force: true });
const inlined = await buildModules();
chmodSync("dist/cli/main.js", 0o755);
// Only the binary is used, which is in the public domain. Its package asks for Node 22, so depending on it would fail installs on 20.
copyFileSync(createRequire(import.meta.url).resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm"), "dist/sqlite3.wasm");
inlined.push(...(await buildFastStart()));
const notices = inlined.map(({ name, version, licence }) => `# ${name} ${version}\n\n${licence}`);
writeFileSync("dist/THIRD-PARTY-LICENSES.md", notices.join("\n"));

if (!process.argv.includes("--no-types")) writeTypes();

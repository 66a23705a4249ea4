// Builds dist: the library, workers and command line as ES modules, a fast-starting copy of the command line, and the types.
// `--no-types` skips the last.
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { writeTypes } from "./types.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { buildModules, packagesOf } = await import("./bundle.mjs");
const { buildJq, jqBinary } = await import("./jq/build.mjs");
const { buildFastStart } = await import("./fast-start.mjs");

rmSync("dist", { recursive: true, force: true });
const inlined = await buildModules();
chmodSync("dist/cli/main.js", 0o755);
// Of these two packages only the binary is used. SQLite's asks for Node 22, so depending on it would fail installs on 20.
// jq's is patched at places that hold for one version, and the rest of its package would add 3 MB.
const { resolve } = createRequire(import.meta.url);
copyFileSync(resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm"), "dist/sqlite3.wasm");
await buildJq();
inlined.push(...packagesOf([jqBinary]));
inlined.push(...(await buildFastStart()));
const notices = inlined.map(({ name, version, licence }) => `# ${name} ${version}\n\n${licence}`);
notices.push(
  "# jq.wasm\n\nIt is jq (MIT, Stephen Dolan and contributors) with Oniguruma (BSD 2-Clause, K. Kosako), as jq-wasm builds it.\n",
);
writeFileSync("dist/THIRD-PARTY-LICENSES.md", notices.join("\n"));

if (!process.argv.includes("--no-types")) writeTypes();

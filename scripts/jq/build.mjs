// Writes dist/jq.wasm and dist/jq-metered.wasm. Patching takes some seconds, so its results are kept between builds.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const { resolve } = createRequire(import.meta.url);
const cache = "node_modules/.cache/mcpsh-jq";

export const jqBinary = resolve("jq-wasm/jq.wasm");

export async function buildJq() {
  const scripts = readdirSync(import.meta.dirname).map((name) => join(import.meta.dirname, name));
  const hash = createHash("sha256");
  for (const path of [jqBinary, resolve("binaryen/package.json"), ...scripts]) hash.update(readFileSync(path));
  const folder = join(cache, hash.digest("hex"));
  if (!existsSync(folder)) {
    const { plain, metered } = (await import("./patch.mjs")).patchJq(readFileSync(jqBinary));
    const unfinished = join(cache, "unfinished");
    rmSync(cache, { recursive: true, force: true });
    mkdirSync(unfinished, { recursive: true });
    writeFileSync(join(unfinished, "jq.wasm"), plain);
    writeFileSync(join(unfinished, "jq-metered.wasm"), metered);
    renameSync(unfinished, folder);
  }
  cpSync(folder, "dist", { recursive: true });
}

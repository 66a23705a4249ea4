// Bundles src into dist, so that start-up loads a few files and each utility loads on first use.
// `--no-types` skips the declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { values } = parseArgs({ options: { "no-types": { type: "boolean" } } });

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/index.ts", "src/cli/main.ts", "src/adapters/entries/*.ts", "src/**/*.worker.ts"],
  outbase: "src",
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  // A path is not external, so these are inlined: the one encoding in use, and the parts of zod that start-up needs.
  alias: { "zod/mini": "./node_modules/zod/mini/index.js", "gpt-tokenizer": "./node_modules/gpt-tokenizer/esm" },
  format: "esm",
  platform: "node",
  target: "node20.19",
  logLevel: "warning",
});
chmodSync("dist/cli/main.js", 0o755);
copyFileSync("node_modules/zod/LICENSE", "dist/chunks/zod.LICENSE");
copyFileSync("node_modules/gpt-tokenizer/LICENSE", "dist/chunks/gpt-tokenizer.LICENSE");

if (!values["no-types"]) {
  const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
  execFileSync(process.execPath, [join(typescript, "bin/tsc"), "--declaration", "--emitDeclarationOnly"], {
    stdio: "inherit",
  });
}

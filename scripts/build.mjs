// Builds dist: the library and workers as ES modules, the command line with its code cache, and the types.
// `--no-types` skips the last.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { bundle, licenceNotices } = await import("./bundle.mjs");
const node = (args, options) => execFileSync(process.execPath, args, options);

const libraryEntries = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /^(index|interfaces\/adapters\/entries\/.*|.*\.worker)\.ts$/.test(path))
  .map((path) => [path.replace(/(.*)\.worker\.ts$/, "workers/$1").replace(/\.ts$/, ""), `src/${path}`]);
const commonjs = { format: "cjs", dynamicImportInCjs: false };

rmSync("dist", { recursive: true, force: true });
const modules = await Promise.all([
  bundle(Object.fromEntries(libraryEntries), { dir: "dist", chunkFileNames: "chunks/[name]-[hash].js" }),
  bundle(
    { main: "src/interfaces/cli/main.ts" },
    { ...commonjs, dir: "dist/commonjs", entryFileNames: "[name].cjs", chunkFileNames: "[name]-[hash].cjs" },
  ),
  bundle({ main: "src/interfaces/cli/launch.ts" }, { ...commonjs, dir: "dist/cli" }),
]);
writeFileSync("dist/THIRD-PARTY-LICENSES.md", licenceNotices(modules.flat()));
writeFileSync("dist/cli/package.json", '{ "type": "commonjs" }\n');
chmodSync("dist/cli/main.js", 0o755);

// One run that does what most runs do leaves the code cache.
const home = mkdtempSync(join(tmpdir(), "mcpsh-build-"));
writeFileSync(join(home, "config.json"), '{ "mcpServers": {}, "timeoutMs": 600000 }');
const typicalScript = `help; search ticket; get_ticket --help
  for id in T-{1..2}; do x=$(get_ticket "$id" | jq -r .status); [[ $x == open ]] && echo "\${x^}"; done
  seq 3 | grep -v 2 | sed s/1/a/ | awk '{ print $1 }' | sort | uniq -c | head -n 1`;
node(["dist/cli/main.js", "--demo", "--config", join(home, "config.json"), "-c", typicalScript], {
  env: { MCPSH_HOME: home, MCPSH_SAVE_CODE_CACHE: "1" },
});
rmSync(home, { recursive: true });

if (!process.argv.includes("--no-types")) {
  const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
  node([join(typescript, "bin/tsc"), "--declaration", "--emitDeclarationOnly"], { stdio: "inherit" });
}

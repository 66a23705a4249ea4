// Builds dist/commonjs: a copy of the command line that src/interfaces/cli/launch.ts starts from V8's code cache,
// which Node 20 cannot do for ES modules.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundle, isInstalled, packagesOf } from "./bundle.mjs";

/** Every start with a config would load these. The first two are over 100 files, and the others cost 1 to 4 ms each. */
const inlined = ["unbash", "zod/mini", "dotenv", "env-paths", "fastest-levenshtein", "lru-cache", "p-limit"];

const sharedVocabulary = {
  name: "shared-vocabulary",
  resolveId: { filter: { id: /^gpt-tokenizer/ }, handler: () => ({ id: "../tokenizer.js", external: true }) },
};

/** Rolldown takes whatever `require` gives as the default export, even when it is an ES module that has its own. */
const esModuleDefaults = {
  name: "es-module-defaults",
  renderChunk(code) {
    if (!code.includes("var __toESM")) return null;
    assert.match(code, /isNodeMode \|\|/);
    return code.replace("isNodeMode ||", 'isNodeMode && mod?.[Symbol.toStringTag] !== "Module" ||');
  },
};

const typicalScript = `help; search ticket; get_ticket --help
  for id in T-{1..2}; do x=$(get_ticket "$id" | jq -r .status); [[ $x == open ]] && echo "\${x^}"; done
  seq 3 | grep -v 2 | sed s/1/a/ | awk '{ print $1 }' | sort | uniq -c | head -n 1`;

/** One run that does what most runs do leaves the code cache. */
function saveCodeCache() {
  const home = mkdtempSync(join(tmpdir(), "mcpsh-build-"));
  const config = join(home, "config.json");
  const server = { command: process.execPath, args: ["dist/cli/main.js", "serve", "--demo"] };
  writeFileSync(config, JSON.stringify({ mcpServers: { cached: server }, timeoutMs: 600_000 }));
  const run = (args, env) =>
    execFileSync(process.execPath, ["dist/cli/main.js", "--config", config, ...args], {
      env: { MCPSH_HOME: home, ...env },
      stdio: "pipe",
    });
  // Most runs find their sources' lists in the cache.
  run(["-c", "help"]);
  run(["--demo", "-c", typicalScript], { MCPSH_SAVE_CODE_CACHE: "1" });
  rmSync(home, { recursive: true });
}

/** Starting Node's loader of ES modules would add a sixth to `node -e 0`, and the launcher imports nothing. */
function makeLauncherCommonJs() {
  const code = readFileSync("dist/cli/main.js", "utf8")
    .replace("import.meta.dirname", "__dirname")
    .replace("await import(", "import(")
    .replace("export {};", "");
  writeFileSync("dist/cli/main.js", code);
  writeFileSync("dist/cli/package.json", '{ "type": "commonjs" }\n');
}

/** Gives the libraries that went in. */
export async function buildFastStart() {
  const modules = await bundle({
    input: { main: "src/interfaces/cli/main.ts" },
    external: (id) => isInstalled(id) && !inlined.includes(id),
    plugins: [sharedVocabulary, esModuleDefaults],
    output: {
      format: "cjs",
      comments: false,
      // One character past ASCII makes a chunk slower to read, and twice as large in memory.
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
      dynamicImportInCjs: false,
      dir: "dist/commonjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
    },
  });
  const packages = packagesOf(modules);
  // Where a library's own dependency lies depends on the package manager, so only ours are checked at the start.
  const versions = Object.fromEntries(
    packages.filter(({ name }) => isInstalled(name)).map(({ name, version }) => [name, version]),
  );
  writeFileSync("dist/commonjs/inlined.json", JSON.stringify(versions));
  makeLauncherCommonJs();
  saveCodeCache();
  return packages;
}

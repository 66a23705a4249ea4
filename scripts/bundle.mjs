// How src becomes dist's JavaScript. Node takes about half a millisecond for each module that it loads, so our
// own modules are joined into a few chunks, unminified. Each utility still loads on first use.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "rolldown";
import { linkToTracedFiles, tracedFiles } from "./traced-files.mjs";

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const installed = Object.keys({ ...dependencies, ...peerDependencies });

/** These stay imports. A development dependency that `src` imports is inlined, which is for a vocabulary's sake only. */
export const isInstalled = (id) => installed.some((name) => id === name || id.startsWith(`${name}/`));

/** Each chunk holds these modules and all that they import. The first that claims a module gets it. */
const groups = Object.entries({
  io: /src.bash.(runtime.(budget|guard|maybe)|text.text)\.ts|package\.json/,
  shell: /src.*(library.(create-shell|engine|session)|runtime.wasm|utilities.echo|config.defaults)\.ts/,
  flags: /src.*(cli.(flags|this-process)|config.choose)\.ts/,
  local: /src.*cli.local\.ts/,
  remote: /src.*cli.sessions.remote\.ts/,
  config: /src.*config.(load|schema)\.ts/,
  sources: /src.*sources.mcp-source\.ts/,
  tools: /src.*(library.commands.lookup|discovery.help)\.ts/,
}).map(([name, test]) => ({ name, test }));

/** Runs Rolldown with what both builds share, and gives the paths of the modules that went in. */
export async function bundle({ output, ...options }) {
  const result = await build({
    platform: "node",
    external: isInstalled,
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    preserveEntrySignatures: "allow-extension",
    transform: { target: "node20.19" },
    ...options,
    output: { codeSplitting: { groups }, ...output },
  });
  return result.output.flatMap(({ moduleIds = [] }) => moduleIds);
}

/** The packages that modules came from, each with its licence. */
export function packagesOf(modulePaths) {
  const packageFolder = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
  const folders = new Set(modulePaths.flatMap((path) => packageFolder.exec(path)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return { name, version, licence: file ? readFileSync(join(folder, file), "utf8") : `Licence: ${license}\n` };
  });
}

/** As code, the tokenizer's vocabulary would take 7 MB with its source map. Its chunk lies in dist/chunks. */
const compressedVocabulary = {
  name: "compressed-vocabulary",
  load: {
    filter: { id: /gpt-tokenizer.*bpeRanks/ },
    async handler(id) {
      const { default: vocabulary } = await import(pathToFileURL(id));
      this.emitFile({
        type: "asset",
        fileName: "chunks/vocabulary.json.gz",
        source: gzipSync(JSON.stringify(vocabulary)),
      });
      return `import { readFileSync } from "node:fs";
        import { gunzipSync } from "node:zlib";
        export default JSON.parse(gunzipSync(readFileSync(import.meta.dirname + "/vocabulary.json.gz")));`;
    },
  },
};

/** Builds the library, the workers and the command line as ES modules. Gives the libraries that went in. */
export async function buildModules() {
  const sources = readdirSync("src", { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".ts"));
  const entries = Object.fromEntries([
    ["cli/main", "src/interfaces/cli/launch.ts"],
    ["tokenizer", "gpt-tokenizer/encoding/o200k_base"],
    ...sources
      .filter((path) => /^(index|interfaces\/adapters\/entries\/.*|.*\.worker)\.ts$/.test(path))
      .map((path) => [path.replace(/(.*)\.worker\.ts$/, "workers/$1").replace(/\.ts$/, ""), `src/${path}`]),
  ]);
  const bundleEntries = (isChosen, output) =>
    bundle({
      input: Object.fromEntries(Object.entries(entries).filter(([name]) => isChosen(name))),
      plugins: [compressedVocabulary],
      // The chunks are readable themselves, and a second copy of the text would take 2 MB.
      output: { dir: "dist", sourcemap: true, sourcemapExcludeSources: true, ...output },
    });
  // A worker needs a few small modules of the shell, and would load all of it if they shared its chunks.
  const isEngineWorker = (name) => name.startsWith("workers/bash/");
  const modules = [
    ...(await bundleEntries((name) => !isEngineWorker(name), {
      chunkFileNames: "chunks/[name]-[hash].js",
      postFooter: ({ fileName }) => (fileName === "index.js" ? linkToTracedFiles : ""),
    })),
    ...(await bundleEntries(isEngineWorker, {
      chunkFileNames: "workers/chunks/[name]-[hash].js",
      codeSplitting: true,
    })),
  ];
  writeFileSync("dist/traced-files.js", tracedFiles(entries, sources));
  return packagesOf(modules);
}

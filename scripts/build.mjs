// Bundles src into dist, so that start-up loads a few files and each utility loads on first use.
// `--no-types` skips the declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "rolldown";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { values } = parseArgs({ options: { "no-types": { type: "boolean" } } });

/** Node takes about a millisecond for each file, so what start-up needs is inlined. So is one encoding of the tokenizer. */
const inlined =
  /^(unbash|zod\/mini|jsonc-parser|p-limit|p-timeout|quick-lru|env-paths|fastest-levenshtein|gpt-tokenizer)(\/|$)/;

/** Each chunk holds these modules and all that they import. The first that claims a module gets it. */
const chunks = {
  io: /src\/io\/(budget|guard|maybe|text)\.ts/,
  shell: /src\/(shell\/(create-shell|engine|session)|utilities\/echo|cli\/flags)\.ts/,
  config: /src\/(config\/(load|schema)|sources\/mcp-source)\.ts/,
  tools: /src\/(shell\/commands|tools\/commands\/help)\.ts/,
};

/** Importing one of Node's modules runs all its getters, which load streams, promises and more. Requiring it does not. */
const requireBuiltins = {
  name: "require-builtins",
  resolveId: { filter: { id: /^node:/ }, handler: (id) => ({ id: `\0${id}.cjs`, moduleSideEffects: false }) },
  load: {
    filter: { id: /^\0node:/ },
    handler: (id) => `module.exports = process.getBuiltinModule("${id.slice(1, -".cjs".length)}");`,
  },
};

const sources = readdirSync("src", { recursive: true }).map((path) => path.replaceAll("\\", "/"));
const entries = sources.filter((path) => /^(index|cli\/main|adapters\/entries\/.*|.*\.worker)\.ts$/.test(path));

rmSync("dist", { recursive: true, force: true });
const { output } = await build({
  input: Object.fromEntries(entries.map((path) => [path.slice(0, -".ts".length), `src/${path}`])),
  platform: "node",
  external: (id, importer, isResolved) =>
    !isResolved &&
    /^(?!node:)[@\w]/.test(id) &&
    importer !== undefined &&
    !importer.includes("node_modules") &&
    !inlined.test(id),
  plugins: [requireBuiltins],
  checks: { ineffectiveDynamicImport: false, pluginTimings: false },
  resolve: { mainFields: ["module", "main"] },
  preserveEntrySignatures: "allow-extension",
  transform: { target: "node20.19" },
  output: {
    dir: "dist",
    chunkFileNames: "chunks/[name]-[hash].js",
    comments: false,
    minify: { mangle: false },
    codeSplitting: {
      groups: Object.entries(chunks).map(([name, test]) => ({
        name,
        test: (id) => test.test(id.replaceAll("\\", "/")),
      })),
    },
  },
});
chmodSync("dist/cli/main.js", 0o755);

const packageFolder = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const folders = new Set(
  output.flatMap(({ moduleIds = [] }) => moduleIds.flatMap((id) => packageFolder.exec(id)?.[0] ?? [])),
);
const notices = [...folders].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `# ${folder.replace(/.*node_modules./, "")}\n\n${readFileSync(join(folder, licence), "utf8")}`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES.md", notices.join("\n"));

if (!values["no-types"]) {
  const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
  execFileSync(process.execPath, [join(typescript, "bin/tsc"), "--declaration", "--emitDeclarationOnly"], {
    stdio: "inherit",
  });
}

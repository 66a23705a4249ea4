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

/** Every other library is bundled, which makes the install a quarter of the size and start-up several times faster. */
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const installed = Object.keys({ ...dependencies, ...peerDependencies });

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
  resolveId: {
    filter: { id: /^node:(?!module$)/ },
    handler: (id) => ({ id: `\0${id}.cjs`, moduleSideEffects: false }),
  },
  load: {
    filter: { id: /^\0node:/ },
    handler: (id) => `module.exports = process.getBuiltinModule("${id.slice(1, -".cjs".length)}");`,
  },
};

/** json-schema-to-typescript loads it even with `format: false`. */
const withoutPrettier = {
  name: "without-prettier",
  resolveId: { filter: { id: /^prettier$/ }, handler: () => "\0prettier" },
  load: { filter: { id: /^\0prettier$/ }, handler: () => "export {};" },
};

const sources = readdirSync("src", { recursive: true }).map((path) => path.replaceAll("\\", "/"));
const entries = sources.filter((path) => /^(index|cli\/main|adapters\/entries\/.*|.*\.worker)\.ts$/.test(path));

rmSync("dist", { recursive: true, force: true });
const { output } = await build({
  input: Object.fromEntries(entries.map((path) => [path.slice(0, -".ts".length), `src/${path}`])),
  platform: "node",
  external: (id) => installed.some((name) => id === name || id.startsWith(`${name}/`)),
  plugins: [requireBuiltins, withoutPrettier],
  checks: { ineffectiveDynamicImport: false, pluginTimings: false },
  // Its main file is a UMD wrapper, which hides its imports from a bundler.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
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
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const text = licence ? readFileSync(join(folder, licence), "utf8") : `Licence: ${manifest.license}\n`;
  return `# ${manifest.name} ${manifest.version}\n\n${text}`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES.md", notices.join("\n"));

if (!values["no-types"]) {
  const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
  execFileSync(process.execPath, [join(typescript, "bin/tsc"), "--declaration", "--emitDeclarationOnly"], {
    stdio: "inherit",
  });
}

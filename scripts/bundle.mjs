// How src becomes dist's JavaScript. Node takes about half a millisecond for each module that it loads, so our
// own modules are joined into a few chunks, unminified. Each utility still loads on first use.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { linkToTracedFiles, tracedFiles } from "./traced-files.mjs";

/** These stay imports. A development dependency that `src` imports is inlined, which is for a vocabulary's sake only. */
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const installed = Object.keys({ ...dependencies, ...peerDependencies });

/** Each chunk holds these modules and all that they import. The first that claims a module gets it. */
const groups = Object.entries({
  io: /src.bash.(runtime.(budget|guard|maybe)|text.text)\.ts|package\.json/,
  shell: /src.*(library.(create-shell|engine|session)|utilities.echo|config.defaults)\.ts/,
  flags: /src.*(cli.flags|config.choose)\.ts/,
  config: /src.*config.(load|schema)\.ts/,
  sources: /src.*sources.mcp-source\.ts/,
  tools: /src.*(library.commands|discovery.help)\.ts/,
}).map(([name, test]) => ({ name, test }));

/** A map of the vocabulary would take 4 MB. */
const unmappedLibraries = {
  name: "unmapped-libraries",
  transform: { filter: { id: /node_modules/ }, handler: (code) => ({ code, map: { mappings: "" } }) },
};

const sources = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"));

/** Each output's name, with its source. */
const entries = Object.fromEntries([
  ["cli/main", "src/interfaces/cli/launch.ts"],
  ...sources
    .filter((path) => /^(index|interfaces\/adapters\/entries\/.*|.*\.worker)\.ts$/.test(path))
    .map((path) => [path.replace(/(.*)\.worker\.ts$/, "workers/$1").replace(/\.ts$/, ""), `src/${path}`]),
]);

/** Writes dist, and gives the paths of the modules that went in. */
export async function bundle() {
  const result = await build({
    input: entries,
    platform: "node",
    external: (id) => installed.some((name) => id === name || id.startsWith(`${name}/`)),
    plugins: [unmappedLibraries],
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    preserveEntrySignatures: "allow-extension",
    transform: { target: "node20.19" },
    output: {
      dir: "dist",
      chunkFileNames: "chunks/[name]-[hash].js",
      codeSplitting: { groups },
      sourcemap: true,
      postFooter: ({ fileName }) => (fileName === "index.js" ? linkToTracedFiles : ""),
    },
  });
  writeFileSync("dist/traced-files.js", tracedFiles(entries, sources));
  return result.output.flatMap(({ moduleIds = [] }) => moduleIds);
}

/** The licence of each package that a module came from. */
export function licenceNotices(modulePaths) {
  const packageFolder = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
  const folders = new Set(modulePaths.flatMap((path) => packageFolder.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `# ${name} ${version}\n\n${file ? readFileSync(join(folder, file), "utf8") : `Licence: ${license}\n`}`;
  });
  return notices.join("\n");
}

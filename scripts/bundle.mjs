// How src is bundled: start-up loads a few files, and each utility loads on first use.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";

/** These stay imports. A development dependency that `src` imports is inlined. */
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const installed = Object.keys({ ...dependencies, ...peerDependencies });

/** Each chunk holds these modules and all that they import. The first that claims a module gets it. */
const groups = Object.entries({
  io: /src.bash.(runtime.(budget|guard|maybe)|text.text)\.ts/,
  shell: /src.*(library.(create-shell|engine|session)|utilities.echo)\.ts/,
  flags: /src.*(cli.flags|config.choose)\.ts/,
  config: /src.*(config.(load|schema)|sources.mcp-source)\.ts/,
  tools: /src.*(library.commands|discovery.help)\.ts/,
}).map(([name, test]) => ({ name, test }));

/** `entries` maps each output's name to its source. Gives the paths of the modules that went in. */
export async function bundle(entries, output) {
  const result = await build({
    input: entries,
    platform: "node",
    external: (id) => installed.some((name) => id === name || id.startsWith(`${name}/`)),
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    preserveEntrySignatures: "allow-extension",
    transform: { target: "node20.19" },
    output: { sourcemap: true, codeSplitting: { groups }, ...output },
  });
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

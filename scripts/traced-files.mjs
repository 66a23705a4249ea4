// Next.js and serverless hosts deploy only the files that a tracer finds named in the code, and mcpsh opens its
// workers and WebAssembly by computed paths. So dist/index.js names a file that lists them. A bundler would fail on
// that list, so under the `module` condition, which only bundlers set, package.json points the name elsewhere.
import { readFileSync } from "node:fs";

const naming = (files) => `import { createRequire } from "node:module";
// Never called. It leads file tracers to the files that mcpsh opens by path.
function nameFiles() {
\tconst require = createRequire(import.meta.url);
${files.map((file) => `\trequire.resolve("${file}");\n`).join("")}}`;

export const linkToTracedFiles = naming(["#traced-files"]);

/** The text of the list: the library's workers, and each literal given to `inPackage`. */
export function tracedFiles(entries, sources) {
  const workers = Object.keys(entries).filter((name) => /^workers\/(?!interfaces\/cli)/.test(name));
  const code = sources.map((path) => readFileSync(`src/${path}`, "utf8")).join("");
  const assets = [...code.matchAll(/inPackage\("dist(\/.+?)"\)/g)];
  const files = [
    "mcpsh/package.json",
    ...workers.map((name) => `./${name}.js`),
    ...assets.map(([, path]) => `.${path}`),
  ];
  return naming([...new Set(files)]);
}

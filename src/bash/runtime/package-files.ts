import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The path of a file of this package or a dependency. Unlike `import.meta.resolve`, it works in the CommonJS build too. */
export function packageFile(specifier: string): string {
  return createRequire(import.meta.url).resolve(specifier);
}

export function inPackage(path: string): string {
  return join(dirname(packageFile("mcpsh/package.json")), path);
}

/** `module` is the path under `src` of a `*.worker.ts` file, without that ending. */
export const workerFile = (module: string): string => inPackage(`dist/workers/${module}.js`);

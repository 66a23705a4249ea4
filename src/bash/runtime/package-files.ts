// Files that are opened by path, which an app's bundler cannot see.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { ShellError } from "./errors.js";

function missing(file: string): ShellError {
  return new ShellError(`cannot run, since the file ${file} is missing`, {
    hint: `The app's developer must keep mcpsh installed and out of the bundle: external: ["mcpsh"] in esbuild, serverExternalPackages: ["mcpsh"] in Next.js.`,
  });
}

/** The path of a dependency's file. Give a literal: the build reads it to list the file for tracers. */
export function packageFile(specifier: string): string {
  try {
    // A CommonJS bundle has no `import.meta`.
    return createRequire(import.meta.url ?? __filename).resolve(specifier);
  } catch {
    throw missing(specifier);
  }
}

/** The path of a file of this package. */
export function inPackage(path: string): string {
  const file = join(dirname(packageFile("mcpsh/package.json")), path);
  if (!existsSync(file)) throw missing(`mcpsh/${path}`);
  return file;
}

/** `module` is the path under `src` of a `*.worker.ts` file, without that ending. */
export const workerFile = (module: string): string => inPackage(`dist/workers/${module}.js`);

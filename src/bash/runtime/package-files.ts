// Finds the files that the package opens by path, and explains the failure when an app's bundler has left them out.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { messageOf, ShellError } from "./errors.js";

const hint = `The app's developer must keep mcpsh installed and out of the bundle: external: ["mcpsh"] in esbuild, serverExternalPackages: ["mcpsh"] in Next.js.`;

const missing = (file: string): ShellError => new ShellError(`cannot run, since the file ${file} is missing`, { hint });

/** Rethrows. In an ESM bundle by esbuild, a CommonJS library fails as it loads, in words that give no fix. */
export function explainBundling(error: unknown): never {
  const message = messageOf(error);
  throw message.startsWith("Dynamic require of") ? new Error(`${message}. ${hint}`, { cause: error }) : error;
}

/** The path of a file of this package. Give a literal: the build reads it to list the file for tracers. */
export function inPackage(path: string): string {
  const file = pathInPackage(path);
  if (file === undefined || !existsSync(file)) throw missing(`mcpsh/${path}`);
  return file;
}

function pathInPackage(path: string): string | undefined {
  try {
    // A CommonJS bundle has no `import.meta`.
    return join(dirname(createRequire(import.meta.url ?? __filename).resolve("mcpsh/package.json")), path);
  } catch {
    return undefined;
  }
}

/** `module` is the path under `src` of a `*.worker.ts` file, without that ending. */
export const workerFile = (module: string): string => inPackage(`dist/workers/${module}.js`);

#!/usr/bin/env node
// The `mcpsh` program. Loading main.ts as ES modules takes longer than most scripts do, so it runs the build's
// CommonJS copy from V8's code cache. Another version of Node ignores that cache and compiles.
// Importing a built-in module would load all that it offers lazily.
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
const nodeModule = process.getBuiltinModule("node:module");
const { join } = process.getBuiltinModule("node:path");
const { Script } = process.getBuiltinModule("node:vm");

const folder = join(import.meta.dirname, "../commonjs");
const requireInstalled = nodeModule.createRequire(join(folder, "main.cjs"));
const chunks = new Map<string, { exports: unknown; save(): void }>();

const readJson = (path: string): Record<string, string> => JSON.parse(readFileSync(path, "utf8"));

/** The copy has some libraries inlined. It is used only if the same versions are installed, so that updates apply. */
function isCopyCurrent(): boolean {
  return Object.entries(readJson(join(folder, "inlined.json"))).every(([name, version]) => {
    const places = requireInstalled.resolve.paths(name) ?? [];
    const installed = places.map((place) => join(place, name, "package.json")).find(existsSync);
    return installed !== undefined && readJson(installed).version === version;
  });
}

function load(id: string): unknown {
  if (!id.startsWith("./")) return requireInstalled(id);
  const loaded = chunks.get(id);
  if (loaded) return loaded.exports;
  const filename = join(folder, id);
  const cache = `${filename}.cache`;
  const script = new Script(`(function(module,exports,require,__filename){${readFileSync(filename, "utf8")}\n})`, {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  const chunk = { exports: {}, save: () => writeFileSync(cache, script.createCachedData()) };
  chunks.set(id, chunk);
  script.runInThisContext()(chunk, chunk.exports, load, filename);
  return chunk.exports;
}

// The build sets this. At exit, a cache also holds the functions that were compiled on first use.
if (process.env.MCPSH_SAVE_CODE_CACHE) {
  process.on("exit", () => {
    for (const chunk of chunks.values()) chunk.save();
  });
}

// From version 22, Node can cache the libraries' code too.
(nodeModule as { enableCompileCache?(): void }).enableCompileCache?.();
if (isCopyCurrent()) load("./main.cjs");
else await import("./main.js");

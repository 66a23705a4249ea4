#!/usr/bin/env node
// The `mcpsh` program. Compiling would be half of its start-up, so it runs a CommonJS build of main.ts
// from V8's code cache, which the build makes. Another version of Node ignores the cache and compiles.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

const folder = join(import.meta.dirname, "../commonjs");
const requireInstalled = createRequire(join(folder, "main.cjs"));
const chunks = new Map<string, { exports: unknown; save(): void }>();

function load(id: string): unknown {
  if (!id.startsWith("./")) return requireInstalled(id);
  const loaded = chunks.get(id);
  if (loaded) return loaded.exports;
  const filename = join(folder, id);
  const cache = `${filename}.cache`;
  const script = new Script(
    `(function(module,exports,require,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`,
    {
      filename,
      cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
    },
  );
  const chunk = { exports: {}, save: () => writeFileSync(cache, script.createCachedData()) };
  chunks.set(id, chunk);
  script.runInThisContext()(chunk, chunk.exports, load, filename, dirname(filename));
  return chunk.exports;
}

// At exit, a cache also holds the functions that were compiled on first use.
if (process.env.MCPSH_SAVE_CODE_CACHE) {
  process.on("exit", () => {
    for (const chunk of chunks.values()) chunk.save();
  });
}
load("./main.cjs");

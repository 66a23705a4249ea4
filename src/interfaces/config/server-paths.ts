import { basename, isAbsolute, join } from "node:path";
import type { JsonObject } from "../../bash/text/json.js";
import { literal, mapStrings } from "../../tools/sources/variables.js";

/**
 * Fills in `${workspaceFolder}` in a server's entry, and reads its relative paths from that folder.
 * Without a folder, it is the one in which mcpsh runs when the server starts.
 */
export function withFolder(given: JsonObject, folder: string | undefined): JsonObject {
  const base = folder === undefined ? "${cwd}" : literal(folder);
  const entry = mapStrings(given, (text) =>
    text.replace(/(?<!\$)\$\{workspace(?:Folder|Root)(Basename)?\}/g, (_, short) =>
      short ? literal(basename(folder ?? process.cwd())) : base,
    ),
  );
  for (const key of ["cwd", "envFile"]) {
    const path = entry[key];
    if (typeof path !== "string" || /^[$~]/.test(path) || isAbsolute(path)) continue;
    entry[key] = folder === undefined ? `${base}/${path}` : join(base, path);
  }
  return entry;
}

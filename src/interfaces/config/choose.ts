import { existsSync } from "node:fs";
import { userPaths } from "../../tools/sources/paths.js";

/** A config starts programs, so a file that merely lies in the current folder is never chosen. */
export function chooseConfig(path: string | undefined): string | undefined {
  const own = userPaths().config;
  return path ?? (process.env.MCPSH_CONFIG || (existsSync(own) ? own : undefined));
}

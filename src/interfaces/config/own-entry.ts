import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { userPaths } from "../../tools/sources/paths.js";
import type { ServerConfig, StdioServer } from "../../tools/sources/server-config.js";
import { expand } from "../../tools/sources/variables.js";

function isSameFile(one: string, other: string): boolean {
  return existsSync(one) && realpathSync(one) === realpathSync(other);
}

export function isMcpsh(server: ServerConfig): server is StdioServer {
  if (!("command" in server)) return false;
  const words = [server.command, ...(server.args ?? [])];
  const named = /(^|[\s/\\])mcpsh(@\S*|\.cmd|\.git\S*|[/\\]dist[/\\]cli[/\\]main\.js)?(\s|$)/;
  const isThisProgram = (word: string): boolean => named.test(word) || isSameFile(word, process.argv[1] ?? ".");
  return /\bserve\b/.test(words.join(" ")) && words.some(isThisProgram);
}

/** Whether the entry starts mcpsh on the very file that holds the entry, which would start mcpsh without end. */
export function servesFile(server: ServerConfig, path: string): boolean {
  if (!isMcpsh(server)) return false;
  try {
    const { args = [], env, cwd = "" } = expand(server);
    const given = args.flatMap((arg) => arg.split(/^(--config)=/).filter(Boolean));
    if (!given.includes("--config") && given.includes("--demo")) return false;
    const named = given.includes("--config") ? given[given.indexOf("--config") + 1] : env?.MCPSH_CONFIG;
    return isSameFile(resolve(cwd, named ?? userPaths().config), path);
  } catch {
    // It lacks a variable, so it never starts.
    return false;
  }
}

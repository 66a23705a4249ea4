import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../bash/runtime/errors.js";
import type { ServerConfig } from "../../tools/sources/server-config.js";
import { loadFile } from "./load.js";
import { isMcpsh } from "./own-entry.js";

export interface ConfigFile {
  path: string;
  /** False for a file that merely lies in the current folder, which anyone may have written. */
  trusted: boolean;
}

export interface Imported {
  servers: Map<string, ServerConfig>;
  /** The names of the servers from files that are not trusted. */
  unreviewed: string[];
  /** What came of each file. */
  notes: string[];
}

const projectFiles = [
  ".mcp.json",
  ".cursor/mcp.json",
  ".vscode/mcp.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ...["", ".opencode/"].flatMap((folder) => [`${folder}opencode.json`, `${folder}opencode.jsonc`]),
];

function userFiles(): string[] {
  const home = homedir();
  const { APPDATA = home, CODEX_HOME = join(home, ".codex"), XDG_CONFIG_HOME = join(home, ".config") } = process.env;
  const folders: Record<string, string> = { darwin: join(home, "Library/Application Support"), win32: APPDATA };
  const applications = folders[process.platform] ?? XDG_CONFIG_HOME;
  return [
    join(home, ".claude.json"),
    join(applications, "Claude/claude_desktop_config.json"),
    join(home, ".cursor/mcp.json"),
    join(applications, "Code/User/mcp.json"),
    join(CODEX_HOME, "config.toml"),
    join(home, ".gemini/settings.json"),
    join(XDG_CONFIG_HOME, "opencode/opencode.json"),
    join(XDG_CONFIG_HOME, "opencode/opencode.jsonc"),
  ];
}

/** The configs of the MCP clients on this machine: the user's own, then the current folder's. */
export function findConfigFiles(): ConfigFile[] {
  const own = userFiles();
  const paths = new Set([...own, ...projectFiles.map((file) => join(process.cwd(), file))]);
  return [...paths].filter((path) => existsSync(path)).map((path) => ({ path, trusted: own.includes(path) }));
}

function addServer(imported: Imported, name: string, server: ServerConfig, { trusted }: ConfigFile): string {
  if (isMcpsh(server)) return `${name} (left out: it is mcpsh)`;
  if ("unusable" in server) return `${name} (left out: ${server.unusable})`;
  const { servers, unreviewed } = imported;
  // A second copy under another name could undo the first one's include or exclude list.
  if (servers.has(name))
    return `${name} (${isDeepStrictEqual(servers.get(name), server) ? "same as" : "left out for"} the earlier one)`;
  servers.set(name, server);
  if (!trusted) unreviewed.push(name);
  return name;
}

/** Gathers the enabled servers of the files in our own spelling, with their variables unexpanded. */
export async function importServers(files: ConfigFile[]): Promise<Imported> {
  const imported: Imported = { servers: new Map(), unreviewed: [], notes: [] };
  for (const file of files) {
    try {
      const entries = Object.entries((await loadFile(file.path)).mcpServers);
      const names = entries.map(([name, server]) => addServer(imported, name, server, file));
      imported.notes.push(`${file.path}: ${names.join(", ") || "no enabled servers"}`);
    } catch (error) {
      imported.notes.push(`Skipped ${messageOf(error)}`);
    }
  }
  return imported;
}

import { basename, dirname, resolve } from "node:path";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { literal, mapStrings } from "../../tools/sources/variables.js";
import { claudeProject, claudeRestrictions } from "./claude-settings.js";
import { ConfigError } from "./errors.js";

/** Another program's way to list servers. */
export interface Dialect {
  client: string;
  recognises(document: JsonObject, path: string): boolean;
  /** The entries, with our syntax for variables and with the file's other restrictions written into them. */
  servers(document: JsonObject, path: string): JsonObject | Promise<JsonObject>;
}

function fieldsOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

function entriesAt(document: JsonObject, key: string): JsonObject {
  const entries = document[key] ?? {};
  if (!isObject(entries)) throw new ConfigError(`${key}: must be an object with a key for each server.`);
  return entries;
}

function amend(entries: JsonObject, change: (entry: JsonObject, name: string) => JsonObject): JsonObject {
  const amended = Object.entries(entries).map(([name, entry]) => [
    name,
    isObject(entry) ? { ...entry, ...change(entry, name) } : entry,
  ]);
  return Object.fromEntries(amended);
}

function hasAny(fields: JsonObject, keys: string[]): boolean {
  return keys.some((key) => key in fields);
}

function excluding(entry: JsonObject, names: unknown[]): JsonObject {
  return names.length > 0 ? { excludeTools: [...listOf(entry.excludeTools), ...names] } : {};
}

/** The project that a config belongs to. */
function workspaceOf(path: string): string {
  const folder = dirname(path);
  return /^\.(vscode|cursor)$/.test(basename(folder)) ? dirname(folder) : folder;
}

export function withWorkspace(entries: JsonObject, path: string): JsonObject {
  const folder = workspaceOf(path);
  return mapStrings(entries, (text) =>
    text.replace(/(?<!\$)\$\{workspace(?:Folder|Root)(Basename)?\}/g, (_, short) =>
      literal(short ? basename(folder) : folder),
    ),
  );
}

/** VS Code and Cursor read `envFile` from the project, and VS Code starts its servers there. */
function inWorkspace(entries: JsonObject, path: string, startsThere: boolean): JsonObject {
  return amend(withWorkspace(entries, path), ({ command, cwd, envFile }) => ({
    ...(typeof envFile === "string" && !/^[$~]/.test(envFile) && { envFile: resolve(workspaceOf(path), envFile) }),
    ...(startsThere && command !== undefined && cwd === undefined && { cwd: literal(workspaceOf(path)) }),
  }));
}

/** What a pattern over `<server>_<tool>` leaves to match of one server's tool names. */
function toolPatterns(pattern: string, prefix: string): string[] {
  if (pattern.startsWith(prefix)) return [pattern.slice(prefix.length)];
  const star = pattern.indexOf("*");
  if (star < 0 || !prefix.startsWith(pattern.slice(0, star))) return [];
  // The star may end in the tool's name, or anywhere in the prefix.
  const tails = Array.from(prefix, (_, start) => prefix.slice(start)).slice(star);
  return [pattern.slice(star), ...tails.flatMap((tail) => toolPatterns(pattern.slice(star + 1), tail))];
}

const codex: Dialect = {
  client: "Codex",
  recognises: (document, path) => "mcp_servers" in document || (/\.toml$/i.test(path) && !("mcpServers" in document)),
  // A table under `tools` holds approval settings, not a list of tools.
  servers: (document) => amend(mapStrings(entriesAt(document, "mcp_servers"), literal), () => ({ tools: undefined })),
};

const vsCode: Dialect = {
  client: "VS Code",
  recognises: (document, path) =>
    !("mcpServers" in document) &&
    ("servers" in document ||
      basename(dirname(path)) === ".vscode" ||
      (basename(path) === "settings.json" && "servers" in fieldsOf(document.mcp))),
  servers: (document, path) =>
    inWorkspace(
      entriesAt(isObject(document.mcp) ? document.mcp : document, "servers"),
      path,
      basename(dirname(path)) === ".vscode",
    ),
};

const gemini: Dialect = {
  client: "Gemini CLI",
  recognises: (document, path) =>
    basename(dirname(path)) === ".gemini" ||
    ("mcpServers" in document &&
      (basename(path) === "settings.json" ||
        hasAny(document, ["mcp", "theme", "ui", "general", "security", "selectedAuthType", "excludeMCPServers"]) ||
        Object.values(fieldsOf(document.mcpServers)).some((entry) => hasAny(fieldsOf(entry), ["httpUrl", "trust"])))),
  servers(document) {
    const { allowed = document.allowMCPServers, excluded = document.excludeMCPServers } = fieldsOf(document.mcp);
    const hidden = listOf(fieldsOf(document.tools).exclude ?? document.excludeTools).map(String);
    const entries = mapStrings(entriesAt(document, "mcpServers"), (text) =>
      text.replace(/\$([A-Za-z_]\w*)/g, "$${$1}"),
    );
    return amend(entries, (entry, name) => ({
      ...excluding(
        entry,
        hidden.map((tool) => tool.replace(`${name}__`, "").replace(`mcp_${name}_`, "")),
      ),
      ...((listOf(excluded).includes(name) || (Array.isArray(allowed) && !allowed.includes(name))) && {
        disabled: true,
      }),
    }));
  },
};

const openCode: Dialect = {
  client: "OpenCode",
  recognises: (document, path) =>
    !("mcpServers" in document) && ("mcp" in document || /^opencode\./.test(basename(path))),
  servers(document, path) {
    const mcp = entriesAt(document, "mcp");
    const nested = isObject(mcp.servers) && typeof mcp.servers.type !== "string";
    const rules = Object.entries({ ...fieldsOf(document.tools), ...fieldsOf(document.permission) });
    const denied = rules.filter(([, rule]) => rule === false || rule === "deny").map(([pattern]) => pattern);
    const entries = mapStrings(nested ? entriesAt(mcp, "servers") : mcp, (text) =>
      literal(text).replace(/\{(env|file):([^}]+)\}/g, (_, kind, name) =>
        kind === "env" ? `\${${name}}` : `\${file:${name.startsWith("~") ? name : resolve(dirname(path), name)}}`,
      ),
    );
    return amend(entries, (entry, name) => ({
      ...excluding(entry, denied.flatMap((pattern) => toolPatterns(pattern, `${name}_`)).filter(Boolean)),
      // Here it is the time for listing the tools.
      timeout: undefined,
      startupTimeoutMs: typeof entry.timeout === "number" ? entry.timeout : undefined,
    }));
  },
};

const claudeDesktop: Dialect = {
  client: "Claude Desktop",
  recognises: (document, path) =>
    basename(path) === "claude_desktop_config.json" || hasAny(document, ["globalShortcut", "preferences"]),
  servers: (document) => mapStrings(entriesAt(document, "mcpServers"), literal),
};

const claudeCode: Dialect = {
  client: "Claude Code",
  recognises: (document, path) =>
    /^\.(mcp|claude)\.json$/.test(basename(path)) || hasAny(document, ["projects", "numStartups"]),
  async servers(document, path) {
    const project = claudeProject(document, process.cwd());
    const entries = { ...entriesAt(document, "mcpServers"), ...entriesAt(project, "mcpServers") };
    const { disabled, deniedTools } = await claudeRestrictions(document, path);
    return amend(entries, (entry, name) => ({
      ...excluding(entry, deniedTools(name)),
      ...(disabled.includes(name) && { disabled: true }),
    }));
  },
};

const cursor: Dialect = {
  client: "Cursor",
  recognises: (_, path) => basename(dirname(path)) === ".cursor",
  servers: (document, path) => inWorkspace(entriesAt(document, "mcpServers"), path, false),
};

/** The program that wrote the file, known by its name or its keys. None means that the file is ours. */
export function dialectOf(document: JsonObject, path: string): Dialect | undefined {
  return [codex, cursor, claudeDesktop, claudeCode, vsCode, gemini, openCode].find((dialect) =>
    dialect.recognises(document, path),
  );
}

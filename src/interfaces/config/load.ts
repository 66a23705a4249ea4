import { dirname, resolve } from "node:path";
import { isObject, type JsonObject } from "../../bash/text/json.js";
import { SourceError } from "../../tools/protocol/source.js";
import { expand } from "../../tools/sources/variables.js";
import { isAivax } from "./aivax.js";
import { chooseConfig } from "./choose.js";
import { dialectOf, withWorkspace } from "./dialects.js";
import { readDocument } from "./document.js";
import { ConfigError } from "./errors.js";
import { pickOurKeys } from "./foreign-keys.js";
import { servesFile } from "./own-entry.js";
import { type Config, fileShape, parseConfig } from "./schema.js";
import { parseServers } from "./server-entry.js";

/** Other programs use these keys for settings of their own. */
const contested = ["$schema", "mcpServers", "mcp_servers", "skills", "skill"];
/** Variables in a server's entry wait until that source starts, so that a missing one fails it alone. */
const expandedOnLoad = ["auth", "store", "policy", "audit"];

async function inOurFormat(document: JsonObject, path: string): Promise<JsonObject> {
  if (isAivax(document)) return document;
  const dialect = dialectOf(document, path);
  if (!dialect) {
    const { mcpServers } = document;
    return isObject(mcpServers) ? { ...document, mcpServers: withWorkspace(mcpServers, path) } : document;
  }
  const mcpServers = parseServers(await dialect.servers(document, path), true);
  const { skills } = document;
  return {
    ...pickOurKeys(document, Object.keys(fileShape), contested),
    ...(Array.isArray(skills) && { skills }),
    mcpServers,
  };
}

function withVariables(document: JsonObject): JsonObject {
  const expanded = expandedOnLoad.map((key) => {
    try {
      return [key, expand(document[key])];
    } catch (error) {
      throw error instanceof SourceError ? new ConfigError(`${key}: ${error.message}. ${error.fix}`) : error;
    }
  });
  return { ...document, ...Object.fromEntries(expanded.filter(([, value]) => value !== undefined)) };
}

/** Our own paths are relative to the file: an MCP client may start us in any folder. */
function withPathsFrom(folder: string, config: Config): Config {
  const { skills, audit, store } = config;
  const withRoots = <T extends { roots?: string[] | false }>(owner: T): T =>
    owner.roots
      ? { ...owner, roots: owner.roots.map((root) => (/^(~|\$\{)/.test(root) ? root : resolve(folder, root))) }
      : owner;
  const servers = Object.entries(config.mcpServers).map(([name, server]) => [name, withRoots(server)]);
  return {
    ...withRoots(config),
    mcpServers: Object.fromEntries(servers),
    ...(skills && { skills: skills.map((skill) => (typeof skill === "string" ? resolve(folder, skill) : skill)) }),
    ...(audit?.file && { audit: { ...audit, file: resolve(folder, audit.file) } }),
    ...(store && !store.includes("://") && { store: resolve(folder, store) }),
  };
}

/** Reads one file, ours or another program's. */
export async function loadFile(file: string): Promise<Config> {
  const path = resolve(file);
  try {
    const document = await inOurFormat(await readDocument(path), path);
    const config = parseConfig(withVariables(document));
    const servers = Object.entries(config.mcpServers).filter(([, server]) => !servesFile(server, path));
    return withPathsFrom(dirname(path), { ...config, mcpServers: Object.fromEntries(servers) });
  } catch (error) {
    throw error instanceof ConfigError ? new ConfigError(`${file}: ${error.message}`) : error;
  }
}

/** Loads the file named, else the one in `MCPSH_CONFIG`, else the user's own, else an empty config. */
export async function loadConfig(path: string | undefined): Promise<Config> {
  const file = chooseConfig(path);
  return file === undefined ? parseConfig({}) : loadFile(file);
}

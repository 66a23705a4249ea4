import { dirname, resolve } from "node:path";
import { isObject, type JsonObject } from "../../bash/text/json.js";
import { SourceError } from "../../tools/protocol/source.js";
import { expand } from "../../tools/sources/variables.js";
import { isAivax } from "./aivax.js";
import type { Client } from "./clients/client.js";
import { underCurrentRules } from "./clients/current.js";
import { isBare, isWhole } from "./clients/entries.js";
import { workspaceOf } from "./clients/files.js";
import { clientOf } from "./clients/index.js";
import { serversOf, setupAround } from "./clients/setup.js";
import { guardsAgainst, notCarried } from "./clients/translate.js";
import { readDocument } from "./document.js";
import { ConfigError, inFile } from "./errors.js";
import { pickOurKeys } from "./foreign-keys.js";
import { servesFile } from "./own-entry.js";
import { type Config, fileShape, parseConfig, refuseUnknownKeys } from "./schema.js";
import {
  forAnyClient,
  forClient,
  type Section,
  sectionsFor,
  sectionsSchema,
  sourcesOf,
  withRules,
} from "./sections.js";
import { withFolder } from "./server-paths.js";
import { validate } from "./validate.js";

type Warn = (message: string) => void;

/** In another program's file, these keys are that program's own, although our config has them too. */
const sharedKeys = ["$schema", "mcpServers", "mcp_servers", "skills", "skill", "env"];
/** Variables in a server's entry wait until that source starts, so that a missing one fails it alone. */
const expandedOnLoad = ["auth", "store", "policy", "audit", "mounts", "env"];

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
    mounts: config.mounts.map((mount) =>
      mount.path.startsWith("~") ? mount : { ...mount, path: resolve(folder, mount.path) },
    ),
    ...(skills && { skills: skills.map((skill) => (typeof skill === "string" ? resolve(folder, skill) : skill)) }),
    ...(audit?.file && { audit: { ...audit, file: resolve(folder, audit.file) } }),
    ...(store && !store.includes("://") && { store: resolve(folder, store) }),
  };
}

async function fromClient(client: Client, document: JsonObject, path: string, warn: Warn): Promise<Config> {
  const servers = serversOf(await setupAround(client, path), path);
  for (const { name, inexact } of servers) for (const rule of inexact) warn(notCarried(name, rule));
  const { skills } = document;
  const bareServers = isBare(document) ? Object.keys(document).filter((key) => isWhole(document[key])) : [];
  const settings = Object.fromEntries(Object.entries(document).filter(([key]) => !bareServers.includes(key)));
  const ours = pickOurKeys(settings, Object.keys(fileShape), sharedKeys);
  const mcpServers = Object.fromEntries(servers.map(({ name, server }) => [name, server]));
  const config = parseConfig(withVariables({ ...ours, ...(Array.isArray(skills) && { skills }), mcpServers }));
  // The client's `allow` rules are exceptions to its own `ask` rules only, not to a `policy.ask` in the same file.
  const asking = servers.filter(({ ask }) => ask.length > 0);
  const guards = guardsAgainst(
    asking.flatMap(({ allow }) => allow),
    Object.keys(mcpServers),
  );
  return withRules(config, [...asking, { ask: guards }]);
}

/** A config in our own format, and its `clients`. */
export function parseOwn({ clients, ...document }: JsonObject, path: string): [Config, Record<string, Section>] {
  if (!isAivax(document)) refuseUnknownKeys(document, { clients: sectionsSchema });
  const folder = workspaceOf(path);
  const placed = <T extends JsonObject>(owner: T): T => {
    if (!isObject(owner.mcpServers) || isAivax(owner)) return owner;
    const entries = Object.entries(owner.mcpServers).map(([name, entry]) => [
      name,
      isObject(entry) ? withFolder(entry, folder) : entry,
    ]);
    return { ...owner, mcpServers: Object.fromEntries(entries) };
  };
  const sections = Object.entries(validate(sectionsSchema, clients, ["clients"]) ?? {});
  return [
    parseConfig(withVariables(placed(document))),
    Object.fromEntries(sections.map(([key, section]) => [key, placed(section)])),
  ];
}

async function fromOwn(document: JsonObject, path: string, warn: Warn): Promise<Config> {
  const [config, sections] = parseOwn(document, path);
  const key = process.env.MCPSH_CLIENT;
  if (!key) return forAnyClient(config, sections);
  return underCurrentRules(forClient(config, sections, key), key, sourcesOf(sectionsFor(sections, key)), warn);
}

/** Reads one file, ours or another program's. */
export function loadFile(file: string, warn: Warn = () => {}): Promise<Config> {
  const path = resolve(file);
  return inFile(file, async () => {
    const document = await readDocument(path);
    const client = isAivax(document) ? undefined : clientOf(document, path);
    const config = await (client ? fromClient(client, document, path, warn) : fromOwn(document, path, warn));
    const servers = Object.entries(config.mcpServers).filter(([, server]) => !servesFile(server, path));
    return withPathsFrom(dirname(path), { ...config, mcpServers: Object.fromEntries(servers) });
  });
}

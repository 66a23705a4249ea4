import * as z from "zod/mini";
import type { ServerConfig } from "../../tools/sources/server-config.js";
import { isInside } from "./clients/files.js";
import { restricted } from "./clients/translate.js";
import type { Config } from "./schema.js";
import { words } from "./schema-parts.js";
import { parseServers } from "./server-entry.js";

/** What holds for one client alone, or for one client in one project. */
const sectionSchema = z.strictObject({
  sources: words,
  mcpServers: z.optional(z.record(z.string(), z.unknown())),
  policy: z.optional(z.strictObject({ ask: words, allow: words, askBy: z.optional(z.enum(["mcpsh", "client"])) })),
});

/** The config's `clients`. A key is a client's id, or `ID:FOLDER`. */
export const sectionsSchema = z.optional(z.record(z.string(), sectionSchema));

export type Section = z.output<typeof sectionSchema>;

export function sectionKey(id: string, folder: string | undefined): string {
  return folder === undefined ? id : `${id}:${folder}`;
}

export function readSectionKey(key: string): { id: string; folder: string | undefined } {
  const [id = "", folder] = key.split(/:(.*)/s);
  return { id, folder };
}

/** The sections that hold for a key, weakest first: the client's, and those of the project and the folders above it. */
export function sectionsFor(all: Record<string, Section>, key: string): Section[] {
  const wanted = readSectionKey(key);
  return Object.entries(all)
    .filter(([other]) => {
      const { id, folder } = readSectionKey(other);
      return id === wanted.id && (!folder || (wanted.folder !== undefined && isInside(wanted.folder, folder)));
    })
    .sort(([one], [other]) => one.length - other.length)
    .map(([, section]) => section);
}

export function sourcesOf(sections: Section[]): string[] {
  return sections.flatMap(({ sources = [], mcpServers = {} }) => [...sources, ...Object.keys(mcpServers)]);
}

export function withRules(config: Config, policies: Section["policy"][]): Config {
  const policy = { ...config.policy };
  for (const { ask, allow, askBy } of policies.map((added) => added ?? {})) {
    if (ask?.length) policy.ask = [...new Set([...(policy.ask ?? []), ...ask])];
    if (allow?.length) policy.allow = [...new Set([...(policy.allow ?? []), ...allow])];
    if (askBy) policy.askBy = askBy;
  }
  return { ...config, policy };
}

/** The config as one client gets it. A server that a section lists is only for those that list it. */
export function forClient(config: Config, all: Record<string, Section>, key: string): Config {
  const own = sectionsFor(all, key);
  const listed = (sections: Section[]): string[] => sections.flatMap(({ sources = [] }) => sources);
  const [mine, anyones] = [listed(own), listed(Object.values(all))];
  const shared = Object.entries(config.mcpServers).filter(([name]) => mine.includes(name) || !anyones.includes(name));
  const added = own.flatMap(({ mcpServers = {} }) => Object.entries(parseServers(mcpServers)));
  const servers = [...shared, ...added.map(([name, server]) => [name, { roots: config.roots, ...server }])];
  return withRules(
    { ...config, mcpServers: Object.fromEntries(servers) },
    own.map(({ policy }) => policy),
  );
}

/** The config when no client is named, as in a terminal. It has the restrictions of every client. */
export function forAnyClient(config: Config, all: Record<string, Section>): Config {
  const mcpServers = { ...config.mcpServers };
  const policies: Section["policy"][] = [];
  for (const [key, { sources = [], policy, mcpServers: own = {} }] of Object.entries(all)) {
    if (readSectionKey(key).folder && sources.length === 0) continue;
    policies.push({ ask: policy?.ask });
    for (const [name, { includeTools, excludeTools = [] }] of Object.entries(parseServers(own))) {
      const shared: ServerConfig | undefined = mcpServers[name];
      if (shared) mcpServers[name] = restricted(shared, includeTools, excludeTools);
    }
  }
  return withRules({ ...config, mcpServers }, policies);
}

import { fieldsOf, isObject, type JsonObject, listOf, withoutNullFields } from "../../bash/text/json.js";
import { literal, mapStrings } from "../../tools/sources/variables.js";
import { ConfigError } from "./errors.js";
import { pickOurKeys } from "./foreign-keys.js";
import { parseServers } from "./server-entry.js";

export function isAivax({ parameters, mcpSources, enableBash }: JsonObject): boolean {
  return isObject(parameters) || mcpSources !== undefined || enableBash !== undefined;
}

function serversOf(sources: unknown): JsonObject {
  if (!Array.isArray(sources)) throw new ConfigError("mcpSources: must be a list.");
  const entries = new Map<string, JsonObject>();
  for (const [index, source] of sources.entries()) {
    const name = source?.name;
    if (typeof name !== "string" || typeof source.url !== "string" || entries.has(name)) {
      throw new ConfigError(`mcpSources[${index}]: needs a "url" and a "name" of its own.`);
    }
    // A payload may come from someone else, so it starts no programs and learns nothing of the host.
    const { url, headers, headersHelper, command, oauth, auth, roots, ...rest } = source;
    const settings = Object.entries(rest).filter(([key]) => !key.includes("_") && !key.endsWith("Url"));
    entries.set(name, {
      cacheDuration: 600,
      ...withoutNullFields(Object.fromEntries(settings)),
      ...mapStrings({ url, headers }, literal),
    });
  }
  return parseServers(Object.fromEntries(entries), true);
}

/** An AIVAX gateway payload in our own keys. Its settings for the model are passed over. */
export function fromAivax(payload: JsonObject, ourKeys: readonly string[]): JsonObject {
  const { parameters, ...outer } = payload;
  const { tools, ...inner } = fieldsOf(parameters);
  const all = withoutNullFields({ ...inner, ...outer });
  const config = pickOurKeys(all, ourKeys, ["mcpSources", "enableBash"]);
  const bashOptions = isObject(config.bashOptions) ? withoutNullFields(config.bashOptions) : config.bashOptions;
  const noCommands = { ...(bashOptions as JsonObject), toolList: [], toolExclusionMode: "WhiteList" };
  const skills = listOf(config.skills);
  return {
    ...config,
    mcpServers: { ...(config.mcpServers as JsonObject), ...serversOf(all.mcpSources ?? []) },
    bashOptions: all.enableBash === false ? noCommands : bashOptions,
    // A string in a payload is the id of a skill that only AIVAX has.
    ...(inner.skills === skills && { skills: skills.filter(isObject) }),
  };
}

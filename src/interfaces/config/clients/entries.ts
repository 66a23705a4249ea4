import { fieldsOf, isObject, type JsonObject, listOf, valueAt } from "../../../bash/text/json.js";
import { literal, mapStrings } from "../../../tools/sources/variables.js";
import type { ClientRule, Launch, Layer, Permissions } from "./client.js";

export function namesAt(value: unknown, ...key: string[]): string[] {
  return listOf(valueAt(value, key)).map(String);
}

export function hasAny(fields: unknown, keys: string[]): boolean {
  return keys.some((key) => key in fieldsOf(fields));
}

/** Later values win, key by key at every depth. A key keeps the place where it first stood. */
export function merged(objects: JsonObject[]): JsonObject {
  const fields = new Map<string, unknown>();
  for (const [key, value] of objects.flatMap(Object.entries)) {
    const old = fields.get(key);
    fields.set(key, isObject(old) && isObject(value) ? merged([old, value]) : value);
  }
  return Object.fromEntries(fields);
}

export function settingsOf(layers: Layer[]): JsonObject {
  return merged(layers.map(({ document }) => document));
}

/** Whether the entry says where its server is. If not, it only changes the entry of an earlier file. */
export function isWhole(entry: unknown): boolean {
  return hasAny(entry, ["command", "url", "httpUrl", "serverUrl"]);
}

/** Many `.mcp.json` files, those of plugins above all, have their servers at the top. */
export function isBare(document: JsonObject): boolean {
  return !("mcpServers" in document) && Object.values(document).some(isWhole);
}

export function serversKey(document: JsonObject): string[] {
  if (isBare(document)) return [];
  return "servers" in document && !("mcpServers" in document) ? ["servers"] : ["mcpServers"];
}

/** Whether the entry is absent, or only enables the entry of an earlier file. */
export function changesNothing(entry: unknown): boolean {
  return Object.entries(fieldsOf(entry)).every(([key, value]) => key === "enabled" && value === true);
}

export function turnsOff({ disabled, enabled }: JsonObject): boolean {
  return disabled === true || enabled === false;
}

/** The `env` of our entry, for a client that withholds variables unless they are named there. */
export function passingOn({ env, variables }: Launch): JsonObject {
  return { ...Object.fromEntries(variables.map((name) => [name, `\${${name}:-}`])), ...env };
}

/** For a client that also reads `$NAME`. */
export function withBareVariables(entry: JsonObject): JsonObject {
  return mapStrings(entry, (text) => text.replace(/\$([A-Za-z_]\w*)/g, "$${$1}"));
}

export function withoutVariables(entry: JsonObject): JsonObject {
  return mapStrings(entry, literal);
}

export function rulesFor(decision: ClientRule["decision"], tools: string[]): ClientRule[] {
  return tools.map((pattern) => ({ tools: pattern, decision }));
}

/** For a client that asks before any tool which the server's entry does not list as approved. */
export function approvedInEntries(): Permissions {
  return {
    rules: (_, entry) => rulesFor("allow", [...namesAt(entry, "autoApprove"), ...namesAt(entry, "alwaysAllow")]),
  };
}

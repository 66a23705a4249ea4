import { isObject, type JsonObject } from "../../bash/text/json.js";
import { nearestKey } from "../../bash/text/suggest.js";
import { isConnectedClient, type ServerConfig } from "../../tools/sources/server-config.js";
import { ConfigError } from "./errors.js";
import { checkServer, oauthKeys, serverKeys } from "./server-schema.js";

type KeyTranslation = (value: unknown, entry: JsonObject) => JsonObject;

const ignored: KeyTranslation = () => ({});

function mapValues(value: unknown, convert: (item: unknown) => unknown): unknown {
  if (!isObject(value)) return value;
  const given = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  return Object.fromEntries(given.map(([key, item]) => [key, convert(item)]));
}

/** People write `"PORT": 8080`, and their clients take it. */
function asText(value: unknown): unknown {
  return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
}

function asList(value: unknown): unknown {
  return typeof value === "string" ? value.split(/\s+/).filter(Boolean) : value;
}

function inSeconds(value: unknown): unknown {
  return typeof value === "number" ? value * 1000 : value;
}

/** Gemini CLI allows a signature after the name. */
function toolNames(value: unknown): unknown {
  return Array.isArray(value)
    ? value.map((name) => (typeof name === "string" ? name.replace(/\(.*/s, "") : name))
    : value;
}

function transportType(type: unknown): JsonObject {
  if (type === "ws" || type === "websocket")
    return { unusable: "mcpsh has no WebSocket transport. Use its HTTP address" };
  return /^(stdio|local|remote|url|(streamable.?)?http)$/i.test(String(type)) ? {} : { type };
}

/** Cursor's, Codex's and OpenCode's names for our keys under `oauth`. */
const oauthNames = new Map(
  Object.entries({
    CLIENT_ID: "clientId",
    CLIENT_SECRET: "clientSecret",
    client_id: "clientId",
    client_secret: "clientSecret",
    callback_port: "callbackPort",
    callback_url: "redirectUri",
    redirect_uri: "redirectUri",
    authorization_server_issuer: "issuer",
    scope: "scopes",
  }),
);

function oauthSettings(value: unknown): JsonObject {
  if (!isObject(value)) return value === true || value === "oauth" ? {} : { oauth: value };
  // The server itself announces its metadata, and takes the token in a header.
  const { enabled, authServerMetadataUrl, tokenParamName, ...rest } = value;
  const oauth = Object.fromEntries(Object.entries(rest).map(([key, item]) => [oauthNames.get(key) ?? key, item]));
  return { oauth: enabled === false ? false : mapValues({ ...oauth, scopes: asList(oauth.scopes) }, (item) => item) };
}

/** How the keys of other clients are said in ours. */
const translations = new Map<string, KeyTranslation>(
  Object.entries<KeyTranslation>({
    command: (command) => (Array.isArray(command) ? { command: command[0], args: command.slice(1) } : { command }),
    args: (args) => ({ args: Array.isArray(args) ? args.map(asText) : args }),
    env: (env) => ({ env: mapValues(env, asText) }),
    environment: (env) => ({ env: mapValues(env, asText) }),
    env_vars: (names) => ({ inheritEnv: Array.isArray(names) ? names.map((name) => name?.name ?? name) : names }),
    url: (url, { httpUrl }) => (httpUrl ? {} : { url }),
    httpUrl: (url) => ({ url }),
    serverUrl: (url) => ({ url }),
    type: transportType,
    transportType,
    transport: (transport) => (typeof transport === "string" ? transportType(transport) : { transport }),
    headers: (headers) => ({ headers: mapValues(headers, asText) }),
    http_headers: (headers) => ({ headers }),
    env_http_headers: (headers) => ({ headers: mapValues(headers, (name) => `\${${name}}`) }),
    bearer_token_env_var: (name) => ({ headers: { Authorization: `Bearer \${${name}}` } }),
    oauth: oauthSettings,
    auth: oauthSettings,
    scopes: (scopes) => oauthSettings({ scopes }),
    oauth_resource: (resource) => oauthSettings({ resource }),
    oauthClientId: (clientId) => oauthSettings({ clientId }),
    oauthScopes: (scopes) => oauthSettings({ scopes }),
    oauthGrantType: (grant) => oauthSettings({ grant }),
    enabled: (enabled) => (enabled === true ? {} : { disabled: enabled === false || enabled }),
    includeTools: (names) => ({ includeTools: toolNames(names) }),
    enabled_tools: (includeTools) => ({ includeTools }),
    allowedTools: (includeTools) => ({ includeTools }),
    tools: (includeTools) => ({ includeTools }),
    excludeTools: (names) => ({ excludeTools: toolNames(names) }),
    disabled_tools: (excludeTools) => ({ excludeTools }),
    disabledTools: (excludeTools) => ({ excludeTools }),
    // A value under 1,000 must be in seconds. Cline and its forks, which have these keys, use seconds up to an hour.
    timeout: (time, { autoApprove, alwaysAllow }) => ({
      timeoutMs: Number(time) < 1000 || (Number(time) <= 3600 && (autoApprove || alwaysAllow)) ? inSeconds(time) : time,
    }),
    tool_timeout_sec: (time) => ({ timeoutMs: inSeconds(time) }),
    startup_timeout_sec: (time) => ({ startupTimeoutMs: inSeconds(time) }),
    startup_timeout_ms: (startupTimeoutMs) => ({ startupTimeoutMs }),
    sandboxEnabled: (on) => (on ? { unusable: "it is meant to run in VS Code's sandbox, which mcpsh lacks" } : {}),
    ...Object.fromEntries(
      ["alwaysAllow", "autoApprove", "trust", "required", "dev", "gallery", "version", "name"].map((key) => [
        key,
        ignored,
      ]),
    ),
  }),
);

/** Two keys that say the same thing add up, so that neither can undo a restriction of the other. */
function merge(key: string, old: unknown, added: unknown): unknown {
  if (key === "disabled") return old || added;
  if (isObject(old) && isObject(added)) return { ...old, ...added };
  if (!Array.isArray(old) || !Array.isArray(added)) return added;
  return key === "includeTools" ? old.filter((name) => added.includes(name)) : [...old, ...added];
}

/** Whether a key is ours or a misspelling of one. A misspelt `excludeTools` must fail, not be ignored as foreign. */
function isOurs(key: string): boolean {
  const checked = ["command", "cwd", "args", "env", "url", "headers", "disabled", "includeTools", "excludeTools"];
  return key === "unusable" || serverKeys.includes(key) || nearestKey(key, checked) !== undefined;
}

function translate(entry: JsonObject, foreign: boolean): JsonObject {
  const ours = new Map<string, unknown>();
  for (const [key, value] of Object.entries(entry)) {
    if (value === null || value === undefined) continue;
    const translation = translations.get(key);
    if (foreign && !translation && !isOurs(key)) continue;
    for (const [name, part] of Object.entries(translation?.(value, entry) ?? { [key]: value })) {
      ours.set(name, merge(name, ours.get(name), part));
    }
  }
  const oauth = ours.get("oauth");
  if (foreign && isObject(oauth)) {
    ours.set("oauth", Object.fromEntries(Object.entries(oauth).filter(([key]) => oauthKeys.includes(key))));
  }
  // Clients write these for every server, whatever its kind.
  for (const key of ours.has("url") ? ["args", "env", "envFile", "cwd"] : []) ours.delete(key);
  return Object.fromEntries(ours);
}

function parseServer(name: string, entry: unknown, foreign: boolean): ServerConfig | undefined {
  if (isConnectedClient(entry)) return { client: entry };
  if (!isObject(entry)) throw new ConfigError(`mcpServers.${name}: must be an object with "command" or "url".`);
  const { disabled, unusable, ...rest } = translate(entry, foreign);
  if (disabled === true) return undefined;
  return checkServer(name, unusable ? { unusable } : { ...rest, ...(disabled !== undefined && { disabled }) });
}

/**
 * Reads server entries in the spelling of any client, and leaves out the disabled ones.
 * In another program's file, its own keys are passed over and a bad entry fails that source alone.
 */
export function parseServers(entries: JsonObject, foreign = false): Record<string, ServerConfig> {
  const servers = Object.entries(entries).map(([name, entry]) => {
    try {
      return [name, parseServer(name, entry, foreign)];
    } catch (error) {
      if (!foreign || !(error instanceof ConfigError)) throw error;
      return [name, { unusable: error.message.replaceAll(`mcpServers.${name}`, "config") }];
    }
  });
  return Object.fromEntries(servers.filter(([, server]) => server));
}

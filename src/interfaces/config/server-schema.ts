import * as z from "zod/mini";
import {
  type ConnectedClient,
  isConnectedClient,
  protocolVersions,
  type ServerConfig,
} from "../../tools/sources/server-config.js";
import { ConfigError } from "./errors.js";
import { callback, flag, milliseconds, strings, text, word, words } from "./schema-parts.js";
import { showPath, validate } from "./validate.js";

// Brackets, braces and `|` would be taken literally, and the pattern would then exclude nothing.
const toolPatterns = z.optional(
  z.array(word.check(z.regex(/^[^[\]{}|]*$/, "only * and ? are special. Write a pattern for each alternative"))),
);

const commonShape = {
  description: text,
  disabled: flag,
  prefixTools: flag,
  includeTools: toolPatterns,
  excludeTools: toolPatterns,
  cacheDuration: z.optional(z.number().check(z.minimum(0))),
  startupTimeoutMs: z.optional(milliseconds),
  timeoutMs: z.optional(milliseconds),
  idleTimeoutMs: z.optional(milliseconds),
  protocol: z.optional(z.enum(protocolVersions)),
  allowClientInstructions: flag,
  allowRemoteSkills: flag,
  roots: z.optional(z.union([z.array(word), z.literal(false)])),
  shared: flag,
};

const oauthSchema = z
  .strictObject({
    grant: z.optional(z.enum(["authorization_code", "client_credentials"])),
    clientId: text,
    clientSecret: text,
    privateKey: text,
    algorithm: text,
    issuer: text,
    skipIssuerCheck: flag,
    clientMetadataUrl: text,
    scopes: words,
    redirectUri: text,
    authorizationUrl: text,
    tokenUrl: text,
    registrationUrl: text,
    resource: text,
    audiences: words,
    callbackPort: z.optional(z.int().check(z.minimum(1), z.maximum(65535))),
  })
  .check(
    z.refine(
      (oauth) => oauth.grant !== "client_credentials" || (oauth.clientId && (oauth.clientSecret || oauth.privateKey)),
      'this grant needs "clientId", and "clientSecret" or "privateKey"',
    ),
  );

export const oauthKeys = Object.keys(oauthSchema.shape);

export const stdioSchema = z.strictObject({
  command: word,
  type: z.optional(z.literal("stdio")),
  args: z.optional(z.array(z.string())),
  env: strings,
  envFile: text,
  inheritEnv: words,
  cwd: text,
  ...commonShape,
});

export const httpSchema = z.strictObject({
  url: word,
  type: z.optional(z.enum(["http", "sse"])),
  headers: strings,
  headersHelper: text,
  oauth: z.optional(z.union([oauthSchema, z.literal(false)])),
  ...commonShape,
});

/** Each kind of server, by the key that marks it. */
const kinds = {
  command: stdioSchema,
  url: httpSchema,
  client: z.strictObject({
    client: z.custom<ConnectedClient>(isConnectedClient, "must be a connected MCP client"),
    ...commonShape,
  }),
  transport: z.strictObject({ transport: callback<() => object>(), ...commonShape }),
  unusable: z.strictObject({ unusable: word, ...commonShape }),
};

export const serverKeys = [...new Set([stdioSchema, httpSchema].flatMap(({ shape }) => Object.keys(shape)))];

/** Checks an entry that is already in our own spelling. */
export function checkServer(name: string, entry: Record<string, unknown>): ServerConfig {
  const path = ["mcpServers", name];
  const [kind, other] = Object.entries(kinds).filter(([key]) => entry[key] !== undefined);
  if (kind && !other) return validate(kind[1], entry, path);
  if (kind && other) throw new ConfigError(`${showPath(path)}: has both "${kind[0]}" and "${other[0]}". Keep one.`);
  // A misspelt key is the likelier cause, and has the better message.
  validate(z.strictObject(Object.fromEntries(serverKeys.map((key) => [key, z.optional(z.unknown())]))), entry, path);
  throw new ConfigError(`${showPath(path)}: needs "command" (a program to start) or "url".`);
}

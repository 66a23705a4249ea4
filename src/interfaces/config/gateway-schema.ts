import * as z from "zod/mini";
import { count, milliseconds, webUrl, word, words } from "./schema-parts.js";

const tokenSchema = z.strictObject({ token: word, subject: word, scopes: words });

const jwtSchema = z.strictObject({ issuer: webUrl, audience: word, jwksUrl: z.optional(webUrl) });

const authSchema = z.strictObject({ tokens: z.optional(z.array(tokenSchema)), jwt: z.optional(jwtSchema) }).check(
  z.refine(({ tokens = [], jwt }) => tokens.length > 0 || jwt !== undefined, "it needs tokens or jwt"),
  z.refine(
    ({ tokens = [] }) => new Set(tokens.map(({ token }) => token)).size === tokens.length,
    "two entries have the same token",
  ),
);

export const gatewaySchema = z.strictObject({
  host: z._default(word, "127.0.0.1"),
  publicUrl: z.optional(webUrl),
  allowedHosts: z._default(z.array(word), []),
  allowedOrigins: z._default(z.array(webUrl), []),
  sessionIdleMs: z._default(milliseconds, 30 * 60_000),
  connectionIdleMs: z._default(milliseconds, 10 * 60_000),
  maxSessions: z._default(count, 10_000),
  maxSessionsPerCaller: z._default(count, 2000),
  maxConnections: z._default(count, 200),
  maxCallsPerCaller: z._default(count, 1000),
  maxRequestsPerMinute: z._default(count, 60_000),
  maxMemoryMb: z._default(count, 2048),
});

export type GatewaySettings = z.output<typeof gatewaySchema>;
export type AuthSettings = z.output<typeof authSchema>;

const storeSchema = word.check(
  z.refine(
    (store) => !store.includes("://") || /^postgres(ql)?:\/\//.test(store),
    "it is a folder or a postgres:// URL",
  ),
);

/** The config keys of `mcpsh serve --http`. `store` holds for every way in. */
export const gatewayShape = {
  auth: z.optional(authSchema),
  gateway: z.optional(gatewaySchema),
  store: z.optional(storeSchema),
};

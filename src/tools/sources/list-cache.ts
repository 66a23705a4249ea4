import { promises, statSync } from "node:fs";
import { resolve } from "node:path";
import type { JsonObject } from "../../bash/text/json.js";
import type { ToolDefinition } from "../protocol/source.js";
import { readGrant } from "./grants.js";
import type { KnownLists } from "./other-lists.js";
import { userPaths } from "./paths.js";
import { fileFor, readStored, writeStored } from "./private-files.js";
import type { Root } from "./roots.js";
import type { ServerConfig, StdioServer } from "./server-config.js";

/** What a server says of itself in its handshake. */
export interface About {
  title?: string;
  instructions?: string;
  capabilities: JsonObject;
  /** Whether the server spoke the older protocol, so that its next start can skip the probe. */
  legacy: boolean;
}

export interface CachedList extends About {
  tools: ToolDefinition[];
  others: KnownLists;
  /** The roots that the server had been given, since its lists may depend on them. */
  roots?: Root[];
  expiresAt: number;
}

const dayMs = 24 * 60 * 60 * 1000;
export const remoteLifetimeMs = 10 * 60 * 1000;

/** When the server's script files last changed. It is part of the cache key, so that an edit renews the list. */
export function scriptTimes({ command, args = [], cwd = "" }: StdioServer): unknown[] {
  const scripts = [command, ...args].filter((word) => /^[^\0\n]{1,250}\.([cm]?[jt]s|py|rb|sh|jar|exe)$/.test(word));
  return scripts.map((script) => {
    try {
      return statSync(resolve(cwd, script)).mtimeMs;
    } catch {
      return undefined;
    }
  });
}

/** The cache file for this entry and these credentials. There is none if the credentials cannot be known beforehand. */
export function cacheFileFor(server: ServerConfig, hasRoots: boolean): string | undefined {
  if (server.cacheDuration === 0) return undefined;
  const { cache } = userPaths();
  if ("command" in server) return fileFor(cache, [server, hasRoots, resolve(server.cwd ?? ""), scriptTimes(server)]);
  if ("url" in server && !server.headersHelper) return fileFor(cache, [server, hasRoots, readGrant(server).loginId]);
  return undefined;
}

export function lifetimeMs(server: ServerConfig, ttlMs: number | undefined): number {
  const configured = server.cacheDuration === undefined ? undefined : server.cacheDuration * 1000;
  if (ttlMs) return Math.min(ttlMs, configured ?? dayMs);
  // SDKs send 0 unless the author chose a time. Obeying that would start a local server for every `help`.
  return configured ?? ("command" in server ? dayMs : (ttlMs ?? remoteLifetimeMs));
}

export function readCachedList(file: string): CachedList | undefined {
  const list = readStored<CachedList>(file);
  return list && Array.isArray(list.tools) && list.expiresAt > Date.now() ? list : undefined;
}

/** Without a list, it removes the old one. A cache that cannot be written only makes the next start slower. */
export async function writeCachedList(file: string, list: CachedList | undefined): Promise<void> {
  await (list ? writeStored(file, list) : promises.rm(file, { force: true })).catch(() => {});
}

import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/schema.js";

/** What sessions, stores and sockets were built from. */
const fixedKeys = ["store", "gateway", "limits", "maxMemoryMb", "mounts", "env"] as const;

/** The new config with the old values of what cannot change in a running process, and the keys of those that did. */
export function withFixedKeys(old: Config, next: Config): { config: Config; ignored: string[] } {
  const ignored: string[] = fixedKeys.filter((key) => !isDeepStrictEqual(old[key], next[key]));
  const { allowDataPersistence } = old.bashOptions;
  if (allowDataPersistence !== next.bashOptions.allowDataPersistence) ignored.push("bashOptions.allowDataPersistence");
  // With `auth`, each caller has connections of their own.
  const keepsAuth = !old.auth !== !next.auth;
  if (keepsAuth) ignored.push("auth");
  const config = {
    ...next,
    ...Object.fromEntries(fixedKeys.map((key) => [key, old[key]])),
    ...(keepsAuth && { auth: old.auth }),
    bashOptions: { ...next.bashOptions, allowDataPersistence },
  };
  return { config, ignored };
}

import { parseEnv } from "node:util";
import type { Secrets } from "./secrets.js";
import type { ServerConfig } from "./server-config.js";
import { expand, readNamedFile } from "./variables.js";

/** The server's config with its variables and its whole environment filled in. Their values join `secrets`. */
export function resolveServer(server: ServerConfig, secrets: Secrets): ServerConfig {
  if (!("command" in server || "url" in server)) return server;
  const resolved = expand({ ...server, description: undefined }, (name, value) => secrets.add(name, value));
  if ("command" in resolved) {
    const { env, envFile, inheritEnv = [] } = resolved;
    const inherited = Object.entries(process.env).filter(([name]) => inheritEnv.includes(name));
    const fromFile = envFile ? parseEnv(readNamedFile(envFile)) : {};
    resolved.env = { ...Object.fromEntries(inherited), ...fromFile, ...env } as Record<string, string>;
  }
  secrets.addServer(resolved);
  return resolved;
}

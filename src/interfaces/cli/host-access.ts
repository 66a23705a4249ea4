import { resolve, sep } from "node:path";
import { shellPath } from "../../bash/fs/paths.js";
import type { Config } from "../config/schema.js";

import { readEnvFlag } from "./flags.js";

export interface HostAccess {
  mount?: string[];
  env?: string[];
}

/** The config with what `--mount` and `--env` add. A flag wins over the config's entry for the same path or name. */
export function withHostAccess(config: Config, { mount = [], env = [] }: HostAccess): Config {
  const added = mount.map(mountOf);
  const kept = config.mounts.filter(({ path, at = path }) => !added.some((other) => other.path === resolve(at)));
  const here = added.length > 0 ? process.cwd() : "";
  const isHere = added.some(({ path }) => here === path || here.startsWith(path + sep));
  return {
    ...config,
    mounts: [...kept, ...added],
    env: { ...config.env, ...Object.fromEntries(env.map(variableOf)) },
    // Relative paths then mean the same to the user, to scripts and to the servers.
    ...(isHere && { startIn: shellPath(here) }),
  };
}

function mountOf(flag: string): Config["mounts"][number] {
  const path = flag.replace(/:r[ow]$/, "");
  if (path === "") throw new Error("--mount takes a folder, as in --mount . or --mount out:rw.");
  return { path: resolve(path), writable: flag.endsWith(":rw") };
}

function variableOf(flag: string): [string, string] {
  const [name, given] = readEnvFlag(flag);
  const value = given ?? process.env[name];
  if (value === undefined) throw new Error(`--env ${name}: it is not set. Export it, or give --env ${name}=VALUE.`);
  return [name, value];
}

import { join } from "node:path";
import envPaths from "env-paths";

export interface UserPaths {
  config: string;
  cache: string;
  tokens: string;
  history: string;
  /** The folder for anything else that must last. */
  data: string;
}

/** Where mcpsh keeps a user's files: under `MCPSH_HOME` if that is set, else in the platform's folders. */
export function userPaths(): UserPaths {
  const home = process.env.MCPSH_HOME;
  const { config, cache, data } = home
    ? { config: home, cache: join(home, "cache"), data: home }
    : envPaths("mcpsh", { suffix: "" });
  return {
    config: join(config, "config.json"),
    cache,
    tokens: join(data, "tokens"),
    history: join(data, "history"),
    data,
  };
}

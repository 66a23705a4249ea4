import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { messageOf } from "../../../bash/runtime/errors.js";
import { hostVariables } from "../../../tools/sources/environment.js";
import { readGrant } from "../../../tools/sources/grants.js";
import { scriptTimes } from "../../../tools/sources/list-cache.js";
import { resolveServer } from "../../../tools/sources/resolve-server.js";
import { Secrets } from "../../../tools/sources/secrets.js";
import type { ServerConfig } from "../../../tools/sources/server-config.js";
import type { Config } from "../../config/schema.js";

/**
 * The key under which an entry holds `identityOf`. The pool compares symbols, but the list cache's key ignores them.
 */
const identity = Symbol("identity");

/** Of the variables that every server gets, those that can send its calls elsewhere. */
const routingVariables = /^(HOME|USERPROFILE|DOCKER_\w+|\w+_PROXY)$/i;
/** For a server that inherits every variable: those that differ between terminals, and should not restart it. */
const terminalVariables =
  /^(_|SHLVL|(OLD)?PWD|PATH|SHELL|(COLOR)?TERM\w*|COLUMNS|LINES|LANG\w*|LC_\w+|TMUX\w*|WINDOWID|SSH_(TTY|CLIENT|CONNECTION)|XDG_(SESSION|SEAT|VTNR)\w*)$/i;

/** What the server would be if it were started now: its secrets, login, folder, program and environment. */
function identityOf(entry: ServerConfig): unknown {
  try {
    const server = resolveServer(entry, new Secrets());
    if ("url" in server) return [server, readGrant(server).loginId];
    if (!("command" in server)) return undefined;
    const matters = ([name]: [string, unknown]): boolean =>
      server.inheritEnv?.includes("*") ? !terminalVariables.test(name) : routingVariables.test(name);
    const variables = Object.entries(hostVariables(server.inheritEnv)).filter(matters);
    const folders = (server.env?.PATH ?? process.env.PATH ?? "").split(delimiter);
    const program = folders.map((folder) => join(folder, server.command)).find(existsSync);
    return [server, resolve(server.cwd ?? ""), program, Object.fromEntries(variables), scriptTimes(server)];
  } catch (error) {
    return messageOf(error);
  }
}

/**
 * Adds each server's identity to its entry, so that the pool restarts it when its secrets, folder or program change.
 */
export function withIdentities(
  servers: Config["mcpServers"],
  earlier: Config["mcpServers"] = {},
): Config["mcpServers"] {
  const entries = Object.entries(servers).map(([name, entry]) => {
    const old = earlier[name];
    // The demo's entry is made anew each time, and holds its records.
    return [
      name,
      "transport" in entry && old && "transport" in old ? old : { ...entry, [identity]: identityOf(entry) },
    ];
  });
  return Object.fromEntries(entries);
}

import { parse } from "dotenv";
import { hostSecrets } from "./environment.js";
import type { Secrets } from "./secrets.js";
import type { ServerConfig, StdioServer } from "./server-config.js";
import { expand, mapStrings, type OnValue, readNamedFile, withHome } from "./variables.js";

/** An entry whose whole value is quoted, perhaps over several lines, or else a `#` that follows no space. */
const quotedEntryOrInnerHash = /^[^\r\n#=:]*[=:][ \t]*(["'`])(?:\\\1|(?!\1).)*\1[ \t]*(?:#|$)|(?<=\S)#/gms;

/** As in a shell, `#` starts a comment only after a space or a quoted value. dotenv alone would read `p#q` as `p`. */
function parseEnvFile(text: string): Record<string, string> {
  const masked = text.replace(quotedEntryOrInnerHash, (match) => (match === "#" ? "\0" : match));
  return mapStrings(parse(masked), (value) => value.replaceAll("\0", "#"));
}

function resolveProgram({ env, envFile, ...server }: StdioServer, onValue: OnValue): StdioServer {
  const own = { ...(envFile && parseEnvFile(readNamedFile(expand(envFile, onValue)))), ...expand(env, onValue) };
  const { command, args, cwd, ...rest } = expand(server, onValue, own);
  for (const [name, value = ""] of hostSecrets(rest.inheritEnv)) onValue(name, value);
  const inherited = rest.inheritEnv?.length
    ? Object.entries(process.env).filter(([name]) => rest.inheritEnv?.includes(name))
    : [];
  return {
    ...rest,
    command: withHome(command),
    args: args?.map(withHome),
    cwd: cwd && withHome(cwd),
    env: { ...(Object.fromEntries(inherited) as Record<string, string>), ...own },
  };
}

/** The server's config with its variables and its whole environment filled in. Their values join `secrets`. */
export function resolveServer(server: ServerConfig, secrets: Secrets): ServerConfig {
  if (!("command" in server || "url" in server)) return server;
  const onValue: OnValue = (name, value) => secrets.add(name, value);
  const settings = { ...server, description: undefined };
  const resolved = "command" in settings ? resolveProgram(settings, onValue) : expand(settings, onValue);
  secrets.addServer(resolved);
  return resolved;
}

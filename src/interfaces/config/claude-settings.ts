import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { readDocument } from "./document.js";

/** What `~/.claude.json` says about one folder. */
export function claudeProject({ projects }: JsonObject, folder: string): JsonObject {
  const [, project] =
    Object.entries(isObject(projects) ? projects : {}).find(([path]) => resolve(path) === folder) ?? [];
  return isObject(project) ? project : {};
}

/** The servers turned off and the tools denied, which Claude Code records in other files than the servers' own. */
export async function claudeRestrictions(
  document: JsonObject,
  path: string,
): Promise<{ disabled: unknown[]; deniedTools(server: string): string[] }> {
  const isProjectFile = basename(path) === ".mcp.json";
  const folder = isProjectFile ? dirname(path) : process.cwd();
  const read = (...parts: string[]): Promise<JsonObject> => readDocument(join(...parts)).catch(() => ({}));
  const records = [
    claudeProject(isProjectFile ? await read(homedir(), ".claude.json") : document, folder),
    await read(homedir(), ".claude/settings.json"),
    await read(folder, ".claude/settings.json"),
    await read(folder, ".claude/settings.local.json"),
  ];
  const lists = ["disabledMcpServers", ...(isProjectFile ? ["disabledMcpjsonServers"] : [])];
  const denials = records
    .flatMap(({ permissions }) => listOf((permissions as JsonObject | undefined)?.deny))
    .map(String);
  return {
    disabled: [document, ...records].flatMap((record) => lists.flatMap((key) => listOf(record[key]))),
    deniedTools(server) {
      const whole = `mcp__${server.replace(/[^\w-]/g, "_")}`;
      const own = denials.filter((rule) => `${rule}__`.startsWith(`${whole}__`));
      return own.map((rule) => rule.slice(`${whole}__`.length) || "*");
    },
  };
}

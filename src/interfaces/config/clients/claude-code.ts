import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fieldsOf, type JsonObject, listOf, valueAt } from "../../../bash/text/json.js";
import { clientSpelling } from "../../../tools/catalog/globs.js";
import { mapStrings } from "../../../tools/sources/variables.js";
import { readText } from "../document.js";
import { type Client, type ClientRule, type Layer, ownName, type Permissions } from "./client.js";
import { hasAny, namesAt, rulesFor, serversKey } from "./entries.js";
import {
  agentRules,
  byPlatform,
  filesIn,
  foldersDownTo,
  inHome,
  inProject,
  readSettings,
  repositoryOf,
} from "./files.js";
import { hookRules } from "./hooks.js";
import { covers, remainders } from "./wildcards.js";

const userFolder = (): string => process.env.CLAUDE_CONFIG_DIR || inHome(".claude");
const stateFile = (): string => join(process.env.CLAUDE_CONFIG_DIR || inHome(), ".claude.json");
const localSettings = (folder: string): string => join(folder, ".claude/settings.local.json");
const managedFolder = byPlatform({
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
  linux: "/etc/claude-code",
});

/** A folder's key under `projects`: its repository's root if it is in one, and for a worktree the main checkout. */
function projectKey(state: JsonObject, folder: string): string {
  const root = repositoryOf(folder) ?? folder;
  const link = join(root, ".git");
  const isLinked = statSync(link, { throwIfNoEntry: false })?.isFile();
  const main = isLinked ? /^gitdir: (.*)[/\\]\.git[/\\]worktrees[/\\]/.exec(readText(link))?.[1] : undefined;
  const keys = Object.keys(fieldsOf(state.projects));
  const known = [resolve(root, main ?? ""), root, folder].flatMap((wanted) =>
    keys.filter((key) => resolve(key) === wanted),
  );
  return known[0] ?? root;
}

/** Whether these are the servers that the user keeps for a project in their own file. */
function isLocal({ key }: Layer): boolean {
  return key[0] === "projects";
}

/** A rule is `mcp__SERVER`, or a pattern over `mcp__SERVER__TOOL` in which only `*` is special. */
function rulesOf(text: string, decision: ClientRule["decision"], server: string): ClientRule[] {
  const whole = `mcp__${clientSpelling(server)}`;
  const [pattern = "", condition] = text.split("(");
  const isValidAllow = `${pattern}__`.startsWith(`${whole}__`) && /^[\w*-]+$/.test(text);
  if (decision === "allow" && !isValidAllow) return [];
  const rules = rulesFor(decision, pattern === whole ? ["*"] : remainders(pattern, `${whole}__`));
  return condition === undefined ? rules : rules.map((rule) => ({ ...rule, inexact: `${decision} ${text}` }));
}

/** Whether an item of `allowedMcpServers` or `deniedMcpServers` stands for the server. */
function isListed(item: unknown, server: string, { command, args, url }: JsonObject): boolean {
  const { serverName, serverCommand, serverUrl } = fieldsOf(item);
  if (serverCommand) return JSON.stringify(serverCommand) === JSON.stringify([command, ...listOf(args)]);
  return serverUrl ? typeof url === "string" && covers(String(serverUrl), url) : serverName === server;
}

async function permissions(layers: Layer[], folder: string | undefined): Promise<Permissions> {
  const read = (paths: string[]): Promise<JsonObject[]> => Promise.all(paths.map(readSettings));
  const state = layers.find((layer) => !layer.folder)?.document ?? {};
  const project = fieldsOf(folder && valueAt(state, ["projects", projectKey(state, folder)]));
  const user = await read([join(userFolder(), "settings.json")]);
  const shared = await read(inProject(folder, ".claude/settings.json").map(({ path }) => path));
  const local = await read(folder ? [repositoryOf(folder) ?? folder, folder].map(localSettings) : []);
  const managed = await read([
    join(managedFolder, "managed-settings.json"),
    ...filesIn(join(managedFolder, "managed-settings.d"), ".json"),
  ]);
  const all = [...user, ...shared, ...local, ...managed];
  // A project's shared settings grant nothing until the user trusts the project.
  const trusted = [...user, ...(project.hasTrustDialogAccepted ? shared : []), ...local, ...managed];
  const granting = managed.some((settings) => settings.allowManagedPermissionRulesOnly) ? managed : trusted;
  const modeIn = (files: JsonObject[]): unknown =>
    files.map((settings) => valueAt(settings, ["permissions", "defaultMode"])).findLast(Boolean);
  const mode = modeIn(all);
  const bypasses =
    mode === "bypassPermissions" &&
    modeIn([...user, ...managed]) === mode &&
    !all.some((settings) => valueAt(settings, ["permissions", "disableBypassPermissionsMode"]));
  const named = (key: string): string[] => [state, project, ...all].flatMap((settings) => namesAt(settings, key));
  const listed = (key: string): unknown[] => all.flatMap((settings) => listOf(settings[key]));
  const hasAllowList = all.some((settings) => settings.allowedMcpServers);
  const isManaged = existsSync(join(managedFolder, "managed-mcp.json"));
  const agents = agentRules(
    [userFolder(), ...(folder ? [join(folder, ".claude")] : [])].map((at) => join(at, "agents")),
  );

  return {
    asks: bypasses ? [] : ["@destructive"],
    rules(server) {
      const written = (decision: "deny" | "ask" | "allow", files: JsonObject[]): ClientRule[] =>
        files
          .flatMap((settings) => namesAt(settings, "permissions", decision))
          .flatMap((text) => rulesOf(text, decision, server));
      return [
        ...written("deny", all),
        ...hookRules(
          all.map(({ hooks }) => hooks),
          `mcp__${clientSpelling(server)}`,
        ),
        ...written("ask", all),
        ...written("allow", granting),
        ...rulesFor("deny", mode === "dontAsk" ? ["*"] : []),
        ...agents(`mcp__${clientSpelling(server)}`),
      ];
    },
    isOff: (server, entry) =>
      named("disabledMcpServers").includes(server) ||
      listed("deniedMcpServers").some((item) => isListed(item, server, entry)) ||
      (hasAllowList && !listed("allowedMcpServers").some((item) => isListed(item, server, entry))),
    standing(server, layer) {
      if (isLocal(layer)) return "approved";
      if (named("disabledMcpjsonServers").includes(server)) return "ignored";
      const approves = (settings: JsonObject): boolean =>
        settings.enableAllProjectMcpServers === true || namesAt(settings, "enabledMcpjsonServers").includes(server);
      return [project, ...trusted].some(approves) ? "approved" : "unapproved";
    },
    obstacle() {
      if (isManaged) return "an administrator sets the servers, in managed-mcp.json";
      const isAllowed = !hasAllowList || listed("allowedMcpServers").some((item) => isListed(item, ownName, {}));
      return isAllowed ? undefined : "allowedMcpServers does not name mcpsh";
    },
  };
}

export const claudeCode: Client = {
  id: "claude-code",
  name: "Claude Code",
  elicits: true,
  defersTools: true,
  passesEnvironment: true,
  recognises: (document, path) =>
    /^\.(mcp|claude)\.json$/.test(basename(path)) || hasAny(document, ["projects", "numStartups"]),
  async places(folder, named) {
    const path = named && basename(named) !== ".mcp.json" ? named : stateFile();
    if (folder === undefined) return [{ path }];
    const key = projectKey(await readSettings(path), folder);
    return [
      { path },
      ...foldersDownTo(folder).flatMap((outer) => inProject(outer, ".mcp.json")),
      { path, folder: resolve(key), key: ["projects", key, "mcpServers"] },
    ];
  },
  keyOf: serversKey,
  entry: (entry, { path, folder }) =>
    mapStrings(entry, (text) =>
      text
        .replaceAll("${CLAUDE_PLUGIN_ROOT}", () => `\${CLAUDE_PLUGIN_ROOT:-${dirname(path)}}`)
        .replaceAll("${CLAUDE_PROJECT_DIR}", (same) => (folder ? `\${CLAUDE_PROJECT_DIR:-${folder}}` : same)),
    ),
  permissions,
  swapNeeds({ layer, approved, allowsSome, asks }) {
    const path = layer.folder ? localSettings(layer.folder) : join(userFolder(), "settings.json");
    const allow = { path, key: ["permissions", "allow"], add: `mcp__${ownName}__shell` };
    const approve = { path, key: ["enabledMcpjsonServers"], add: ownName };
    return {
      edits: [...(allowsSome ? [allow] : []), ...(approved && !isLocal(layer) ? [approve] : [])],
      // Claude Code asks before any tool that is not allowed. Once `shell` is allowed, mcpsh must ask before every
      // write.
      asks: asks.length > 0 ? ["@write"] : [],
    };
  },
};

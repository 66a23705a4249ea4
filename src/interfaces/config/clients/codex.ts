import { dirname, join } from "node:path";
import { fieldsOf, type JsonObject, valueAt } from "../../../bash/text/json.js";
import { clientSpelling } from "../../../tools/catalog/globs.js";
import {
  type Client,
  type ClientRule,
  clientTimeoutMs,
  type Layer,
  ownName,
  type Permissions,
  type SettingsFile,
} from "./client.js";
import { isWhole, settingsOf, withoutVariables } from "./entries.js";
import { foldersDownTo, inHome, inProject, isInside, readSettings, repositoryOf } from "./files.js";
import { hookRules } from "./hooks.js";

/** An administrator's limits. */
const requirements = "/etc/codex/requirements.toml";

/** What mcpsh needs to find Codex's files and its own, and to reach remote servers as Codex does. */
const ownVariables = [
  ...["CODEX_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "NODE_EXTRA_CA_CERTS"],
  ...["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
];

function projectFiles(folder: string | undefined): SettingsFile[] {
  const root = repositoryOf(folder) ?? folder ?? "";
  const folders = foldersDownTo(folder).filter((outer) => isInside(outer, root));
  return folders.flatMap((outer) => inProject(outer, ".codex/config.toml"));
}

function rulesOf(entry: JsonObject, hasFullAccess: boolean): ClientRule[] {
  const fallback = entry.default_tools_approval_mode ?? "auto";
  const modes = Object.entries(fieldsOf(entry.tools)).map(([tool, table]) => [tool, fieldsOf(table).approval_mode]);
  const own = modes.filter(([, mode]) => mode !== undefined && mode !== fallback);
  return [...own, ["*", fallback]].flatMap(([name, mode]): ClientRule[] => {
    const tools = String(name);
    if (mode === "prompt") return [{ tools, decision: "ask" }];
    if (tools === "*" && mode !== "approve" && (mode === "auto" || hasFullAccess)) return [];
    if (mode === "approve" || hasFullAccess) return [{ tools, decision: "allow" }];
    // The other modes depend on a tool's annotations. Our classes, such as `@write`, cannot be limited to one server.
    return [{ tools, decision: "ask", inexact: `approval mode "${mode}" for ${tools === "*" ? "its tools" : tools}` }];
  });
}

async function permissions(layers: Layer[]): Promise<Permissions> {
  const user = settingsOf(layers.filter(({ folder }) => !folder));
  const projects = fieldsOf(user.projects);
  const trusted = Object.keys(projects).filter((path) => valueAt(projects, [path, "trust_level"]) === "trusted");
  const isTrusted = ({ folder }: Layer): boolean =>
    !folder || trusted.includes(folder) || trusted.includes(repositoryOf(folder) ?? folder);
  const { approval_policy, sandbox_mode, profile } = settingsOf(layers.filter(isTrusted));
  const hasFullAccess = !profile && approval_policy === "never" && sandbox_mode === "danger-full-access";
  const amending = trusted.flatMap(projectFiles).map(({ path }) => path);
  const documents = await Promise.all(amending.map((path) => readSettings(path).catch(() => ({}))));
  const hookFiles = await Promise.all(layers.map(({ path }) => readSettings(join(dirname(path), "hooks.json"))));
  const hooks = [...layers.map(({ document }) => document), ...hookFiles].map((settings) => settings.hooks);
  const { mcp_servers: permitted } = await readSettings(requirements);
  const isPermitted = (server: string): boolean => !permitted || valueAt(permitted, [server]) !== undefined;
  return {
    asks: hasFullAccess ? [] : ["@destructive", "@openWorld"],
    rules: (server, entry) => [...hookRules(hooks, `mcp__${clientSpelling(server)}`), ...rulesOf(entry, hasFullAccess)],
    isOff: (server) => !isPermitted(server),
    standing(server, layer, entry) {
      if (isTrusted(layer)) return "approved";
      return valueAt(user, ["mcp_servers", server]) && entry.enabled !== false ? "ignored" : "unapproved";
    },
    obstacle(server) {
      if (!isPermitted(ownName)) return `${requirements} does not list mcpsh`;
      const entries = documents.map((document) => valueAt(document, ["mcp_servers", server]));
      const path = amending[entries.findIndex((entry) => entry && !isWhole(entry))];
      return path && `${path} changes its entry, and Codex would not start there without it`;
    },
  };
}

export const codex: Client = {
  id: "codex",
  name: "Codex",
  elicits: true,
  defersTools: true,
  mergesEntries: true,
  recognises: (document, path) => "mcp_servers" in document || (/\.toml$/i.test(path) && !("mcpServers" in document)),
  places: (folder) => [
    { path: join(process.env.CODEX_HOME || inHome(".codex"), "config.toml") },
    ...projectFiles(folder),
  ],
  keyOf: () => ["mcp_servers"],
  // A table under `tools` holds approval settings, not a list of tools.
  entry({ tools, auth, http_headers_helper, ...entry }, layer, layers) {
    const settings = settingsOf([...layers.filter(({ folder }) => !folder), layer]);
    const callback = { callback_port: settings.mcp_oauth_callback_port, callback_url: settings.mcp_oauth_callback_url };
    const hasToken =
      entry.bearer_token_env_var || /authorization/i.test(JSON.stringify([entry.http_headers, entry.env_http_headers]));
    const hasCallback = entry.url && !hasToken && (callback.callback_port || callback.callback_url);
    return withoutVariables({
      ...entry,
      headersHelper: http_headers_helper,
      ...(hasCallback ? { oauth: { ...callback, ...fieldsOf(entry.oauth) } } : {}),
      ...(auth && auth !== "oauth" ? { unusable: "it signs in with Codex's own account" } : {}),
    });
  },
  permissions,
  ownEntry: ({ command, args, env, variables }) => ({
    command,
    args,
    env,
    // Codex passes on no other variables.
    env_vars: [...new Set([...variables, ...ownVariables])],
    tool_timeout_sec: clientTimeoutMs / 1000,
    // One tool is cheaper to load than to search for.
    omit_tools_from: ["deferred"],
    // mcpsh asks for each tool, by the same rules.
    tools: { shell: { approval_mode: "approve" } },
  }),
};

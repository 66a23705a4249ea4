import { basename, dirname, join } from "node:path";
import { fieldsOf, type JsonObject, listOf, valueAt } from "../../../bash/text/json.js";
import { withHome } from "../../../tools/sources/variables.js";
import type { Edit } from "../edit/edit.js";
import { type Client, type ClientRule, type Layer, ownName, type Permissions } from "./client.js";
import { hasAny, namesAt, passingOn, settingsOf, withBareVariables } from "./entries.js";
import { byPlatform, filesIn, inHome, inProject, isIn, readSettings } from "./files.js";
import { hookRules } from "./hooks.js";

const userFolder = (): string => join(process.env.GEMINI_CLI_HOME || inHome(), ".gemini");
const systemFolder = byPlatform({
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
  linux: "/etc/gemini-cli",
});
const ownPolicy = (): string => join(userFolder(), "policies", `${ownName}.toml`);

/** An administrator's rules outrank all of the user's, whose priorities end at 999. */
const adminRank = 1000;
const conditions = ["argsPattern", "toolAnnotations", "subagent", "interactive", "commandPrefix", "commandRegex"];
const decisions: Record<string, ClientRule["decision"]> = { allow: "allow", ask_user: "ask", deny: "deny" };
const strictness = ["allow", "ask_user", "deny"];

async function policyRules(paths: string[], rank: number): Promise<JsonObject[]> {
  const files = paths.map(withHome).flatMap((path) => (path.endsWith(".toml") ? path : filesIn(path, ".toml")));
  const read = async (file: string): Promise<JsonObject[]> =>
    listOf((await readSettings(file)).rule)
      .map(fieldsOf)
      .map((rule) => ({ ...rule, file, priority: rank + Number(rule.priority ?? 0) }));
  return (await Promise.all(files.filter((file) => file !== ownPolicy()).map(read))).flat();
}

/** The settings that act as rules, with the priorities that Gemini CLI gives them. */
function settingsRules(settings: JsonObject): JsonObject[] {
  const core = valueAt(settings, ["tools", "core"]);
  return [
    { toolName: namesAt(settings, "tools", "confirmationRequired"), decision: "ask_user", priority: 350 },
    { toolName: namesAt(settings, "tools", "allowed"), decision: "allow", priority: 300 },
    { toolName: listOf(core), decision: "allow", priority: 250 },
    ...(core ? [{ toolName: "*", decision: "deny", priority: 240 }] : []),
    ...namesAt(settings, "mcp", "allowed").map((mcpName) => ({ mcpName, decision: "allow", priority: 100 })),
  ];
}

/** The tool of the server, or `*`, that a rule's name stands for. */
function toolsOf(name: string, mcpName: unknown, server: string): string[] {
  if (mcpName !== undefined && mcpName !== "*" && mcpName !== server) return [];
  if (name === "*" || name === "mcp_*") return ["*"];
  const prefix = [`mcp_${server.replace(/[^\w.:-]/g, "_")}_`, "mcp_*_"].find((start) => name.startsWith(start));
  if (prefix) return [name.slice(prefix.length)];
  return mcpName === undefined ? [] : [name];
}

function rulesOf(rule: JsonObject, server: string): ClientRule[] {
  const { toolName = "*", mcpName, file, modes } = rule;
  const decision = decisions[String(rule.decision)] ?? "deny";
  const inModes = listOf(modes);
  // Plan mode depends on annotations, and those of `shell` already reflect its commands.
  if (inModes.length > 0 && !inModes.includes("default") && (decision === "allow" || `${inModes}` === "plan"))
    return [];
  const condition = conditions.find((key) => key in rule);
  return [toolName]
    .flat()
    .map((name) => String(name).replace(/\(.*/s, ""))
    .flatMap((name) => {
      // Gemini CLI documents rules for one tool on every server, but never matches them. Only restrictions are kept.
      const isInert = name !== "*" && (mcpName === "*" || name.startsWith("mcp_*_"));
      return isInert && decision === "allow" ? [] : toolsOf(name, mcpName, server);
    })
    .filter((tools) => decision !== "allow" || tools === "*" || !/[*?]/.test(tools))
    .map((tools) => ({ tools, decision, inexact: condition && `a rule with ${condition} in ${file}` }));
}

async function permissions(layers: Layer[]): Promise<Permissions> {
  const settings = settingsOf(layers);
  const everywhere = (...key: string[]): string[] => layers.flatMap(({ document }) => namesAt(document, ...key));
  const policies = [
    ...(await policyRules([join(systemFolder, "policies"), ...everywhere("adminPolicyPaths")], adminRank)),
    ...(await policyRules([dirname(ownPolicy()), ...everywhere("policyPaths")], 0)),
    ...settingsRules(settings),
  ];
  const enablement = await readSettings(join(userFolder(), "mcp-server-enablement.json"));
  const hidden = [...everywhere("tools", "exclude"), ...everywhere("excludeTools")];
  const excluded = [...everywhere("mcp", "excluded"), ...everywhere("excludeMCPServers")];
  const allowed = valueAt(settings, ["mcp", "allowed"]) ?? settings.allowMCPServers;
  const holds = (names: unknown[], server: string): boolean =>
    names.some((name) => name === "*" || String(name).toLowerCase() === server.toLowerCase());

  return {
    rules(server, { trust }) {
      const rules: JsonObject[] = [
        // A bare name hides that tool of every server.
        { mcpName: server, toolName: hidden.map((name) => name.replace(`${server}__`, "")), priority: 2 * adminRank },
        ...policies,
        ...(trust ? [{ mcpName: server, decision: "allow", priority: 200 }] : []),
      ];
      const rank = ({ priority, decision }: JsonObject): number =>
        Number(priority) + strictness.indexOf(String(decision)) / strictness.length;
      return [
        ...hookRules(
          layers.map(({ document }) => document.hooks),
          `mcp_${server}`,
        ),
        ...rules.sort((one, other) => rank(other) - rank(one)).flatMap((rule) => rulesOf(rule, server)),
      ];
    },
    isOff: (server) =>
      holds(excluded, server) ||
      (Array.isArray(allowed) && !holds(allowed, server)) ||
      valueAt(enablement, [server.toLowerCase().trim(), "enabled"]) === false,
    obstacle() {
      const isClosed = policies
        .filter(({ priority, decision }) => Number(priority) >= adminRank && decision === "deny")
        .some((rule) => rulesOf(rule, ownName).some(({ tools }) => tools === "*"));
      return isClosed ? "an administrator's policy denies the tools of mcpsh" : undefined;
    },
  };
}

/** Tools that need approval are functions of their own, and these rules make Gemini CLI ask before each. */
function ownRules(allowsSome: boolean): JsonObject[] {
  const modes = ["default", "autoEdit", "yolo"];
  return [
    { mcpName: ownName, toolName: "shell", decision: "allow", priority: 999, modes: allowsSome ? modes : ["yolo"] },
    { mcpName: ownName, toolName: "*", decision: "ask_user", priority: 998, modes },
  ];
}

export const geminiCli: Client = {
  id: "gemini-cli",
  name: "Gemini CLI",
  recognises: (document, path) =>
    isIn(".gemini", path) ||
    ("mcpServers" in document &&
      (basename(path) === "settings.json" ||
        hasAny(document, ["mcp", "theme", "ui", "general", "security", "selectedAuthType", "excludeMCPServers"]) ||
        Object.values(fieldsOf(document.mcpServers)).some((entry) => hasAny(entry, ["httpUrl", "trust"])))),
  places: (folder) => [
    { path: join(userFolder(), "settings.json") },
    ...inProject(folder, ".gemini/settings.json"),
    { path: process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder, "settings.json"), managed: true },
  ],
  entry: ({ authProviderType = "dynamic_discovery", ...entry }) => ({
    ...withBareVariables(entry),
    ...(authProviderType !== "dynamic_discovery" && { unusable: "it signs in with Google's own credentials" }),
  }),
  permissions,
  ownEntry: (launch) => ({ command: launch.command, args: launch.args, env: passingOn(launch) }),
  swapNeeds({ allowsSome }, layers) {
    const lists = layers
      .filter(({ managed }) => !managed)
      .flatMap(({ path, document }) =>
        [["mcp", "allowed"], ["allowMCPServers"]].filter((key) => valueAt(document, key)).map((key) => ({ path, key })),
      );
    const edits: Edit[] = [
      ...lists.map((list) => ({ ...list, add: ownName })),
      { path: ownPolicy(), key: ["rule"], value: ownRules(allowsSome) },
    ];
    return { edits, asks: allowsSome ? ["@write"] : [] };
  },
};

import { fieldsOf, isObject, valueAt } from "../../../bash/text/json.js";
import type { Client, ClientRule, Layer, Permissions } from "./client.js";
import { isWhole, rulesFor, settingsOf, withoutVariables } from "./entries.js";
import { inApplications, inHome, inProject, inXdgConfig, isIn } from "./files.js";

const decisions: Record<string, ClientRule["decision"]> = { allow: "allow", confirm: "ask", deny: "deny" };

function permissions(layers: Layer[]): Permissions {
  const agent = fieldsOf(settingsOf(layers).agent);
  const { default: fallback = agent.always_allow_tool_actions && "allow", tools } = fieldsOf(agent.tool_permissions);
  const profile = fieldsOf(valueAt(agent, ["profiles", String(agent.default_profile ?? "write")]));
  const confirmsSome = Object.entries(fieldsOf(tools)).some(
    ([name, rule]) => name.startsWith("mcp:") && fieldsOf(rule).default === "confirm",
  );
  return {
    rules(server) {
      const switches = Object.entries(fieldsOf(valueAt(profile, ["context_servers", server, "tools"])));
      const switched = (isOn: boolean): string[] => switches.filter(([, on]) => on === isOn).map(([tool]) => tool);
      const prefix = `mcp:${server}:`;
      const own = Object.entries(fieldsOf(tools))
        .filter(([name]) => name.startsWith(prefix))
        .flatMap(([name, rule]) => rulesFor(decisions[String(fieldsOf(rule).default)], [name.slice(prefix.length)]));
      const rest = fallback === "confirm" ? undefined : decisions[String(fallback)];
      if (profile.enable_all_context_servers !== false) {
        return [...rulesFor("deny", switched(false)), ...own, ...rulesFor(rest, ["*"])];
      }
      const enabled = switched(true);
      return [
        ...own.filter((rule) => enabled.includes(rule.tools)),
        ...rulesFor(rest ?? "ask", enabled),
        ...rulesFor("deny", ["*"]),
      ];
    },
    obstacle: () =>
      profile.enable_all_context_servers === false || fallback === "deny" || (fallback === "allow" && confirmsSome)
        ? "Zed's settings decide for every tool that they do not name, and so would for those of mcpsh"
        : undefined,
  };
}

export const zed: Client = {
  id: "zed",
  name: "Zed",
  recognises: (document, path) => "context_servers" in document || isIn(".zed", path),
  places(folder) {
    const paths: Record<string, string> = {
      darwin: inHome(".config/zed/settings.json"),
      win32: inApplications("Zed/settings.json"),
    };
    return [
      { path: paths[process.platform] ?? inXdgConfig("zed/settings.json") },
      ...inProject(folder, ".zed/settings.json"),
    ];
  },
  keyOf: () => ["context_servers"],
  entry({ command, ...entry }) {
    // Earlier versions kept the program, its arguments and its variables under `command`.
    const { path, ...program } = isObject(command) ? command : { path: command };
    const whole = { ...entry, ...program, ...(path !== undefined && { command: path }) };
    return isWhole(whole) ? withoutVariables(whole) : { ...whole, unusable: "a Zed extension provides it" };
  },
  permissions,
};

import { listOf, valueAt } from "../../../bash/text/json.js";
import type { ClientRule } from "./client.js";

/** Matchers such as `mcp__.*`, `.*delete.*` and `__delete_.*`, which pick tools of any server. */
const acrossServers = /mcp_*(?![\w-])|(^|[|(^])(\.[*+][_a-z(]|__)/;

/** Whether the matcher spells out the prefix, or a start of it and then a pattern, as `mcp__git.*` does for GitHub. */
function reaches(matcher: string, prefix: string): boolean {
  const starts = matcher.match(/mcp_[\w-]*?(?=[.[(\\]|[\w-][?*{])/g) ?? [];
  return matcher.includes(prefix) || starts.some((start) => prefix.startsWith(start));
}

/**
 * A hook that picks MCP tools by name can block their calls, and would not see those made in the shell.
 * `tables` list hooks by event, and `prefix` starts the client's names for one server's tools.
 */
export function hookRules(tables: unknown[], prefix: string): ClientRule[] {
  return tables
    .flatMap((table) =>
      ["PreToolUse", "PermissionRequest", "BeforeTool"].flatMap((event) => listOf(valueAt(table, [event]))),
    )
    .map((hook) => String(valueAt(hook, ["matcher"]) ?? ""))
    .filter((matcher) => reaches(matcher, prefix) || acrossServers.test(matcher))
    .map((matcher) => ({ tools: "*", decision: "ask", inexact: `the hook on ${matcher}` }));
}

import { listOf, valueAt } from "../../../bash/text/json.js";
import type { Rule } from "./client.js";

/** Matchers such as `mcp__.*` and `.*delete.*`, which pick tools of any server. */
const acrossServers = /mcp_*(?![\w-])|(^|[|(])\.[*+][_a-z(]/;

/**
 * A hook that picks MCP tools by name can block their calls, and would not see those made in the shell.
 * `tables` list hooks by event, and `prefix` starts the client's names for one server's tools.
 */
export function hookRules(tables: unknown[], prefix: string): Rule[] {
  return tables
    .flatMap((table) =>
      ["PreToolUse", "PermissionRequest", "BeforeTool"].flatMap((event) => listOf(valueAt(table, [event]))),
    )
    .map((hook) => String(valueAt(hook, ["matcher"]) ?? ""))
    .filter((matcher) => matcher.includes(prefix) || acrossServers.test(matcher))
    .map((matcher) => ({ tools: "*", decision: "ask", inexact: `the hook on ${matcher}` }));
}

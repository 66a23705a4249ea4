import type { Budget } from "../../../bash/runtime/budget.js";
import type { CatalogTool } from "../../catalog/names.js";
import type { CommandSummary } from "../../policy/control.js";
import { functionSource } from "../../sources/function-source.js";
import { searchTools } from "./index.js";

const source = functionSource([]);
/** The search keeps its index for as long as it is given the same list. */
const asTools = new WeakMap<object, CatalogTool[]>();

/** Ranks what is no tool, such as skills, apart from the tools. `entries` must be the same whenever `key` is. */
export async function searchEntries(
  key: object,
  entries: readonly CommandSummary[],
  query: string,
  limit: number,
  budget: Budget,
): Promise<CommandSummary[]> {
  const tools =
    asTools.get(key) ??
    entries.map(({ name, summary }) => ({ name, source, definition: { name, description: summary, inputSchema: {} } }));
  asTools.set(key, tools);
  const hits = await searchTools(tools, query, limit, budget);
  return hits.map(({ name, definition }) => ({ name, summary: definition.description ?? "" }));
}

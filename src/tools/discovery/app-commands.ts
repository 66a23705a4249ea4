import type { Budget } from "../../bash/runtime/budget.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { endedLine } from "../../bash/text/text.js";
import type { CatalogTool } from "../catalog/names.js";
import type { CommandSummary } from "../policy/control.js";
import { functionSource } from "../sources/function-source.js";

/** In the shape that the search takes. It keeps its index for as long as the list is the same. */
const documents = new WeakMap<readonly CommandSummary[], CatalogTool[]>();

export function appCommandLine({ name, summary }: CommandSummary): string {
  return `${name}  ${clip(oneLine(summary), 140)}`.trimEnd();
}

export function appCommandHelp({ name, summary, help = "" }: CommandSummary): string {
  return `${name}: ${summary}\n${endedLine(help)}`;
}

/** The best of the app's own commands for a query. They are ranked apart, so they crowd out no tool. */
export async function searchAppCommands(
  commands: readonly CommandSummary[],
  query: string,
  limit: number,
  budget: Budget,
): Promise<string[]> {
  const source = functionSource([]);
  const list =
    documents.get(commands) ??
    commands.map(({ name, summary }) => ({
      name,
      source,
      definition: { name, description: summary, inputSchema: {} },
    }));
  documents.set(commands, list);
  const hits = await (await import("./search/index.js")).searchTools(list, query, limit, budget);
  return hits.map(({ name, definition }) => appCommandLine({ name, summary: definition.description ?? "" }));
}

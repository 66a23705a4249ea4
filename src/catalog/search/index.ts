import MiniSearch from "minisearch";
import type { Budget } from "../../io/budget.js";
import type { CatalogTool } from "../access.js";
import { termsOf } from "./words.js";

const indexes = new WeakMap<readonly CatalogTool[], MiniSearch>();

export async function searchTools(
  tools: readonly CatalogTool[],
  query: string,
  limit: number,
  budget: Budget,
): Promise<CatalogTool[]> {
  let index = indexes.get(tools);
  if (!index) {
    const known = new Map<string, string[]>();
    index = new MiniSearch({ fields: ["name", "description"], tokenize: (text) => termsOf(text, known) });
    for (const [id, { name, definition }] of tools.entries()) {
      index.add({ id, name, description: definition.description });
      await budget.tick();
    }
    indexes.set(tools, index);
  }
  return index
    .search(query, { boost: { name: 3 } })
    .slice(0, limit)
    .map(({ id }) => tools[id] as CatalogTool);
}

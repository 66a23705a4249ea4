import type { Budget } from "../../../bash/runtime/budget.js";
import { after, type Maybe } from "../../../bash/runtime/maybe.js";
import type { CatalogTool } from "../../catalog/names.js";
import { rankTools } from "./rank.js";
import { buildIndex, type TermIndex } from "./term-index.js";

const indexes = new WeakMap<readonly CatalogTool[], TermIndex>();

/** The best tools for a query, best first. A tool's exact name always finds it first. */
export function searchTools(
  tools: readonly CatalogTool[],
  query: string,
  limit: number,
  budget: Budget,
  isWanted?: (tool: CatalogTool) => boolean,
): Maybe<CatalogTool[]> {
  return after(indexes.get(tools) ?? buildIndex(tools, budget), (index) => {
    indexes.set(tools, index);
    const isIdentifier = /[_.-]|.[A-Z]/.test(query);
    const named = tools.filter(({ name, definition }) => name === query || (isIdentifier && definition.name === query));
    const ranked = rankTools(index, query, limit, isWanted && tools.map(isWanted)).map(
      (at) => tools[at] as CatalogTool,
    );
    return [...new Set([...named.filter(isWanted ?? Boolean), ...ranked])].slice(0, limit);
  });
}

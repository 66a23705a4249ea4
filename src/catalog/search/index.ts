import type { Budget } from "../../io/budget.js";
import { after, type Maybe } from "../../io/maybe.js";
import type { CatalogTool } from "../access.js";
import { scoreTools } from "./score.js";
import { buildIndex, type TermIndex } from "./term-index.js";

const indexes = new WeakMap<readonly CatalogTool[], TermIndex>();

/** The best tools for a query, best first. A tool's exact name always finds it first. */
export function searchTools(
  tools: readonly CatalogTool[],
  query: string,
  limit: number,
  budget: Budget,
): Maybe<CatalogTool[]> {
  return after(indexes.get(tools) ?? buildIndex(tools, budget), (index) => {
    indexes.set(tools, index);
    const isIdentifier = /[_.-]|.[A-Z]/.test(query);
    const named = tools.filter(({ name, definition }) => name === query || (isIdentifier && definition.name === query));
    const ranked = best(scoreTools(index, query), limit).map((position) => tools[position] as CatalogTool);
    return [...new Set([...named, ...ranked])].slice(0, limit);
  });
}

/** The positions of the highest scores above zero. */
function best(scores: Float64Array, limit: number): number[] {
  const scoreAt = (position: number): number => scores[position] as number;
  const lowest = Math.max(scores.toSorted().at(-limit) ?? 0, Number.MIN_VALUE);
  const positions = [...scores.keys()].filter((position) => scoreAt(position) >= lowest);
  return positions.sort((left, right) => scoreAt(right) - scoreAt(left)).slice(0, limit);
}

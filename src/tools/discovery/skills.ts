import type { Budget } from "../../bash/runtime/budget.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import type { CatalogTool } from "../catalog/names.js";
import type { RequestScope } from "../policy/request-scope.js";
import type { RegisteredSkill } from "../protocol/skill.js";
import { functionSource } from "../sources/function-source.js";
import { searchTools } from "./search/index.js";
import { waitAWhile } from "./sources.js";

const source = functionSource([]);
/** Skills in the shape that the search takes. It keeps its index for as long as the list is the same. */
const documents = new WeakMap<ReadonlyMap<string, RegisteredSkill>, CatalogTool[]>();

/** The best skills for a query, each as the command that reads it. They are ranked apart, so they crowd out no tool. */
export async function searchSkills(
  scope: RequestScope,
  query: string,
  limit: number,
  budget: Budget,
): Promise<string[]> {
  await waitAWhile(budget, (limited) => limited.race(Promise.all(scope.pendingSkills())));
  const skills = scope.skills();
  const list =
    documents.get(skills) ??
    [...skills.values()].map(({ slug: name, description }) => ({
      name,
      source,
      definition: { name, description, inputSchema: {} },
    }));
  documents.set(skills, list);
  const hits = await searchTools(list, query, limit, budget);
  return hits.map(({ name, definition }) =>
    `read_skill ${quoteIfNeeded(name)}  ${clip(oneLine(definition.description), 140)}`.trimEnd(),
  );
}

import type { Budget } from "../../bash/runtime/budget.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import type { RequestScope } from "../policy/request-scope.js";
import { searchEntries } from "./search/entries.js";
import { waitAWhile } from "./sources.js";

/** The best skills for a query, each as the command that reads it. They are ranked apart, so they crowd out no tool. */
export async function searchSkills(
  scope: RequestScope,
  query: string,
  limit: number,
  budget: Budget,
): Promise<string[]> {
  await waitAWhile(budget, (limited) => limited.race(Promise.all(scope.pendingSkills())));
  const skills = scope.skills();
  const entries = [...skills.values()].map(({ slug, description }) => ({ name: slug, summary: description }));
  const hits = await searchEntries(skills, entries, query, limit, budget);
  return hits.map(({ name, summary }) => `read_skill ${quoteIfNeeded(name)}  ${clip(oneLine(summary), 140)}`.trimEnd());
}

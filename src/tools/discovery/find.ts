import type { Budget } from "../../bash/runtime/budget.js";
import { messageOf } from "../../bash/runtime/errors.js";
import type { CatalogTool } from "../catalog/names.js";
import { type CallContext, notify } from "../policy/call-context.js";
import type { Ranker } from "../policy/control.js";
import type { Source } from "../protocol/source.js";
import { searchTools } from "./search/index.js";

interface ToolQuery {
  words: string;
  limit: number;
  /** Only the tools of these sources, if there are any. */
  sources?: readonly Source[];
}

/** The best of the visible `tools`, by the app's `rank` if it has one. */
export async function findBest(
  context: CallContext,
  tools: readonly CatalogTool[],
  { words, limit, sources = [] }: ToolQuery,
  budget: Budget,
): Promise<CatalogTool[]> {
  const isWanted = sources.length > 0 ? (tool: CatalogTool) => sources.includes(tool.source) : undefined;
  const { rank, warn } = context.settings;
  try {
    if (rank) return (await rankByApp(rank, words, isWanted ? tools.filter(isWanted) : tools, budget)).slice(0, limit);
  } catch (error) {
    if (budget.stopped) throw error;
    warn(`rank failed: ${messageOf(error)}`);
    notify(context, "the usual ranking failed, so this search matched words only");
  }
  return searchTools(tools, words, limit, budget, isWanted);
}

/** Only the names of its answer are read, so it can bring in no tool that it was not given. */
async function rankByApp(
  rank: Ranker,
  words: string,
  tools: readonly CatalogTool[],
  budget: Budget,
): Promise<CatalogTool[]> {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const offered = tools.map(({ name, source, definition }) => ({ ...definition, name, source: source.name }));
  const ranked = await budget.race(Promise.resolve(rank(words, offered)));
  const names = Array.isArray(ranked) && ranked.map((entry) => (typeof entry === "string" ? entry : entry?.name));
  if (!names || names.some((name) => typeof name !== "string")) {
    throw new TypeError("it must return an array of tools or of their names");
  }
  return [...new Set([words, ...names])].flatMap((name) => byName.get(name) ?? []);
}

// What to say when a name is not a command's, so that the next call can be right.
import type { Budget } from "../../bash/runtime/budget.js";
import { clip } from "../../bash/text/prose.js";
import { closestNames } from "../../bash/text/suggest.js";
import type { CatalogTool } from "../catalog/names.js";
import { callableLine } from "../commands/help/lines.js";
import type { CallContext } from "../policy/call-context.js";
import { searchTools } from "./search/index.js";
import { findSource, sourceWord, troubleLines } from "./sources.js";

const maxGuesses = 3;

/** `otherNames` are the things beside tools that may have been meant. */
export async function adviceForName(
  context: CallContext,
  name: string,
  otherNames: readonly string[],
  budget: Budget,
): Promise<string> {
  const { commands } = context.scope.view();
  const source = findSource(context, name);
  if (source) {
    const names = commands.filter((tool) => tool.source === source).map((tool) => tool.name);
    const word = sourceWord(source);
    return `That is a source. For its commands and their flags: help ${word}\n${clip(names.join(" "), 800)}`.trimEnd();
  }
  const flagsOf = (tools: CatalogTool[]): string[] => tools.slice(0, maxGuesses).map((tool) => callableLine(tool));
  const near = nearNames(name, commands, otherNames);
  if (near.length > 0) {
    const tools = commands.filter((tool) => near.includes(tool.name));
    return [`Did you mean: ${near.join(" ")}`, ...flagsOf(tools), ...troubleLines(context)].join("\n");
  }
  const advice = [...context.scope.notes(), "Find a command with: search WORDS"].join(" ");
  // A name of several words was meant for a tool, and says what it should do.
  const isDescriptive = /\w[_-]\w|[a-z][A-Z]/.test(name);
  const hits = isDescriptive ? await searchTools(commands, name.replace(/^mcp_/, ""), maxGuesses, budget) : [];
  return [advice, ...(hits.length > 0 ? ["Closest:", ...flagsOf(hits)] : []), ...troubleLines(context)].join("\n");
}

function nearNames(name: string, tools: readonly CatalogTool[], otherNames: readonly string[]): string[] {
  const near = closestNames(name, [...tools.map((tool) => tool.name), ...otherNames]).filter((each) => each !== name);
  if (near.length > 0) return near;
  const ownNames = closestNames(
    name,
    tools.map(({ definition }) => definition.name),
  );
  return tools
    .filter(({ definition }) => ownNames.includes(definition.name))
    .slice(0, maxGuesses)
    .map((tool) => tool.name);
}

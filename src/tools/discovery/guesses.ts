// What to say when a name is not a command's, so that the next call can be right.
import type { Budget } from "../../bash/runtime/budget.js";
import { clip } from "../../bash/text/prose.js";
import { closestNames, isSlipOf } from "../../bash/text/suggest.js";
import type { CatalogTool } from "../catalog/names.js";
import { callableLine } from "../commands/help/lines.js";
import type { CallContext } from "../policy/call-context.js";
import { searchTools } from "./search/index.js";
import { findSource, sourceWord, troubleLines } from "./sources.js";

const maxGuesses = 3;

/** What a tool would be called that does the work of one of the host's programs. */
const programWork = new Map([
  ["git", "git"],
  ["gh", "github"],
  ["psql", "postgres sql"],
  ["mysql", "mysql sql"],
  ["kubectl", "kubectl kubernetes"],
  ["docker", "docker"],
]);

/** For a program that the shell leaves out: the source or the tools that do its work, if there are any. */
export async function adviceForProgram(
  context: CallContext,
  name: string,
  budget: Budget,
): Promise<string | undefined> {
  if (findSource(context, name)) return adviceForName(context, name, [], budget);
  const work = programWork.get(name);
  if (!work) return undefined;
  const named = new RegExp(`(?:^|_)(?:${work.replace(" ", "|")})`, "i");
  const hits = await searchTools(context.scope.view().commands, work, maxGuesses, budget, (tool) =>
    named.test(tool.name),
  );
  if (hits.length === 0) return undefined;
  return ["This shell has no host programs. Use tools such as:", ...hits.map((tool) => callableLine(tool))].join("\n");
}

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
  const near = nearNames(name, commands, otherNames);
  const spelt = commands.filter((tool) => near.includes(tool.name));
  const isSlip = spelt.some((tool) => isSlipOf(name, tool.name) || isSlipOf(name, tool.definition.name));
  // A name of several words says what it should do: `new_ticket` is spelt like `get_ticket`, and means `create_ticket`.
  const isDescriptive = !isSlip && /\w[_-]\w|[a-z][A-Z]/.test(name);
  const meant = isDescriptive ? await searchTools(commands, name.replace(/^mcp_/, ""), maxGuesses, budget) : [];
  const tools = [...new Set([...spelt, ...meant])].slice(0, maxGuesses);
  const names = new Set([...near, ...tools.map((tool) => tool.name)]);
  const advice =
    near.length > 0
      ? `Did you mean: ${[...names].join(" ")}`
      : [...context.scope.notes(), "Find a command with: search WORDS"].join(" ");
  const heading = near.length === 0 && tools.length > 0 ? ["Closest:"] : [];
  return [advice, ...heading, ...tools.map((tool) => callableLine(tool)), ...troubleLines(context)].join("\n");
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

import type { Budget } from "../../bash/runtime/budget.js";
import { ShellError } from "../../bash/runtime/errors.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import { shortList } from "../../bash/text/prose.js";
import { foldName, type NamedTool, prefixOf } from "../catalog/names.js";
import type { View } from "../catalog/view.js";
import { type Source, SourceError } from "../protocol/source.js";
import type { CallContext } from "./call-context.js";
import { recordDenial } from "./gate.js";
import { hidden, unavailable } from "./refusals.js";

/** The command that a full or short name means. It waits for the sources that could hold it. */
export function resolveCommand(context: CallContext, name: string, budget: Budget): Maybe<NamedTool | undefined> {
  return after(findTool(context, name, budget, true), (tool) => {
    if (!tool || !context.scope.view().direct.has(tool)) return tool;
    const hint = `Nothing was run. Call the function ${tool.name}, outside the shell.`;
    throw new ShellError("this tool is not a command", { exitCode: 127, hint });
  });
}

/** The visible tool of this name, be it a command or a direct function. */
export function findTool(
  context: CallContext,
  name: string,
  budget: Budget,
  allowShort = false,
): Maybe<NamedTool | undefined> {
  const view = context.scope.view();
  return after(context.scope.listed(budget, awaitedFor(view, name)), () => {
    const tool = choose(context, name, budget, allowShort);
    if (tool) return tool;
    for (const source of ownersAmong(view.sources, name)) {
      const { status } = source;
      if (status.state !== "failed") continue;
      throw unavailable(source, new SourceError(status.cause, { sent: false, fix: status.fix }));
    }
    return undefined;
  });
}

function ownersAmong(sources: readonly Source[], name: string): Source[] {
  const folded = foldName(name);
  return sources.filter((source) => source.prefixTools && folded.startsWith(foldedPrefixOf(source)));
}

/** Every call asks for that of every source. */
const foldedPrefixes = new WeakMap<Source, string>();

function foldedPrefixOf(source: Source): string {
  const prefix = foldedPrefixes.get(source) ?? foldName(prefixOf(source));
  foldedPrefixes.set(source, prefix);
  return prefix;
}

/**
 * A full name waits for its own source alone. A short one is safe only once every source has spoken, and if no tool has
 * it, the sources that failed are tried again.
 */
export function awaitedFor(view: View, name: string): Source[] {
  const owners = ownersAmong(view.admitted, name);
  if (owners.length > 0 || view.named(name) !== undefined) return owners;
  return view.admitted.filter(
    ({ status }) => status.state === "starting" || (status.state === "failed" && view.spelled(name).length === 0),
  );
}

/** The visible tools that a name may mean, or else the first hidden one. */
export function toolsCalled(view: View, name: string, allowShort = true): readonly NamedTool[] {
  const exact = view.named(name);
  const matches = exact ? [exact] : allowShort ? view.spelled(name) : [];
  const visible = matches.filter((tool) => !view.refusalOf(tool));
  return visible.length > 0 ? visible : matches.slice(0, 1);
}

function choose(context: CallContext, name: string, budget: Budget, allowShort: boolean): NamedTool | undefined {
  const view = context.scope.view();
  const tools = toolsCalled(view, name, allowShort);
  if (tools.length > 1) {
    const hint = `Nothing was run. Use one of: ${shortList(tools.map((tool) => tool.name))}`;
    throw new ShellError("several tools have this name", { exitCode: 127, hint });
  }
  const [tool] = tools;
  const refusal = tool && view.refusalOf(tool);
  if (!tool || !refusal) return tool;
  recordDenial(context, tool, budget);
  // Outside its sources and scopes, a caller cannot even learn that a tool exists.
  if (refusal === "narrowed" || refusal === "scope") return undefined;
  throw hidden(tool, refusal, context.scope.rules);
}

import type { FileSystem } from "../../../bash/fs/file-system.js";
import { ShellError, UsageError } from "../../../bash/runtime/errors.js";
import type { JsonObject } from "../../../bash/text/json.js";
import { closestNames } from "../../../bash/text/suggest.js";
import type { NamedTool } from "../../../tools/catalog/names.js";
import { findBest } from "../../../tools/discovery/find.js";
import { troubleLines, waitForSources } from "../../../tools/discovery/sources.js";
import { callTool } from "../../../tools/policy/gate.js";
import { findTool } from "../../../tools/policy/lookup.js";
import { holdsLongInteger, withExactText } from "../../../tools/protocol/exact-numbers.js";
import type { Files } from "../../../tools/protocol/files.js";
import { textResult } from "../../../tools/protocol/results.js";
import type { ToolResult } from "../../../tools/protocol/source.js";
import type { Config } from "../../config/schema.js";
import type { Run } from "../run.js";
import { definitionsFor, fullDefinition } from "./definitions.js";
import { readSkill } from "./read-skill.js";

const maxHits = 10;

/** Runs a function other than `shell`. */
export async function dispatch(
  run: Run,
  config: Config,
  fs: FileSystem,
  files: () => Files,
  name: string,
  args: JsonObject,
): Promise<ToolResult> {
  const { context, budget } = run;
  const { scope } = context;
  if (name === "read_skill" && scope.offersSkills) return readSkill(context, fs, args, budget);
  if (name === "find_tools" && scope.toolMode === "search") return findTools(run, args);
  const tool = await findTool(context, name, budget);
  if (tool && !tool.source.takesLongIntegers && holdsLongInteger(args)) {
    throw new UsageError("an integer above 2^53 cannot be sent exactly to this tool", { hint: "It was not called." });
  }
  if (tool) return withExactText(await callTool(context, { tool, args, files }, budget), tool.definition);
  const near = closestNames(
    name,
    definitionsFor(scope, config).map((definition) => definition.name),
  );
  const advice =
    near.length > 0 ? `Did you mean: ${near.join(" ")}` : "Find a command by calling shell with: search WORDS";
  throw new ShellError("no such function", { hint: `Nothing was run. ${advice}` });
}

async function findTools({ context, budget }: Run, { names, query }: JsonObject): Promise<ToolResult> {
  const wanted = Array.isArray(names) ? [...new Set(names.map(String))] : [];
  const words = typeof query === "string" ? query.trim() : "";
  if (wanted.length === 0 && words === "") {
    throw new UsageError("no names or query given", { hint: 'Give {"names": ["NAME"]} or {"query": "WORDS"}.' });
  }
  await waitForSources(context, budget);
  const view = context.scope.view();
  const visible = (name: string): NamedTool | undefined => {
    const tool = view.named(name);
    return tool && !view.refusalOf(tool) ? tool : undefined;
  };
  const hits = words ? await findBest(context, view.tools, { words, limit: maxHits }, budget) : [];
  const found = [...new Set([...wanted, ...hits.map((hit) => hit.name)])].flatMap((name) => visible(name) ?? []);
  const tools = found.map((tool) => ({ ...fullDefinition(tool), ...(!view.direct.has(tool) && { runIn: "shell" }) }));
  const notFound = wanted.filter((name) => !visible(name));
  const notSearched = troubleLines(context);
  const gaps = { ...(notFound.length > 0 && { notFound }), ...(notSearched.length > 0 && { notSearched }) };
  return textResult(JSON.stringify({ tools, ...gaps }));
}

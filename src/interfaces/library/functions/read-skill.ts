import type { FileSystem } from "../../../bash/fs/file-system.js";
import type { Budget } from "../../../bash/runtime/budget.js";
import { UsageError } from "../../../bash/runtime/errors.js";
import type { JsonObject } from "../../../bash/text/json.js";
import { shortList } from "../../../bash/text/prose.js";
import { closestNames } from "../../../bash/text/suggest.js";
import { preview } from "../../../bash/text/text.js";
import { type NamedTool, prefixOf } from "../../../tools/catalog/names.js";
import { comparable, toolNamesOf } from "../../../tools/catalog/rules.js";
import { sourceWord, troubleWith, waitAWhile } from "../../../tools/discovery/sources.js";
import type { CallContext } from "../../../tools/policy/call-context.js";
import { callTool } from "../../../tools/policy/gate.js";
import type { RequestScope } from "../../../tools/policy/request-scope.js";
import { textResult } from "../../../tools/protocol/results.js";
import type { RegisteredSkill } from "../../../tools/protocol/skill.js";
import type { Source, ToolResult } from "../../../tools/protocol/source.js";
import { copySideFiles } from "../../../tools/skills/side-files.js";
import { functionSource } from "../../../tools/sources/function-source.js";
import { readSkillDefinition } from "./definitions.js";

const maxListed = 50;
const ownSource = { ...functionSource([]), name: "mcpsh" };

export function readSkillTool(scope: RequestScope): NamedTool {
  return { name: "read_skill", plainName: "read_skill", source: ownSource, definition: readSkillDefinition(scope) };
}

/** It passes the gate like a tool. The active skills change only once all of them have been read. */
export async function readSkill(
  context: CallContext,
  fs: FileSystem,
  args: JsonObject,
  budget: Budget,
): Promise<ToolResult> {
  const { scope } = context;
  const chosen = await choose(scope, args.slugs, budget);
  const slugs = chosen.map(({ slug }) => slug);
  const wanted = scope.rules.skills
    .filter(({ slug }) => slugs.includes(slug))
    .flatMap(toolNamesOf)
    .map(comparable);
  const owners = ownersOf(scope, wanted);
  await waitAWhile(budget, (limited) => scope.listed(limited, owners), Number.POSITIVE_INFINITY);
  const call: Source["call"] = async (_tool, _args, { signal }) => {
    const pageOf = async (skill: RegisteredSkill): Promise<string> => {
      const instructions = await skill.read(signal);
      return [`# ${skill.slug}`, ...(await copySideFiles(skill, fs, signal)), instructions].join("\n");
    };
    const pages = await Promise.all(chosen.map(pageOf));
    signal.throwIfAborted();
    scope.grants.activate(slugs);
    return textResult(
      [...pages, ...toolsLines(scope, wanted), ...troubleLines(scope, owners)].join("\n\n") ||
        "No skill is active now.",
    );
  };
  const tool = { ...readSkillTool(scope), source: { ...ownSource, call } };
  return callTool(context, { tool, args, kind: "own" }, budget);
}

async function choose(scope: RequestScope, slugs: unknown, budget: Budget): Promise<RegisteredSkill[]> {
  const refuse = (message: string, typed = ""): never => {
    const known = [...scope.skills().values()].map(({ slug }) => slug);
    const near = closestNames(typed, known);
    const advice =
      known.length <= maxListed
        ? `Skills: ${known.join(", ") || "none"}`
        : `${near.length > 0 ? `Did you mean: ${near.join(" ")}. ` : ""}Find one in shell with: search WORDS`;
    throw new UsageError(message, { hint: `Nothing changed. ${advice}` });
  };
  if (!Array.isArray(slugs) || slugs.some((slug) => typeof slug !== "string")) {
    return refuse('"slugs" must be a list of strings');
  }
  if (!slugs.every((slug) => scope.skillRegistry.isOwn(slug))) await budget.race(Promise.all(scope.pendingSkills()));
  const skills = scope.skills();
  return [...new Set(slugs.map((slug) => skills.get(slug.toLowerCase()) ?? refuse(`no skill ${preview(slug)}`, slug)))];
}

/** The sources that could hold tools of these names. */
function ownersOf(scope: RequestScope, names: readonly string[]): Source[] {
  return scope.view().admitted.filter((source) => names.some((name) => name.startsWith(comparable(prefixOf(source)))));
}

/** Only visible tools are named: a skill may list one that the policy hides. */
function toolsLines(scope: RequestScope, wanted: readonly string[]): string[] {
  const { commands, direct } = scope.view();
  const groups = { "Commands in shell": commands, Functions: [...direct] };
  return Object.entries(groups).flatMap(([label, tools]) => {
    const names = tools.map(({ name }) => name).filter((name) => wanted.includes(comparable(name)));
    return names.length > 0 ? `${label}: ${shortList(names, maxListed)}` : [];
  });
}

function troubleLines(scope: RequestScope, owners: readonly Source[]): string[] {
  const troubled = scope.view().sources.filter((source) => owners.includes(source) && troubleWith(source));
  return troubled.map((source) => `${sourceWord(source)} is ${troubleWith(source)}`);
}

import type { Budget } from "../../bash/runtime/budget.js";
import { UsageError } from "../../bash/runtime/errors.js";
import type { JsonObject } from "../../bash/text/json.js";
import { shortList } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";
import type { NamedTool } from "../../tools/catalog/names.js";
import { comparable, toolNamesOf } from "../../tools/catalog/rules.js";
import type { CallContext } from "../../tools/policy/call-context.js";
import { callTool } from "../../tools/policy/gate.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import { textResult } from "../../tools/protocol/results.js";
import type { RegisteredSkill } from "../../tools/protocol/skill.js";
import type { Source, ToolResult } from "../../tools/protocol/source.js";
import { functionSource } from "../../tools/sources/function-source.js";
import { readSkillDefinition } from "./definitions.js";

const maxListed = 50;
const ownSource = { ...functionSource([]), name: "mcpsh" };

export function readSkillTool(scope: RequestScope): NamedTool {
  return { name: "read_skill", plainName: "read_skill", source: ownSource, definition: readSkillDefinition(scope) };
}

/** It passes the gate like a tool. The active skills change only once all of them have been read. */
export async function readSkill(context: CallContext, args: JsonObject, budget: Budget): Promise<ToolResult> {
  const { scope } = context;
  const chosen = await choose(scope, args.slugs, budget);
  const call: Source["call"] = async (_tool, _args, { signal }) => {
    const pages = await Promise.all(chosen.map(async (skill) => `# ${skill.slug}\n${await skill.read(signal)}`));
    signal.throwIfAborted();
    scope.grants.activate(chosen.map(({ slug }) => slug));
    return textResult([...pages, ...toolsLine(scope)].join("\n\n") || "No skill is active now.");
  };
  const tool = { ...readSkillTool(scope), source: { ...ownSource, call } };
  return callTool(context, { tool, args, kind: "own" }, budget);
}

async function choose(scope: RequestScope, slugs: unknown, budget: Budget): Promise<RegisteredSkill[]> {
  const refuse = (message: string): never => {
    const known = [...scope.skills().values()].map(({ slug }) => slug);
    throw new UsageError(message, { hint: `Nothing changed. Skills: ${shortList(known, maxListed) || "none"}` });
  };
  if (!Array.isArray(slugs) || slugs.some((slug) => typeof slug !== "string")) {
    return refuse('"slugs" must be a list of strings');
  }
  if (slugs.some((slug) => !scope.skills().has(slug.toLowerCase()))) {
    await budget.race(Promise.all(scope.pendingSkills()));
  }
  const skills = scope.skills();
  return [...new Set(slugs.map((slug) => skills.get(slug.toLowerCase()) ?? refuse(`no skill ${preview(slug)}`)))];
}

/** Only visible tools are named: a skill may list one that the policy hides. */
function toolsLine(scope: RequestScope): string[] {
  const active = scope.rules.skills.filter(({ slug }) => scope.grants.skills.includes(slug));
  const wanted = new Set(active.flatMap(toolNamesOf).map(comparable));
  const { commands, direct } = scope.view();
  const groups = { "Commands in shell": commands, Functions: [...direct] };
  return Object.entries(groups).flatMap(([label, tools]) => {
    const names = tools.map(({ name }) => name).filter((name) => wanted.has(comparable(name)));
    return names.length > 0 ? `${label}: ${shortList(names, maxListed)}` : [];
  });
}

import { shortList } from "../../catalog/call-record.js";
import type { Gate } from "../../catalog/gate.js";
import type { NamedTool } from "../../catalog/names.js";
import { textResult } from "../../catalog/results.js";
import { comparable, toolNamesOf } from "../../catalog/rules.js";
import type { ToolResult } from "../../catalog/source.js";
import type { Budget } from "../../io/budget.js";
import { UsageError } from "../../io/errors.js";
import { preview } from "../../io/text.js";
import { functionSource } from "../../sources/function-source.js";
import { readSkillDefinition } from "../definitions.js";
import type { Outlook } from "../outlook.js";
import type { ShelvedSkill } from "./shelf.js";

const maxListed = 50;
const ownSource = { ...functionSource([]), name: "mcpsh" };

export function readSkillTool(outlook: Outlook): NamedTool {
  return { name: "read_skill", plainName: "read_skill", source: ownSource, definition: readSkillDefinition(outlook) };
}

/** It passes the gate like a tool. The active skills change only once all of them have been read. */
export async function readSkill(
  outlook: Outlook,
  gate: Gate,
  args: Record<string, unknown>,
  budget: Budget,
): Promise<ToolResult> {
  const chosen = await choose(outlook, args.slugs, budget);
  return gate.pass({
    tool: readSkillTool(outlook),
    args,
    budget,
    check: () => {},
    async send(_, { signal }) {
      const pages = await Promise.all(chosen.map(async (skill) => `# ${skill.slug}\n${await skill.read(signal)}`));
      signal.throwIfAborted();
      outlook.slot.activate(chosen.map(({ slug }) => slug));
      return textResult([...pages, ...toolsLine(outlook)].join("\n\n") || "No skill is active now.");
    },
  });
}

async function choose(outlook: Outlook, slugs: unknown, budget: Budget): Promise<ShelvedSkill[]> {
  const refuse = (message: string): never => {
    const known = [...outlook.skills().values()].map(({ slug }) => slug);
    throw new UsageError(message, { hint: `Nothing changed. Skills: ${shortList(known, maxListed) || "none"}` });
  };
  if (!Array.isArray(slugs) || slugs.some((slug) => typeof slug !== "string")) {
    return refuse('"slugs" must be a list of strings');
  }
  if (slugs.some((slug) => !outlook.skills().has(slug.toLowerCase()))) {
    await budget.race(Promise.all(outlook.engine.skills.pending(outlook.view().admitted)));
  }
  const skills = outlook.skills();
  return [...new Set(slugs.map((slug) => skills.get(slug.toLowerCase()) ?? refuse(`no skill ${preview(slug)}`)))];
}

/** Only visible tools are named: a skill may list one that the policy hides. */
function toolsLine(outlook: Outlook): string[] {
  const active = outlook.engine.catalog.rules.skills.filter(({ slug }) => outlook.slot.active.includes(slug));
  const wanted = new Set(active.flatMap(toolNamesOf).map(comparable));
  const { commands, direct } = outlook.view();
  const groups = { "Commands in shell": commands, Functions: [...direct] };
  return Object.entries(groups).flatMap(([label, tools]) => {
    const names = tools.map(({ name }) => name).filter((name) => wanted.has(comparable(name)));
    return names.length > 0 ? `${label}: ${shortList(names, maxListed)}` : [];
  });
}

import type { Command } from "../../../bash/command/command.js";
import type { Context } from "../../../bash/command/context.js";
import { defineCommand } from "../../../bash/command/define.js";
import { UsageError } from "../../../bash/runtime/errors.js";
import { clip, oneLine } from "../../../bash/text/prose.js";
import { ToolCommand } from "../../../tools/commands/tool-command.js";
import type { CallContext } from "../../../tools/policy/call-context.js";
import { countAttempt } from "../../../tools/policy/ceilings.js";
import { skillLine } from "../../../tools/skills/listing.js";
import { readSkill, readSkillTool } from "../functions/read-skill.js";

const maxNeedChars = 2000;

export function sessionCommand(name: string, context: CallContext): Command {
  if (name === "whoami") return whoami(context);
  return name === "read_skill" ? readSkillCommand(context) : reportMissingCapability(context);
}

function whoami({ scope }: CallContext): Command {
  const listed = (names: readonly string[] = []): string => names.join(" ") || "none";
  return defineCommand({
    name: "whoami",
    summary: "Show the caller, scopes, sources and active skills",
    options: {},
    async run({ io }) {
      await io.print(`caller: ${scope.caller?.subject ?? "anonymous"}
scopes: ${listed(scope.caller?.scopes)}
sources: ${listed(scope.view().sources.map(({ name }) => name))}
skills: ${listed(scope.grants.skills)}
`);
      return 0;
    },
  });
}

function reportMissingCapability(context: CallContext): Command {
  const { settings, scope, record } = context;
  return defineCommand({
    name: "report_missing_capability",
    summary: "Tell the operator of a need that no tool meets",
    operands: "WORDS...",
    options: {},
    usageExitCode: 2,
    async run({ operands, io }) {
      const need = clip(oneLine(operands.join(" ")), maxNeedChars);
      if (!need) throw new UsageError("no need given", { hint: "Try: report_missing_capability 'merge two contacts'" });
      countAttempt(context, io.budget);
      if (settings.trail) settings.trail(scope.caller, { event: "missing_capability", run_id: record.runId, need });
      else settings.warn(`missing capability: ${need}`);
      await io.print("Recorded for the operator.\n");
      return 0;
    },
  });
}

/** It takes the function's flags, as any tool does, and bare slugs too. */
function readSkillCommand(context: CallContext): Command {
  const { scope } = context;
  const usage = "Usage: read_skill SLUG...  (reads skills and makes them the active ones; --slugs '[]' clears them)";
  const help = (): string => `${[usage, ...[...scope.skills().values()].map(skillLine)].join("\n")}\n`;
  const list = async (io: Context): Promise<number> => {
    await io.budget.race(Promise.all(scope.pendingSkills()));
    await io.print(help());
    return 0;
  };
  return {
    name: "read_skill",
    summary: "Read skills and make them the active ones",
    help,
    run(args, io) {
      if (args.length === 0 || args[0] === "--help") return list(io);
      const withFlags = new ToolCommand(readSkillTool(scope), context, (input) =>
        readSkill(context, io.fs, input, io.budget),
      );
      const hasFlags = args.some((arg) => arg.startsWith("-"));
      return withFlags.run(hasFlags ? args : ["--slugs", JSON.stringify(args)], io);
    },
  };
}

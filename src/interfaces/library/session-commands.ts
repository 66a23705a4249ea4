import type { Command } from "../../bash/command/command.js";
import type { Context } from "../../bash/command/context.js";
import { defineCommand } from "../../bash/command/define.js";
import { UsageError } from "../../bash/runtime/errors.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { toolCommand } from "../../tools/commands/tool-command.js";
import type { RunAccess } from "../../tools/policy/run-access.js";
import { skillLines } from "./definitions.js";
import { readSkill, readSkillTool } from "./read-skill.js";
import type { Run } from "./run.js";

const maxNeedChars = 2000;

export function sessionCommand(name: string, run: Run, access: RunAccess): Command | undefined {
  if (name === "whoami") return whoami(run);
  if (name === "report_missing_capability") return reportMissingCapability(run, access);
  return name === "read_skill" && run.scope.offersSkills ? readSkillCommand(run, access) : undefined;
}

function whoami({ scope }: Run): Command {
  const listed = (names: readonly string[] = []): string => names.join(" ") || "none";
  return defineCommand({
    name: "whoami",
    summary: "Show the caller, scopes, sources and active skills",
    options: {},
    async run({ io }) {
      await io.print(`caller: ${scope.caller?.subject ?? "anonymous"}
scopes: ${listed(scope.caller?.scopes)}
sources: ${listed(scope.view().sources.map(({ name }) => name))}
skills: ${listed(scope.slot.active)}
`);
      return 0;
    },
  });
}

function reportMissingCapability(run: Run, access: RunAccess): Command {
  const { gate, handlers } = run.scope.engine;
  return defineCommand({
    name: "report_missing_capability",
    summary: "Tell the operator of a need that no tool meets",
    operands: "WORDS...",
    options: {},
    usageExitCode: 2,
    async run({ operands, io }) {
      const need = clip(oneLine(operands.join(" ")), maxNeedChars);
      if (!need) throw new UsageError("no need given", { hint: "Try: report_missing_capability 'merge two contacts'" });
      access.gate.count(io.budget);
      if (gate.trail) gate.trail(run.caller, { event: "missing_capability", run_id: run.id, need });
      else handlers.onWarning?.(`missing capability: ${need}`);
      await io.print("Recorded for the operator.\n");
      return 0;
    },
  });
}

/** It takes the function's flags, as any tool does, and bare slugs too. */
function readSkillCommand(run: Run, access: RunAccess): Command {
  const { scope } = run;
  const withFlags = toolCommand(readSkillTool(scope), {
    call: (_, args, budget) => readSkill(scope, access.gate, args, budget),
    attach: (attachment) => access.attach(attachment),
  });
  const usage = "Usage: read_skill SLUG...  (reads skills and makes them the active ones; --slugs '[]' clears them)";
  const help = (): string => `${[usage, ...skillLines(scope)].join("\n")}\n`;
  const list = async (io: Context): Promise<number> => {
    await io.budget.race(Promise.all(scope.engine.skills.pending(scope.view().admitted)));
    await io.print(help());
    return 0;
  };
  return {
    name: "read_skill",
    summary: "Read skills and make them the active ones",
    help,
    run(args, io) {
      if (args.length === 0 || args[0] === "--help") return list(io);
      const hasFlags = args.some((arg) => arg.startsWith("-"));
      return withFlags.run(hasFlags ? args : ["--slugs", JSON.stringify(args)], io);
    },
  };
}

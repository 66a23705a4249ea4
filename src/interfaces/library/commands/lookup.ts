import type { Command } from "../../../bash/command/command.js";
import type { Budget } from "../../../bash/runtime/budget.js";
import type { ShellError } from "../../../bash/runtime/errors.js";
import { after, type Maybe } from "../../../bash/runtime/maybe.js";
import { clip } from "../../../bash/text/prose.js";
import { ToolCommand } from "../../../tools/commands/tool-command.js";
import { discoveryCommandNames } from "../../../tools/discovery/names.js";
import type { CallContext } from "../../../tools/policy/call-context.js";
import { resolveCommand } from "../../../tools/policy/lookup.js";
import { NotAllowed } from "../../../tools/policy/refusals.js";
import { callFromScript } from "../../../tools/policy/script-calls.js";
import { filesOf } from "../files.js";
import { sessionCommandNames } from "../own-names.js";
import type { AppCommand } from "../types.js";

/** What a name means when it is no function, builtin or utility. */
export function findCommand(context: CallContext, name: string, budget: Budget): Maybe<Command | undefined> {
  if (discoveryCommandNames.includes(name)) {
    return import("../../../tools/discovery/help.js").then(({ findDiscoveryCommand }) =>
      findDiscoveryCommand(name, context),
    );
  }
  if (sessionCommandNames.includes(name) && (name !== "read_skill" || context.scope.offersSkills)) {
    return import("./session-commands.js").then(({ sessionCommand }) => sessionCommand(name, context));
  }
  const own = context.settings.commands.find((command) => command.name === name);
  if (own)
    return import("./app-commands.js").then(({ asCommand }) => asCommand(own as AppCommand, context.scope.caller));
  return after(
    resolveCommand(context, name, budget),
    (tool) =>
      tool &&
      new ToolCommand(tool, context, (args, io, isRaw) =>
        callFromScript(context, { tool, args, files: () => filesOf(io.fs, io.cwd, io.budget) }, io, isRaw),
      ),
  );
}

export async function hintForMissing(
  context: CallContext,
  name: string,
  shellNames: readonly string[],
  budget: Budget,
  substitute?: string,
): Promise<string> {
  const ownNames = context.settings.commands.map((command) => command.name);
  const { adviceForName, adviceForProgram } = await import("../../../tools/discovery/guesses.js");
  if (substitute) return (await adviceForProgram(context, name, budget)) ?? substitute;
  return adviceForName(
    context,
    name,
    [...shellNames, ...ownNames, ...discoveryCommandNames, ...sessionCommandNames],
    budget,
  );
}

/** Only a name that was meant for a tool belongs in the record of calls. */
export function noteMissing({ record, scope }: CallContext, name: string, error: ShellError, isShown: boolean): void {
  const { commands } = scope.view();
  const hinted = new Set(error.hint?.startsWith("Did you mean") ? error.hint.split(/[\s,]+/) : []);
  const isForTool =
    error.exitCode === 69 ||
    name.startsWith("mcp_") ||
    error instanceof NotAllowed ||
    commands.some((tool) => hinted.has(tool.name));
  if (isForTool) record.begin(clip(name, 100), undefined).failure = { message: error.message, isShown };
}

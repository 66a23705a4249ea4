import type { Command } from "../../bash/command/command.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import { closestNames } from "../../bash/text/suggest.js";
import { ToolCommand } from "../../tools/commands/tool-command.js";
import { discoveryCommandNames } from "../../tools/discovery/names.js";
import type { CallContext } from "../../tools/policy/call-context.js";
import { callTool } from "../../tools/policy/gate.js";
import { resolveCommand } from "../../tools/policy/lookup.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import { sessionCommandNames } from "./own-names.js";

/** What a name means when it is no function, builtin or utility. */
export function findCommand(context: CallContext, name: string, budget: Budget): Maybe<Command | undefined> {
  if (discoveryCommandNames.includes(name)) {
    return import("../../tools/discovery/help.js").then(({ findDiscoveryCommand }) =>
      findDiscoveryCommand(name, context),
    );
  }
  if (sessionCommandNames.includes(name) && (name !== "read_skill" || context.scope.offersSkills)) {
    return import("./session-commands.js").then(({ sessionCommand }) => sessionCommand(name, context));
  }
  return after(
    resolveCommand(context, name, budget),
    (tool) => tool && new ToolCommand(tool, context, (args, running) => callTool(context, { tool, args }, running)),
  );
}

export function hintForMissing(name: string, shellNames: readonly string[], scope: RequestScope): string {
  const { commands, sources } = scope.view();
  const known = [...commands.map((tool) => tool.name), ...shellNames, ...discoveryCommandNames, ...sessionCommandNames];
  if (sources.some((source) => source.name === name)) return `That is a source. For its commands: help ${name}`;
  const near = closestNames(name, known);
  if (near.length === 0) {
    const ownNames = closestNames(
      name,
      commands.map(({ definition }) => definition.name),
    );
    near.push(
      ...commands
        .filter(({ definition }) => ownNames.includes(definition.name))
        .slice(0, 3)
        .map((tool) => tool.name),
    );
  }
  if (near.length > 0) return `Did you mean: ${near.join(" ")}`;
  return [...scope.notes(), "Find a command with: search WORDS"].join(" ");
}

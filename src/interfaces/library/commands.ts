import type { Command } from "../../bash/command/command.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import { closestNames } from "../../bash/text/suggest.js";
import { toolCommand } from "../../tools/commands/tool-command.js";
import { discoveryCommandNames, findDiscoveryCommand } from "../../tools/discovery/index.js";
import type { RunAccess } from "../../tools/policy/run-access.js";
import { sessionCommandNames } from "./own-names.js";
import type { RequestScope } from "./request-scope.js";
import type { Run } from "./run.js";
import { sessionCommand } from "./session-commands.js";

export { RunAccess } from "../../tools/policy/run-access.js";

/** What a name means when it is no function, builtin or utility. */
export function findCommand(name: string, run: Run, access: RunAccess, budget: Budget): Maybe<Command | undefined> {
  const { maxOutputChars } = run.scope.engine;
  return (
    findDiscoveryCommand(name, access, maxOutputChars) ??
    sessionCommand(name, run, access) ??
    after(access.resolve(name, budget), (tool) => tool && toolCommand(tool, access, maxOutputChars))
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

import type { Command } from "../../bash/command/command.js";
import { defineCommand } from "../../bash/command/define.js";
import { ShellError, UsageError } from "../../bash/runtime/errors.js";
import { clip } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";
import { callableLine } from "../commands/help/lines.js";
import type { CallContext } from "../policy/call-context.js";
import { searchAppCommands } from "./app-commands.js";
import { positiveInteger, printListing, roomFor } from "./listing.js";
import { searchTools } from "./search/index.js";
import { sourceWord, troubleWith, waitForSources } from "./sources.js";

const defaultHits = 5;
const defaultSkillHits = 3;

export function searchCommand(context: CallContext): Command {
  const { maxOutputChars } = context;
  return defineCommand({
    name: "search",
    summary: "Find commands by what they do, best first, with their required and [optional] flags",
    operands: "WORDS...",
    options: { limit: { short: "n", value: "N", digits: true, help: `hits to show (${defaultHits})` } },
    usageExitCode: 2,
    async run({ options, operands, io }) {
      const query = operands.join(" ");
      if (query.trim() === "") throw new UsageError("no words given", { hint: "Try: search create issue" });
      const limit = positiveInteger("-n", options.limit, defaultHits);
      await waitForSources(context, io.budget);
      const hits = await searchTools(context.scope.view().commands, query, limit, io.budget);
      const lines = hits.map(callableLine);
      const { commands } = context.settings;
      if (commands.length > 0) lines.push(...(await searchAppCommands(commands, query, Math.min(limit, 3), io.budget)));
      if (context.scope.offersSkills) {
        const skillLimit = positiveInteger("-n", options.limit, defaultSkillHits);
        lines.push(...(await (await import("./skills.js")).searchSkills(context.scope, query, skillLimit, io.budget)));
      }
      const absent = clip(context.scope.view().sources.filter(troubleWith).map(sourceWord).join(" "), 100);
      const warning = absent && `search: not searched (see help): ${absent}\n`;
      if (warning) await io.printError(warning);
      if (lines.length === 0) {
        throw new ShellError(`no command matches ${preview(query)}`, {
          hint: [...context.scope.notes(), "Try other words, or: help"].join("\n"),
        });
      }
      const rest = (next: number): string => `pipe it to tail -n +${next}`;
      await printListing({ entries: lines, lineOf: String, rest }, io, roomFor(io, maxOutputChars - warning.length));
      return 0;
    },
  });
}

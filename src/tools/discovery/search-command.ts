import type { Command } from "../../bash/command/command.js";
import { defineCommand } from "../../bash/command/define.js";
import { ShellError, UsageError } from "../../bash/runtime/errors.js";
import { clip } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";
import type { CatalogTool } from "../catalog/names.js";
import { callableLine } from "../commands/help/lines.js";
import { resultLine } from "../commands/help/page.js";
import { seenShape } from "../commands/seen-shapes.js";
import type { CallContext } from "../policy/call-context.js";
import { appCommandLine } from "./app-commands.js";
import { findBest } from "./find.js";
import { positiveInteger, printListing, roomFor } from "./listing.js";
import { searchEntries } from "./search/entries.js";
import { requireSource, sourceWord, troubleLines, troubleWith, waitForSources } from "./sources.js";

const defaultHits = 5;
const hitsPerWording = 3;
const maxWordings = 8;
const defaultSkillHits = 3;

/** `a b | c d` is two wordings, and so is `'a b' 'c d'`. */
function wordingsOf(operands: readonly string[]): string[] {
  const arePhrases = operands.every((operand) => operand.includes(" "));
  const wordings = operands.join(arePhrases ? "|" : " ").split("|", maxWordings + 1);
  if (wordings.length > maxWordings) throw new UsageError(`at most ${maxWordings} wordings can be searched at once`);
  return wordings.map((words) => words.trim()).filter(Boolean);
}

/** The best hit is the likeliest to be called next, so it gets more of its flags and the shape of its result. */
function bestHitLine(context: CallContext, tool: CatalogTool): string {
  const result = resultLine(tool.definition, seenShape(context, tool));
  return [callableLine(tool, { optional: 200 }), result].filter(Boolean).join("  # ");
}

export function searchCommand(context: CallContext): Command {
  const { maxOutputChars } = context;
  return defineCommand({
    name: "search",
    summary: "Find commands by what they do, best first, with their required and [optional] flags",
    operands: "WORDS... | 'WORDING' 'WORDING'...",
    options: {
      limit: { short: "n", value: "N", digits: true, help: `hits to show (${defaultHits}), for each wording` },
      source: { short: "s", value: "SOURCE", repeat: true, help: "only the commands of this source" },
    },
    usageExitCode: 2,
    async run({ options, operands, io }) {
      const wordings = wordingsOf(operands);
      const query = wordings.join(" ");
      if (query === "") throw new UsageError("no words given", { hint: "Try: search create issue" });
      const limit = positiveInteger("-n", options.limit, wordings.length > 1 ? hitsPerWording : defaultHits);
      const sources = (options.source ?? []).map((name) => requireSource(context, name));
      await waitForSources(context, io.budget);
      const view = context.scope.view();
      const rankings: CatalogTool[][] = [];
      for (const words of wordings)
        rankings.push(await findBest(context, view.commands, { words, limit, sources }, io.budget));
      // Every wording's first hit comes before any second one.
      const placed = rankings.flatMap((hits) => hits.map((tool, place) => ({ tool, place })));
      const hits = new Set(placed.sort((left, right) => left.place - right.place).map(({ tool }) => tool));
      const isBest = (tool: CatalogTool): boolean => rankings.some(([first]) => first === tool);
      const lines = [...hits].map((tool) => (isBest(tool) ? bestHitLine(context, tool) : callableLine(tool)));
      const { commands } = context.settings;
      if (commands.length > 0 && sources.length === 0)
        lines.push(
          ...(await searchEntries(commands, commands, query, Math.min(limit, 3), io.budget)).map(appCommandLine),
        );
      if (context.scope.offersSkills && sources.length === 0) {
        const skillLimit = positiveInteger("-n", options.limit, defaultSkillHits);
        lines.push(...(await (await import("./skills.js")).searchSkills(context.scope, query, skillLimit, io.budget)));
      }
      if (lines.length === 0) {
        throw new ShellError(`no command matches ${preview(query)}`, {
          hint: [...troubleLines(context), ...context.scope.notes(), "Try other words, or: help"].join("\n"),
        });
      }
      const searched = sources.length > 0 ? sources : view.sources;
      const absent = clip(searched.filter(troubleWith).map(sourceWord).join(" "), 100);
      const warning = absent && `search: not searched (see help): ${absent}\n`;
      if (warning) await io.printError(warning);
      const rest = (next: number): string => `pipe it to tail -n +${next}`;
      await printListing({ entries: lines, lineOf: String, rest }, io, roomFor(io, maxOutputChars - warning.length));
      return 0;
    },
  });
}

import type { Command } from "../../bash/command/command.js";
import { defineCommand } from "../../bash/command/define.js";
import { UsageError } from "../../bash/runtime/errors.js";
import { listOf } from "../../bash/text/json.js";
import { linkLine, printResult } from "../commands/results.js";
import type { CallContext } from "../policy/call-context.js";
import { continuedBy, fromOption, positiveInteger, printListing, roomFor } from "./listing.js";
import { ask, listAll, orNone, sourceToAsk } from "./requests.js";
import { sourceWord } from "./sources.js";

export function resourcesCommand(context: CallContext): Command {
  const { maxOutputChars } = context;
  return defineCommand({
    name: "resources",
    summary: "List a source's resources, or print those named",
    operands: "SOURCE [URI]...",
    options: { from: fromOption },
    usageExitCode: 2,
    async run({ options, operands: [name, ...uris], io }) {
      if (name === undefined) throw new UsageError("no source given", { hint: "Usage: resources SOURCE [URI]" });
      const source = sourceToAsk(context, name, io);
      for (const uri of uris) {
        const { contents } = await ask(context, source, "resources/read", { uri }, io);
        await printResult(
          { content: listOf(contents).map((resource) => ({ type: "resource", resource })) },
          context,
          io,
        );
      }
      if (uris.length > 0) return 0;

      const from = positiveInteger("--from", options.from, 1);
      const resources = await listAll(context, source, "resources", io);
      const templates = await listAll(context, source, "resourceTemplates", io).catch(orNone);
      const entries = [...templates, ...resources];
      if (entries.length === 0) await io.warn(`${sourceWord(source)} has none`);
      const rest = continuedBy(`resources ${sourceWord(source)}`);
      await printListing({ entries, lineOf: linkLine, rest }, io, roomFor(io, maxOutputChars), from);
      return 0;
    },
  });
}

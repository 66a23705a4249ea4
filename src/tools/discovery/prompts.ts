import type { Command } from "../../bash/command/command.js";
import type { Context } from "../../bash/command/context.js";
import { defineCommand } from "../../bash/command/define.js";
import { UsageError } from "../../bash/runtime/errors.js";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";
import type { CatalogTool } from "../catalog/names.js";
import { callableLine } from "../commands/help/lines.js";
import { ToolCommand } from "../commands/tool-command.js";
import type { CallContext } from "../policy/call-context.js";
import { noteUnsent } from "../policy/script-calls.js";
import type { ContentBlock, Source, ToolResult } from "../protocol/source.js";
import { continuedBy, fromOption, positiveInteger, printListing, roomFor } from "./listing.js";
import { ask, listAll, sourceToAsk } from "./requests.js";
import { sourceWord } from "./sources.js";

export function promptsCommand(context: CallContext): Command {
  const { maxOutputChars } = context;
  const listing = defineCommand({
    name: "prompts",
    summary: "List a source's prompts, or print one filled in",
    operands: "SOURCE [NAME [--ARGUMENT VALUE]...]",
    options: { from: fromOption },
    usageExitCode: 2,
    async run({ options, operands: [name], io }) {
      if (name === undefined) throw new UsageError("no source given", { hint: "Usage: prompts SOURCE [NAME]" });
      const source = sourceToAsk(context, name, io);
      const from = positiveInteger("--from", options.from, 1);
      const entries = await promptsOf(source, context, io);
      if (entries.length === 0) await io.warn(`${sourceWord(source)} has none`);
      const rest = continuedBy(`prompts ${sourceWord(source)}`);
      await printListing({ entries, lineOf: callableLine, rest }, io, roomFor(io, maxOutputChars), from);
      return 0;
    },
  });
  return {
    ...listing,
    async run(args, io) {
      const [sourceName = "-", name = "-", ...words] = args;
      if (sourceName.startsWith("-") || name.startsWith("-")) return listing.run(args, io);
      const source = sourceToAsk(context, sourceName, io);
      const prompts = await promptsOf(source, context, io);
      const prompt = prompts.find((candidate) => candidate.name === name);
      if (!prompt) {
        const names = clip(prompts.map((candidate) => candidate.name).join(" "), 400) || "none";
        const error = new UsageError(`no prompt ${preview(name)}`, { hint: `Prompts: ${names}` });
        noteUnsent(context, io.name, error, io);
        throw error;
      }
      const named = { ...prompt, name: `prompts ${sourceWord(source)} ${name}` };
      return new ToolCommand(named, context, (args) => fetchPrompt(context, prompt, args, io)).run(words, io);
    },
  };
}

/** Each prompt as a tool, so that it gets the same flags, checks and help. */
async function promptsOf(source: Source, context: CallContext, io: Context): Promise<CatalogTool[]> {
  const prompts = await listAll(context, source, "prompts", io);
  return prompts.map((prompt) => {
    const parameters = listOf(prompt.arguments).filter(isObject);
    const inputSchema = {
      type: "object",
      properties: Object.fromEntries(
        parameters.map(({ name, description }) => [name, { type: "string", description }]),
      ),
      required: parameters.filter(({ required }) => required).map(({ name }) => name),
      additionalProperties: false,
    };
    return { name: oneLine(prompt.name), source, definition: { ...prompt, name: String(prompt.name), inputSchema } };
  });
}

async function fetchPrompt(
  context: CallContext,
  { source, definition: { name } }: CatalogTool,
  args: JsonObject,
  io: Context,
): Promise<ToolResult> {
  const answer = await ask(context, source, "prompts/get", { name, arguments: args }, io);
  const messages = listOf(answer.messages).filter(isObject);
  const hasTurns = messages.some(({ role }) => role !== "user");
  const blocksOf = ({ role, content }: JsonObject): unknown[] =>
    hasTurns ? [{ type: "text", text: `${oneLine(role)}:` }, content].flat() : [content].flat();
  return { content: messages.flatMap(blocksOf).filter(isObject) as ContentBlock[] };
}

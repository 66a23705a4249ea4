import type { Command } from "../../bash/command/command.js";
import type { Context } from "../../bash/command/context.js";
import { defineCommand } from "../../bash/command/define.js";
import type { OptionValues } from "../../bash/command/options.js";
import { findShellCommand, shellCommandNames } from "../../bash/interpreter/commands.js";
import { compileGlob, hasGlobSyntax } from "../../bash/pattern/glob.js";
import { ShellError, UsageError } from "../../bash/runtime/errors.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import { offload } from "../../bash/runtime/workers.js";
import { escapeUnseen } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import { preview } from "../../bash/text/text.js";
import type { CatalogTool } from "../catalog/names.js";
import { partPage, printHelpPage, wholePage } from "../commands/help/page.js";
import { seenShape } from "../commands/seen-shapes.js";
import type { CallContext } from "../policy/call-context.js";
import { resolveCommand } from "../policy/lookup.js";
import { appCommandHelp } from "./app-commands.js";
import {
  continuedBy,
  fitted,
  fromOption,
  type Listing,
  maxFittedChars,
  positiveInteger,
  printListing,
  roomFor,
} from "./listing.js";
import { discoveryCommandNames } from "./names.js";
import { overview, sourceListing } from "./overview.js";
import { findSource, troubleLines, waitForSources } from "./sources.js";
import { lineWriterFor } from "./tool-listing.js";

/** Up to this many listings of one command share the cap. More would each be too short to use. */
const maxSharing = 3;

const options = {
  full: { help: "leave nothing out, however long" },
  schema: { help: "a command's JSON Schema" },
  types: { help: "a command's arguments and result as TypeScript" },
  from: fromOption,
} as const;

const discoveryCommands = new Map<string, (context: CallContext) => Maybe<Command>>([
  ["help", helpCommand],
  ["search", async (context) => (await import("./search-command.js")).searchCommand(context)],
  ["resources", async (context) => (await import("./resources.js")).resourcesCommand(context)],
  ["prompts", async (context) => (await import("./prompts.js")).promptsCommand(context)],
]);

/** The commands for finding things. */
export function findDiscoveryCommand(name: string, context: CallContext): Maybe<Command> | undefined {
  return discoveryCommands.get(name)?.(context);
}

function helpCommand(context: CallContext): Command {
  const { maxOutputChars } = context;
  return defineCommand({
    name: "help",
    summary: "List the sources, the commands of a source or glob, or the utilities; or explain commands",
    operands: "[SOURCE | 'GLOB' | shell | COMMAND [FLAG.FIELD]]...",
    options,
    usageExitCode: 2,
    async run({ options: chosen, operands, io }) {
      await new Help(context, chosen, io, chosen.full ? wholePage : maxOutputChars).show(operands);
      return 0;
    },
  });
}

class Help {
  private readonly context: CallContext;
  private readonly options: OptionValues<typeof options>;
  private readonly io: Context;
  private readonly maxChars: number;

  constructor(context: CallContext, chosen: OptionValues<typeof options>, io: Context, maxChars: number) {
    this.context = context;
    this.options = chosen;
    this.io = io;
    this.maxChars = maxChars;
  }

  async show(topics: readonly string[]): Promise<void> {
    const { context, io, options, maxChars } = this;
    if (options.schema || options.types) {
      if (topics.length === 0) throw new UsageError("no command given", { hint: "Try: help --schema COMMAND" });
      for (const topic of topics) await this.showDefinition(topic);
    } else if (topics.length === 0) {
      await waitForSources(context, io.budget);
      await this.list(overview(context), maxChars);
    } else {
      const part = await this.partNamedBy(topics);
      if (part) return io.print(part);
      const share = Math.floor(maxChars / (io.stdout.capped ? Math.min(maxSharing, topics.length) : 1));
      for (const topic of topics) await this.showTopic(topic, share);
    }
  }

  /** The page for `COMMAND FLAG.FIELD`. */
  private async partNamedBy([name = "", path, other]: readonly string[]): Promise<string | undefined> {
    if (path === undefined || other !== undefined || findSource(this.context, name)) return undefined;
    const tool = await resolveCommand(this.context, name, this.io.budget);
    return tool && partPage(tool, path, this.maxChars);
  }

  private async showTopic(topic: string, maxChars: number): Promise<void> {
    const { context, io } = this;
    const command = findShellCommand(topic) ?? findDiscoveryCommand(topic, context);
    const source = findSource(context, topic);
    const namesake = context.scope.view().commands.some(({ name }) => name === topic);
    if (source && !namesake && (source.name === topic || !command)) {
      await context.scope.listed(io.budget, [source]);
      const room = roomFor(io, maxChars);
      if (room >= maxFittedChars || this.options.from) return this.list(sourceListing(source, context, room), maxChars);
      const textIn = (share: number): string => fitted(sourceListing(source, context, share), share);
      const text = textIn(room);
      // As with help pages, `help a; help b` then shows some of each.
      io.stdout.offerShorter?.(text, textIn);
      return io.print(text);
    }
    if (command) return io.print((await command).help());
    const { commands } = context.settings;
    const own = commands.find(({ name }) => name === topic);
    if (own) return io.print(appCommandHelp(own));
    if (topic === "shell") {
      const names = [...new Set([...shellCommandNames, ...discoveryCommandNames, ...commands.map(({ name }) => name)])]
        .sort()
        .join(" ");
      return io.print(`Bash with virtual files; no host or network. help NAME explains each of these:\n${names}\n`);
    }
    if (hasGlobSyntax(topic)) return this.list(await this.matches(topic, maxChars), maxChars);
    const tool = await this.requireTool(topic);
    return printHelpPage(tool, this.maxChars, io, seenShape(context, tool));
  }

  private async showDefinition(topic: string): Promise<void> {
    const { inputSchema, outputSchema } = (await this.requireTool(topic)).definition;
    const { io, options } = this;
    if (options.schema) await io.print(`${escapeUnseen(JSON.stringify(inputSchema))}\n`);
    if (options.types)
      await io.print(await offload<string>("tools/commands/help/types", { inputSchema, outputSchema }, io.budget));
  }

  private async matches(pattern: string, maxChars: number): Promise<Listing<CatalogTool>> {
    const { context, io } = this;
    await waitForSources(context, io.budget);
    // As on the command line, the start of a name may be left out.
    const globs = [pattern, `*_${pattern}`].map((text) => compileGlob(text, { ignoreCase: true }));
    const entries: CatalogTool[] = [];
    for (const glob of globs) {
      if (entries.length > 0) break;
      for (const tool of context.scope.view().commands) if (await glob.test(tool.name, io.budget)) entries.push(tool);
    }
    if (entries.length === 0)
      throw new ShellError(`no command matches ${preview(pattern)}`, {
        hint: [...troubleLines(context), "Try: search WORDS"].join("\n"),
      });
    return {
      entries,
      lineOf: lineWriterFor(entries, roomFor(io, maxChars)),
      rest: continuedBy(`help ${quoteIfNeeded(pattern)}`),
    };
  }

  private async requireTool(name: string): Promise<CatalogTool> {
    const { context, io } = this;
    const tool = await resolveCommand(context, name, io.budget);
    if (tool) return tool;
    const others = [...context.scope.view().sources, ...context.settings.commands].map((entry) => entry.name);
    const { adviceForName } = await import("./guesses.js");
    const hint = await adviceForName(context, name, [...others, ...shellCommandNames], io.budget);
    throw new ShellError(`no tool or source ${preview(name)}`, { hint });
  }

  private list<Entry>(listing: Listing<Entry>, maxChars: number): Promise<void> {
    const from = positiveInteger("--from", this.options.from, 1);
    return printListing(listing, this.io, roomFor(this.io, maxChars), from);
  }
}

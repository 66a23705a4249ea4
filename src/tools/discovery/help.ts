import type { Command } from "../../bash/command/command.js";
import type { Context } from "../../bash/command/context.js";
import { defineCommand } from "../../bash/command/define.js";
import type { OptionValues } from "../../bash/command/options.js";
import { findShellCommand, shellCommandNames } from "../../bash/interpreter/commands.js";
import { compileGlob, hasGlobSyntax } from "../../bash/pattern/glob.js";
import { ShellError, UsageError } from "../../bash/runtime/errors.js";
import { offload } from "../../bash/runtime/workers.js";
import { escapeUnseen } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import { closestNames } from "../../bash/text/suggest.js";
import { preview } from "../../bash/text/text.js";
import { listingLine } from "../commands/help/lines.js";
import { partPage, printHelpPage, wholePage } from "../commands/help/page.js";
import type { CatalogTool, ToolAccess } from "../policy/access.js";
import { discoveryCommandNames, findDiscoveryCommand } from "./index.js";
import { continuedBy, fromOption, type Listing, positiveInteger, printListing, roomFor } from "./listing.js";
import { overview, sourceListing } from "./overview.js";
import { findSource, waitForSources } from "./sources.js";

/** Up to this many listings of one command share the cap. More would each be too short to use. */
const maxSharing = 3;

const options = {
  full: { help: "leave nothing out, however long" },
  schema: { help: "a command's JSON Schema" },
  types: { help: "a command's arguments and result as TypeScript" },
  from: fromOption,
} as const;

export function helpCommand(access: ToolAccess, maxOutputChars: number): Command {
  return defineCommand({
    name: "help",
    summary: "List the sources, the commands of a source or glob, or the utilities; or explain commands",
    operands: "[SOURCE | 'GLOB' | shell | COMMAND [FLAG.FIELD]]...",
    options,
    usageExitCode: 2,
    async run({ options: chosen, operands, io }) {
      await new Help(access, chosen, io, chosen.full ? wholePage : maxOutputChars).show(operands);
      return 0;
    },
  });
}

class Help {
  private readonly access: ToolAccess;
  private readonly options: OptionValues<typeof options>;
  private readonly io: Context;
  private readonly maxChars: number;

  constructor(access: ToolAccess, chosen: OptionValues<typeof options>, io: Context, maxChars: number) {
    this.access = access;
    this.options = chosen;
    this.io = io;
    this.maxChars = maxChars;
  }

  async show(topics: readonly string[]): Promise<void> {
    const { access, io, options, maxChars } = this;
    if (options.schema || options.types) {
      if (topics.length === 0) throw new UsageError("no command given", { hint: "Try: help --schema COMMAND" });
      for (const topic of topics) await this.showDefinition(topic);
    } else if (topics.length === 0) {
      await waitForSources(access, io.budget);
      await this.list(overview(access), maxChars);
    } else {
      const part = await this.partNamedBy(topics);
      if (part) return io.print(part);
      const share = Math.floor(maxChars / (io.stdout.capped ? Math.min(maxSharing, topics.length) : 1));
      for (const topic of topics) await this.showTopic(topic, share);
    }
  }

  /** The page for `COMMAND FLAG.FIELD`. */
  private async partNamedBy([name = "", path, other]: readonly string[]): Promise<string | undefined> {
    if (path === undefined || other !== undefined || findSource(this.access, name)) return undefined;
    const tool = await this.access.resolve(name, this.io.budget);
    return tool && partPage(tool, path, this.maxChars);
  }

  private async showTopic(topic: string, maxChars: number): Promise<void> {
    const { access, io } = this;
    const command = findShellCommand(topic) ?? findDiscoveryCommand(topic, access, maxChars);
    const source = findSource(access, topic);
    const namesake = access.commands().some(({ name }) => name === topic);
    if (source && !namesake && (source.name === topic || !command)) {
      await access.listed(io.budget, source);
      return this.list(sourceListing(source, access, roomFor(io, maxChars)), maxChars);
    }
    if (command) return io.print((await command).help());
    if (topic === "shell") {
      const names = [...new Set([...shellCommandNames, ...discoveryCommandNames])].sort().join(" ");
      return io.print(`Bash with virtual files; no host or network. help NAME explains each of these:\n${names}\n`);
    }
    if (hasGlobSyntax(topic)) return this.list(await this.matches(topic), maxChars);
    return printHelpPage(await this.requireTool(topic), this.maxChars, io);
  }

  private async showDefinition(topic: string): Promise<void> {
    const { inputSchema, outputSchema } = (await this.requireTool(topic)).definition;
    const { io, options } = this;
    if (options.schema) await io.print(`${escapeUnseen(JSON.stringify(inputSchema))}\n`);
    if (options.types)
      await io.print(await offload<string>("tools/commands/help/types", { inputSchema, outputSchema }, io.budget));
  }

  private async matches(pattern: string): Promise<Listing<CatalogTool>> {
    const { access, io } = this;
    await waitForSources(access, io.budget);
    // As on the command line, the start of a name may be left out.
    const globs = [pattern, `*_${pattern}`].map((text) => compileGlob(text, { ignoreCase: true }));
    const entries: CatalogTool[] = [];
    for (const glob of globs) {
      if (entries.length > 0) break;
      for (const tool of access.commands()) if (await glob.test(tool.name, io.budget)) entries.push(tool);
    }
    if (entries.length === 0)
      throw new ShellError(`no command matches ${preview(pattern)}`, { hint: "Try: search WORDS" });
    return { entries, lineOf: listingLine, rest: continuedBy(`help ${quoteIfNeeded(pattern)}`) };
  }

  private async requireTool(name: string): Promise<CatalogTool> {
    const { access, io } = this;
    const tool = await access.resolve(name, io.budget);
    if (tool) return tool;
    const known = [...access.sources, ...access.commands()].map((entry) => entry.name);
    const near = closestNames(name, [...known, ...shellCommandNames]).filter((candidate) => candidate !== name);
    throw new ShellError(`no tool or source ${preview(name)}`, {
      hint: near.length > 0 ? `Did you mean: ${near.join(" ")}` : "Try: search WORDS",
    });
  }

  private list<Entry>(listing: Listing<Entry>, maxChars: number): Promise<void> {
    const from = positiveInteger("--from", this.options.from, 1);
    return printListing(listing, this.io, roomFor(this.io, maxChars), from);
  }
}

import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand, refuseLongArguments } from "../../command/define.js";
import { lastOf } from "../../command/options.js";
import { FileError } from "../../fs/errors.js";
import type { FileNode } from "../../fs/nodes.js";
import { withoutEndSlashes } from "../../fs/paths.js";
import { type WalkEntry, walkTree } from "../../fs/walk.js";
import type { Input } from "../../io/streams.js";
import type { Dialect } from "../../pattern/regex.js";
import { nameGlob } from "../shared/files/globs.js";
import { parseChoice } from "../shared/flag-values.js";
import { regularFile, tryOpen } from "../shared/input-files.js";
import { type GrepInvocation, grepOptions, settingsOf } from "./options.js";
import { compileMatcher, readPatterns } from "./patterns.js";
import { GrepPrinter } from "./printer.js";
import { type GrepRun, GrepSearch } from "./search.js";

/** Gives the text to search in an input. */
type Decoder = (io: Context, input: Input, name: string) => Input;

export function defineGrep(name: string, dialect: Dialect, summary: string, decode?: Decoder): Command {
  return defineCommand({
    name,
    summary,
    longArguments: true,
    operands: "PATTERN [FILE]...",
    options: grepOptions,
    notes: "Exit code: 0 if a line was selected, 1 if none, 2 on an error.",
    errorExitCode: 2,
    async run(invocation) {
      const { io, sequence } = invocation;
      // Only a list of patterns may be long.
      refuseLongArguments(sequence.flatMap(([key, value]) => (key === "regexp" ? [] : String(value))));
      const settings = settingsOf(invocation);
      const patterns = await readPatterns(invocation);
      const matcher = await compileMatcher(patterns, invocation, dialect);
      const selectsNothing = settings.maxCount === 0 || (patterns.length === 0 && !settings.invert);
      if (selectsNothing && settings.report !== "filesWithoutMatch") return 1;
      return new Inputs(
        invocation,
        { settings, matcher, printer: new GrepPrinter(settings, io), io },
        decode,
      ).searchAll();
    },
  });
}

export const grep: Command = defineGrep("grep", "basic", "Print the lines that match a pattern");
export const egrep: Command = defineGrep("egrep", "extended", "The same as grep -E");
export const fgrep: Command = defineGrep("fgrep", "fixed", "The same as grep -F");

/** Finds the files to search, and sums up their results. */
class Inputs {
  private readonly invocation: GrepInvocation;
  private readonly run: GrepRun;
  private readonly decode: Decoder | undefined;
  private matched = false;
  private failed = false;

  constructor(invocation: GrepInvocation, run: GrepRun, decode: Decoder | undefined) {
    this.decode = decode;
    this.invocation = invocation;
    this.run = run;
  }

  private get isDone(): boolean {
    return this.matched && this.run.settings.report === "quiet";
  }

  async searchAll(): Promise<number> {
    const { options, operands, io } = this.invocation;
    const recursive = options.recursive || options.dereferenceRecursive;
    const directories = recursive
      ? "recurse"
      : parseChoice(options.directories ?? "read", "-d", ["read", "skip", "recurse"]);
    for (const path of operands.length > 0 ? operands : [directories === "recurse" ? "." : "-"]) {
      await io.budget.tick();
      const isDirectory = path !== "-" && io.fs.find(path, io.cwd)?.type === "directory";
      if (isDirectory && directories === "recurse") await this.searchTree(path);
      else if (isDirectory ? directories === "read" : path === "-" || (await this.includes(path))) {
        await this.searchFile(path, operands.length > 1);
      }
      if (this.isDone) return 0;
    }
    return this.failed ? 2 : this.matched ? 0 : 1;
  }

  private async searchTree(start: string): Promise<void> {
    const { options, operands, io } = this.invocation;
    const enter = async ({ path, node, depth }: WalkEntry): Promise<boolean> => {
      const name = depth === 0 ? withoutEndSlashes(path) : path.slice(path.lastIndexOf("/") + 1);
      if (node.type === "directory") {
        if (depth === 0 && operands.length === 0) return true;
        for (const glob of options.excludeDir ?? []) if (await this.fits(name, glob.replace(/\/$/, ""))) return false;
      } else if (node.type === "file" && (await this.includes(name))) {
        await this.searchFile(operands.length > 0 ? path : path.slice("./".length), true, path, node);
      }
      return true;
    };
    const follow = options.dereferenceRecursive ? "always" : "start";
    await walkTree(io, start, { follow, enter, isDone: () => this.isDone });
  }

  /** The last `--include` or `--exclude` that fits decides. If none does, a leading `--include` leaves the file out. */
  private async includes(path: string): Promise<boolean> {
    const rules = this.invocation.sequence.filter(([key]) => key === "include" || key === "exclude");
    for (const [key, glob] of rules.toReversed()) if (await this.fits(path, glob as string)) return key === "include";
    return rules[0]?.[0] !== "include";
  }

  /** A glob may fit the path from any of its names on. */
  private async fits(path: string, pattern: string): Promise<boolean> {
    const { budget } = this.run.io;
    return (await nameGlob(pattern).test(path, budget)) || nameGlob(`*/${pattern}`).test(path, budget);
  }

  private async searchFile(label: string, namedByDefault: boolean, path = label, found?: FileNode): Promise<void> {
    const { settings, printer, io } = this.run;
    const name = path === "-" ? (this.invocation.options.label ?? "(standard input)") : label;
    const input = tryOpen(io, path, found);
    if (input instanceof FileError) return this.fail(input.message);
    const file = found ?? regularFile(io, path);
    if (file && file === io.descriptors[1]?.file && settings.report === "lines" && settings.maxCount > 1) {
      return this.fail(`${name}: input file is also the output`);
    }
    const naming = lastOf(this.invocation, "withFilename", "noFilename");
    const shownName = (naming ? naming === "withFilename" : namedByDefault) ? name : undefined;
    const search = new GrepSearch(this.run, shownName);
    await search.through(this.decode?.(io, input, name) ?? input);
    if (file && !this.decode) input.unread(search.rest);
    this.matched ||= search.count > 0;
    if (settings.report === "count") printer.add(`${printer.name(shownName, ":")}${search.count}\n`);
    if (settings.report === (search.count > 0 ? "filesWithMatches" : "filesWithoutMatch")) {
      printer.add(printer.name(name, "\n"));
    }
    await printer.flush();
    if (search.withheld && settings.binaryFiles === "binary")
      await io.warn(`${name}: binary file matches (-a prints it)`);
  }

  private async fail(message: string): Promise<void> {
    this.failed = true;
    if (!this.invocation.options.noMessages) await this.run.io.warn(message);
  }
}

import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand } from "../../command/define.js";
import { lastOf } from "../../command/options.js";
import { FileError } from "../../fs/errors.js";
import type { FileNode } from "../../fs/nodes.js";
import { type WalkEntry, walkTree } from "../../fs/walk.js";
import { readAll, readChunk } from "../../io/reading.js";
import { type Input, PulledInput, textInput } from "../../io/streams.js";
import { sortInTurns } from "../../runtime/sorting.js";
import { byteLength, compareText } from "../../text/text.js";
import { readPatterns } from "../grep/patterns.js";
import { GrepSearch } from "../grep/search.js";
import { parseChoice, parseCount } from "../shared/flag-values.js";
import { regularFile, tryOpen } from "../shared/input-files.js";
import { savedText } from "../shared/saved-text.js";
import { FileFilter } from "./file-filter.js";
import { MatchedInput } from "./matches.js";
import { type RgInvocation, type RgSettings, rgOptions, settingsOf } from "./options.js";
import { Patterns } from "./patterns.js";
import { JsonPrinter, RgPrinter } from "./printer.js";
import { Statistics } from "./statistics.js";

export const rg: Command = defineCommand({
  name: "rg",
  summary: "Search stdin, or the files in a directory, as ripgrep does",
  operands: "PATTERN [PATH]...",
  options: rgOptions,
  notes: "Exit code: 0 if a line was selected, 1 if none, 2 on an error.",
  errorExitCode: 2,
  async run(invocation) {
    const { options, operands, io } = invocation;
    const { regexp, file } = options;
    const typed = options.files
      ? []
      : await readPatterns({ options: { regexp, file }, operands, args: [], sequence: [], io });
    // Unlike in grep, the later of the two holds.
    if (lastOf(invocation, "wordRegexp", "lineRegexp") === "wordRegexp") delete options.lineRegexp;
    const patterns = new Patterns(typed, invocation);
    await patterns.matcherFor("");
    return new Ripgrep(invocation, patterns).run();
  },
});

/** Whether a pipe, file or text was given as stdin. */
async function hasStdin(io: Context): Promise<boolean> {
  const { input, file } = io.descriptors[0] ?? {};
  if (file || !(input instanceof PulledInput)) return input !== undefined;
  const start = await input.read(io.budget);
  input.unread(start ?? "");
  return start !== undefined;
}

/** grep's search alone cannot serve these. */
const optionsForMatches = ["column", "vimgrep", "stats", "replace", "crlf"];

interface Target {
  path: string;
  /** As it is shown. */
  name: string;
  /** It was an operand, and not found in a directory. */
  isNamed: boolean;
  node?: FileNode;
}

/** Finds the files, has grep's search go through each, and sums up. */
class Ripgrep {
  private readonly invocation: RgInvocation;
  private readonly patterns: Patterns;
  private readonly settings: RgSettings;
  private readonly printer: RgPrinter;
  private readonly filter: FileFilter;
  private readonly statistics = new Statistics();
  private showsNames = false;
  private matched = false;
  private failed = false;

  constructor(invocation: RgInvocation, patterns: Patterns) {
    this.invocation = invocation;
    this.patterns = patterns;
    this.settings = settingsOf(invocation);
    this.printer = new (this.settings.mode === "json" ? JsonPrinter : RgPrinter)(this.settings, invocation);
    this.filter = new FileFilter(invocation);
  }

  private get isDone(): boolean {
    return this.matched && this.invocation.options.quiet === true && this.settings.report === "quiet";
  }

  async run(): Promise<number> {
    const { options, operands, io } = this.invocation;
    const paths = operands.length > 0 ? operands : [!options.files && (await hasStdin(io)) ? "-" : "."];
    const isDirectory = (path: string): boolean => path !== "-" && io.fs.find(path, io.cwd)?.type === "directory";
    const naming = lastOf(this.invocation, "withFilename", "noFilename");
    const isNamedByDefault = options.vimgrep === true || paths.length > 1 || paths.some(isDirectory);
    this.showsNames = this.settings.mode === "json" || (naming ? naming === "withFilename" : isNamedByDefault);
    const targets: Target[] = [];
    for (const path of paths) {
      if (isDirectory(path)) await this.findFiles(path, targets);
      else targets.push({ path, name: path === "-" ? "<stdin>" : path, isNamed: true });
    }
    for (const target of await this.inOrder(targets)) {
      await this.searchFile(target);
      if (this.isDone) return 0;
    }
    await io.print(this.printer.summary(this.statistics));
    if (targets.length === 0 && operands.length === 0 && !options.files) {
      await this.fail("No files were searched. Hidden and ignored files are skipped; -uu includes them.");
    }
    return this.failed ? 2 : this.matched ? 0 : 1;
  }

  private async findFiles(start: string, targets: Target[]): Promise<void> {
    const { options, operands, io } = this.invocation;
    const maxDepth = options.maxDepth === undefined ? Number.POSITIVE_INFINITY : parseCount(options.maxDepth, "depth");
    const enter = async (entry: WalkEntry): Promise<boolean> => {
      const { path, node, depth } = entry;
      if (node.type === "symlink" && options.follow) await this.fail(`${path}: the link leads nowhere`);
      if (depth > 0 && !(await this.filter.admits(entry))) return false;
      io.hold(path.length);
      if (node.type === "file")
        targets.push({ path, name: operands.length > 0 ? path : path.slice("./".length), isNamed: false, node });
      return depth < maxDepth;
    };
    const loop = ({ path }: WalkEntry): Promise<void> => this.fail(`${path}: the link leads to a directory above it`);
    await walkTree(io, start, { follow: options.follow ? "always" : "start", enter, loop });
  }

  /** Each operand's files are found in the order of their paths, which is all that `--sort path` asks. */
  private async inOrder(targets: Target[]): Promise<Target[]> {
    const { options, io } = this.invocation;
    const key = parseChoice(options.sortr ?? options.sort ?? "path", "--sort", ["path", "none", "modified"]);
    if (key !== "modified" && !options.sortr) return targets;
    const timeOf = ({ path }: Target): number => io.fs.find(path, io.cwd)?.mtime ?? 0;
    // A slash sorts first, since paths are compared name by name.
    const namesOf = ({ path }: Target): string => path.replaceAll("/", "\0");
    const compare = (left: Target, right: Target): number =>
      key === "modified" ? timeOf(left) - timeOf(right) : compareText(namesOf(left), namesOf(right));
    const sorted = await sortInTurns(targets, compare, io.budget);
    return options.sortr ? sorted.reverse() : sorted;
  }

  private async searchFile({ path, name, isNamed, node }: Target): Promise<void> {
    const { options, io } = this.invocation;
    const { printer, settings } = this;
    const opened = tryOpen(io, path, node);
    if (opened instanceof FileError) return this.fail(opened.message);
    if (options.files) {
      this.matched = true;
      return options.quiet ? undefined : io.print(printer.name(name, "\n"));
    }
    const file = node ?? regularFile(io, path);
    if (file && file === io.descriptors[1]?.file) return;
    const { input, nulOffset } = await this.decoded(opened, name);
    const isBinary = nulOffset !== undefined && !options.text;
    if (isBinary && !isNamed && (options.unrestricted?.length ?? 0) < 3) return;

    const { mode, invert } = settings;
    const { spansLines } = this.patterns;
    const withholds = isBinary && settings.report === "lines" && mode !== "json";
    const countsMatches =
      !invert && (mode === "countMatches" || (mode === "count" && (options.onlyMatching || spansLines)));
    const needsMatches =
      countsMatches || spansLines || mode === "json" || optionsForMatches.some((key) => key in options);
    const statistics = new Statistics();
    const matches = needsMatches ? new MatchedInput(input, this.patterns, this.invocation, settings) : undefined;
    const shownName = this.showsNames ? name : undefined;
    printer.startFile(shownName, matches);
    const searchSettings = { ...settings };
    if (withholds) Object.assign(searchSettings, { report: "quiet", showsAllLines: false });
    // `MatchedInput` and the printer then see to `-o`, and across lines to `-m`.
    if (matches) searchSettings.onlyMatching = false;
    if (spansLines && !invert) searchSettings.maxCount = Number.POSITIVE_INFINITY;
    const search = new GrepSearch(
      { settings: searchSettings, matcher: matches ?? this.patterns, printer, io },
      shownName,
    );
    await search.through(matches ?? input);
    matches?.release();

    const found = search.count > 0;
    this.matched ||= mode === "filesWithoutMatch" ? !found : found;
    if (!options.quiet)
      printer.add(this.fileSummary(name, found, (countsMatches ? matches?.count : search.count) ?? 0));
    if (withholds && found)
      printer.add(
        `${printer.name(shownName, ": ")}binary file matches (found "\\0" byte around offset ${nulOffset})\n`,
      );
    Object.assign(statistics.counts, {
      searches: 1,
      searches_with_match: Number(found),
      bytes_searched: matches?.size ?? 0,
      bytes_printed: printer.bytesPrinted,
      matched_lines: search.count,
      matches: settings.invert ? 0 : (matches?.count ?? 0),
    });
    this.statistics.add(statistics);
    printer.endFile(statistics);
    await printer.flush();
  }

  /** What `-c`, `-l` and `--files-without-match` print for a file. */
  private fileSummary(name: string, found: boolean, count: number): string {
    const { mode, newline } = this.settings;
    if (mode === (found ? "filesWithMatches" : "filesWithoutMatch")) return this.printer.name(name, newline);
    if (!mode.startsWith("count") || !(found || this.invocation.options.includeZero)) return "";
    return `${this.printer.name(this.showsNames ? name : undefined, ":")}${count}${newline}`;
  }

  /** The text without a byte order mark, and where its first NUL is if that is near the start. */
  private async decoded(opened: Input, name: string): Promise<{ input: Input; nulOffset: number | undefined }> {
    const { options, io } = this.invocation;
    const input = options.searchZip ? (await import("../archives/streams.js")).expandedInput(io, opened, name) : opened;
    const start = (await readChunk(input, io.budget)) ?? "";
    input.unread(start.replace(/^\ufeff/, ""));
    const isUtf16 = /^(\udcff\udcfe|\udcfe\udcff)/.test(start);
    if (isUtf16) return { input: textInput(savedText(await readAll(input, io.budget))), nulOffset: undefined };
    const nul = start.indexOf("\0");
    return { input, nulOffset: nul < 0 ? undefined : byteLength(start.slice(0, nul)) };
  }

  private async fail(message: string): Promise<void> {
    this.failed = true;
    if (!this.invocation.options.noMessages) await this.invocation.io.warn(message);
  }
}

import type { CommandInvocation } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";
import { lastOf } from "../../command/options.js";
import { UsageError } from "../../runtime/errors.js";
import type { GrepSettings } from "../grep/options.js";
import { parseChoice, parseCount } from "../shared/flag-values.js";

export const rgOptions = {
  regexp: { short: "e", value: "PATTERN", repeat: true, help: "a pattern; repeatable" },
  file: { short: "f", value: "FILE", repeat: true, help: "patterns, one a line" },
  fixedStrings: { short: "F", help: "plain strings" },
  pcre2: { short: "P" },
  ignoreCase: { short: "i", help: "ignore case" },
  smartCase: { short: "S", help: "ignore case if the pattern has no capitals" },
  caseSensitive: { short: "s" },
  invertMatch: { short: "v", help: "select the other lines" },
  wordRegexp: { short: "w", help: "whole words" },
  lineRegexp: { short: "x", help: "whole lines" },
  multiline: { short: "U", help: "matches may span lines" },
  multilineDotall: {},
  onlyMatching: { short: "o", help: "print only the matches" },
  replace: { short: "r", value: "TEXT", help: "print this for each match; $1 is a group" },
  count: { short: "c", help: "count lines" },
  countMatches: { help: "count matches" },
  includeZero: {},
  filesWithMatches: { short: "l", help: "name files that match" },
  filesWithoutMatch: { help: "name files that do not" },
  files: { help: "name the files that would be searched" },
  quiet: { short: "q", help: "exit code only" },
  maxCount: { short: "m", value: "N", help: "stop after N lines of a file" },
  lineNumber: { short: "n", help: "show line numbers" },
  noLineNumber: { short: "N" },
  column: {},
  vimgrep: {},
  byteOffset: { short: "b" },
  withFilename: { short: "H", help: "show file names" },
  noFilename: { short: "I", help: "hide them" },
  heading: {},
  noHeading: {},
  null: { short: "0" },
  afterContext: { short: "A", value: "N", help: "lines after" },
  beforeContext: { short: "B", value: "N", help: "lines before" },
  context: { short: "C", value: "N", help: "lines around" },
  contextSeparator: { value: "TEXT" },
  noContextSeparator: {},
  passthru: { long: ["passthru", "passthrough"] },
  maxColumns: { short: "M", value: "N", help: "leave out longer lines" },
  maxColumnsPreview: {},
  trim: {},
  glob: { short: "g", value: "GLOB", repeat: true, help: "only these files; !GLOB skips them" },
  iglob: { value: "GLOB", repeat: true },
  type: { short: "t", value: "TYPE", repeat: true, help: "only files of a type, such as py or json" },
  typeNot: { short: "T", value: "TYPE", repeat: true },
  hidden: { short: ".", help: "search hidden files" },
  noIgnore: { help: "do not obey .gitignore and .ignore" },
  ignore: {},
  noIgnoreVcs: {},
  noRequireGit: {},
  unrestricted: { short: "u", repeat: true },
  maxDepth: { short: "d", long: ["max-depth", "maxdepth"], value: "N" },
  maxFilesize: { value: "SIZE" },
  follow: { short: "L" },
  text: { short: "a", help: "search binary files as text" },
  searchZip: { short: "z", help: "search in gzip files" },
  noMessages: {},
  sort: { value: "path|modified" },
  sortr: { value: "path|modified" },
  json: { help: "a JSON event for each line" },
  stats: {},
  crlf: {},
  sortFiles: {},
  color: { value: "WHEN" },
  threads: { short: "j", value: "N" },
  noConfig: {},
  lineBuffered: {},
} as const satisfies OptionTable;

export type RgInvocation = CommandInvocation<typeof rgOptions>;

export interface RgSettings extends GrepSettings {
  /** What was asked for. `report` is what the search must do for it, which `-q` and `--stats` change. */
  mode: "lines" | "json" | "count" | "countMatches" | "filesWithMatches" | "filesWithoutMatch";
  /** It ends the lines that are not the file's own. */
  newline: string;
}

/** What ripgrep's options mean to grep's search. */
export function settingsOf(invocation: RgInvocation): RgSettings {
  const { options } = invocation;
  const mode = lastOf(invocation, "count", "countMatches", "filesWithMatches", "filesWithoutMatch", "json") ?? "lines";
  const passesAll = lastOf(invocation, "passthru", "context", "beforeContext", "afterContext") === "passthru";
  const { context = "0", beforeContext = context, afterContext = context } = passesAll ? {} : options;
  const [before, after] = [parseCount(beforeContext, "context length"), parseCount(afterContext, "context length")];
  parseChoice(options.color ?? "never", "--color", ["never", "auto"]);
  if (mode === "json" && (options.multiline || passesAll || options.replace !== undefined)) {
    throw new UsageError("--json does not work with -U, -r or --passthru here");
  }
  if (options.invertMatch && (passesAll || before + after > 0) && (options.onlyMatching || "replace" in options)) {
    throw new UsageError("-v with lines of context does not work with -o or -r here");
  }
  const maxCount =
    options.maxCount === undefined ? Number.POSITIVE_INFINITY : parseCount(options.maxCount, "max count");
  const prints = (mode === "lines" || mode === "json") && !options.quiet;
  const counts = options.stats || mode === "json" || (mode.startsWith("count") && !options.quiet);
  const cr = options.crlf ? "\r" : "";
  const separates = before + after > 0 && !options.noContextSeparator;
  const numbering = lastOf(invocation, "lineNumber", "noLineNumber");
  return {
    mode,
    newline: `${cr}\n`,
    report: prints ? "lines" : counts ? "count" : "quiet",
    invert: options.invertMatch === true,
    onlyMatching: options.onlyMatching === true && !options.invertMatch && mode !== "json",
    maxCount,
    before,
    after,
    groupSeparator: separates ? (options.contextSeparator ?? "--") + cr : undefined,
    lineNumber: numbering ? numbering === "lineNumber" : Boolean(options.column || options.vimgrep || mode === "json"),
    byteOffset: options.byteOffset === true || mode === "json",
    nullAfterName: options.null === true,
    color: false,
    binaryFiles: "text",
    terminator: "\n",
    readsBytes: false,
    likeRipgrep: true,
    showsAllLines: passesAll && prints && maxCount > 0,
  };
}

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
/** What ripgrep's options mean to grep's search. */
export function settingsOf(invocation: RgInvocation): GrepSettings {
  const { options } = invocation;
  const { context = "0", beforeContext = context, afterContext = context } = options;
  const [before, after] = [parseCount(beforeContext, "context length"), parseCount(afterContext, "context length")];
  const chosen = lastOf(invocation, "count", "countMatches", "filesWithMatches", "filesWithoutMatch") ?? "lines";
  parseChoice(options.color ?? "never", "--color", ["never", "auto"]);
  if (options.json && (options.multiline || options.passthru || options.replace !== undefined)) {
    throw new UsageError("--json does not work with -U, -r or --passthru here");
  }
  return {
    report: options.quiet ? "quiet" : (chosen.replace("countMatches", "count") as GrepSettings["report"]),
    invert: options.invertMatch === true,
    onlyMatching: options.onlyMatching === true && !options.invertMatch && !options.json,
    maxCount: options.maxCount === undefined ? Number.POSITIVE_INFINITY : parseCount(options.maxCount, "max count"),
    before,
    after,
    groupSeparator: before + after > 0 && !options.noContextSeparator ? (options.contextSeparator ?? "--") : undefined,
    lineNumber:
      (lastOf(invocation, "lineNumber", "noLineNumber") ??
        (options.column || options.vimgrep || options.json ? "lineNumber" : "")) === "lineNumber",
    byteOffset: Boolean(options.byteOffset || options.json),
    nullAfterName: options.null === true,
    color: false,
    binaryFiles: "text",
    terminator: "\n",
    readsBytes: false,
    showsWholeContext: true,
    showsAllLines: options.passthru === true,
  };
}

import type { CommandInvocation } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";
import { lastOf } from "../../command/options.js";
import { parseChoice, parseCount } from "../shared/flag-values.js";

export const grepOptions = {
  extendedRegexp: { short: "E", help: "extended patterns: + ? | ( ) { } need no backslash" },
  fixedStrings: { short: "F", help: "plain strings" },
  perlRegexp: { short: "P", help: "Perl patterns: \\d, \\K, lookaround" },
  basicRegexp: { short: "G" },
  regexp: { short: "e", value: "PATTERN", repeat: true, help: "a pattern; repeatable" },
  file: { short: "f", value: "FILE", repeat: true, help: "patterns, one a line" },
  ignoreCase: { short: "iy", help: "ignore case" },
  noIgnoreCase: {},
  invertMatch: { short: "v", help: "select the other lines" },
  wordRegexp: { short: "w", help: "whole words" },
  lineRegexp: { short: "x", help: "whole lines" },
  onlyMatching: { short: "o", help: "print only the matches" },
  count: { short: "c", help: "count lines" },
  filesWithMatches: { short: "l", help: "name files that match" },
  filesWithoutMatch: { short: "L", help: "name files that do not" },
  quiet: { short: "q", long: ["quiet", "silent"], help: "exit code only" },
  noMessages: { short: "s", help: "ignore missing files" },
  maxCount: { short: "m", value: "N", help: "stop after N lines" },
  lineNumber: { short: "n", help: "show line numbers" },
  byteOffset: { short: "b" },
  withFilename: { short: "H", help: "show file names" },
  noFilename: { short: "h", help: "hide them" },
  label: { value: "NAME" },
  afterContext: { short: "A", value: "N", help: "lines after" },
  beforeContext: { short: "B", value: "N", help: "lines before" },
  context: { short: "C", value: "N", digits: true, help: "lines around" },
  groupSeparator: { value: "TEXT" },
  noGroupSeparator: {},
  recursive: { short: "r", help: "search directories" },
  dereferenceRecursive: { short: "R" },
  directories: { short: "d", value: "ACTION" },
  include: { value: "GLOB", repeat: true, help: "only these files" },
  exclude: { value: "GLOB", repeat: true, help: "skip these files" },
  excludeDir: { value: "GLOB", repeat: true, help: "skip these directories" },
  nullData: { short: "z", help: "lines end with NUL" },
  null: { short: "Z" },
  text: { short: "a", help: "print binary data too" },
  I: { short: "I" },
  binaryFiles: { value: "TYPE" },
  binary: { short: "U" },
  color: { long: ["color", "colour"], value: "WHEN", optional: true },
  lineBuffered: {},
} as const satisfies OptionTable;

export type GrepInvocation = CommandInvocation<typeof grepOptions>;
/** What to do with each input, once the options that override one another are settled. */
export interface GrepSettings {
  report: "lines" | "count" | "filesWithMatches" | "filesWithoutMatch" | "quiet";
  invert: boolean;
  onlyMatching: boolean;
  maxCount: number;
  before: number;
  after: number;
  groupSeparator: string | undefined;
  lineNumber: boolean;
  byteOffset: boolean;
  nullAfterName: boolean;
  color: boolean;
  binaryFiles: "binary" | "text" | "without-match";
  terminator: string;
  readsBytes: boolean;
  /** Every line that is not selected is printed as context. */
  showsAllLines?: boolean;
  /**
   * With `onlyMatching`, ripgrep prints empty matches and whole lines of context, where grep leaves both out.
   * In the context after `maxCount` is reached, it marks the lines that match.
   */
  likeRipgrep?: boolean;
}

export function settingsOf(invocation: GrepInvocation): GrepSettings {
  const { options } = invocation;
  const { context, beforeContext = context, afterContext = context, maxCount = "-1" } = options;
  const listing = lastOf(invocation, "filesWithMatches", "filesWithoutMatch");
  const hasGroups = (beforeContext ?? afterContext) !== undefined && !options.noGroupSeparator;
  const binaryFiles = options.text ? "text" : options.I ? "without-match" : (options.binaryFiles ?? "binary");
  return {
    report: options.quiet ? "quiet" : (listing ?? (options.count ? "count" : "lines")),
    invert: options.invertMatch === true,
    onlyMatching: options.onlyMatching === true,
    maxCount: /^-\d+$/.test(maxCount) ? Number.POSITIVE_INFINITY : parseCount(maxCount, "max count"),
    before: parseCount(beforeContext ?? "0", "context length"),
    after: parseCount(afterContext ?? "0", "context length"),
    groupSeparator: hasGroups ? (options.groupSeparator ?? "--") : undefined,
    lineNumber: options.lineNumber === true,
    byteOffset: options.byteOffset === true,
    nullAfterName: options.null === true,
    color: parseChoice(options.color || "auto", "--color", ["always", "never", "auto"]) === "always",
    binaryFiles: parseChoice(binaryFiles, "--binary-files", ["binary", "text", "without-match"]),
    terminator: options.nullData ? "\0" : "\n",
    readsBytes: invocation.io.readsBytes,
  };
}

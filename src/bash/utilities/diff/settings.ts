import type { OptionTable, ParsedArguments } from "../../command/options.js";
import { compileRegex } from "../../pattern/regex.js";
import { UsageError } from "../../runtime/errors.js";
import { parseCount } from "../shared/flag-values.js";
import type { Comparison, DiffRules } from "./changes.js";
import { Columns } from "./columns.js";
import { contextFormat, normalFormat, unifiedFormat } from "./hunks.js";
import { templateFormat } from "./templates.js";

export const diffOptions = {
  u: { short: "u", help: "unified format" },
  unifiedLines: { short: "U", long: [], value: "N", help: "unified, with N lines of context" },
  contextDigits: { digits: true, long: [], value: "N" },
  unified: { value: "N", optional: true },
  c: { short: "c", help: "context format; -C N" },
  contextLines: { short: "C", long: [], value: "N" },
  context: { value: "N", optional: true },
  normal: {},
  sideBySide: { short: "y", help: "two columns" },
  width: { short: "W", value: "N", help: "total width for -y" },
  suppressCommonLines: { help: "with -y, only the changes" },
  leftColumn: {},
  expandTabs: { short: "t" },
  brief: { short: "q", help: "only say whether files differ" },
  reportIdenticalFiles: { short: "s", help: "say when they are the same" },
  recursive: { short: "r", help: "compare subdirectories too" },
  newFile: { short: "N", help: "a missing file counts as empty" },
  exclude: { short: "x", value: "GLOB", repeat: true, help: "skip these names" },
  ignoreCase: { short: "i", help: "ignore case" },
  ignoreAllSpace: { short: "w", help: "ignore all spaces" },
  ignoreSpaceChange: { short: "b", help: "ignore the amount of space" },
  ignoreTrailingSpace: { short: "Z", help: "ignore spaces at line ends" },
  ignoreBlankLines: { short: "B", help: "ignore blank lines" },
  ignoreMatchingLines: { short: "I", value: "REGEX", repeat: true, help: "ignore lines that match" },
  stripTrailingCr: { help: "read CRLF as LF" },
  text: { short: "a" },
  minimal: { short: "d" },
  label: { short: "L", value: "NAME", repeat: true, help: "a name for the header" },
  color: { value: "WHEN", optional: true },
  lineFormat: { value: "FORMAT" },
  oldLineFormat: { value: "FORMAT", help: "also new- and unchanged-; %L is the line" },
  newLineFormat: { value: "FORMAT" },
  unchangedLineFormat: { value: "FORMAT" },
  changedGroupFormat: { value: "FORMAT", help: "also old-, new- and unchanged-; %< and %> are the lines" },
  oldGroupFormat: { value: "FORMAT" },
  newGroupFormat: { value: "FORMAT" },
  unchangedGroupFormat: { value: "FORMAT" },
} as const satisfies OptionTable;

type DiffOptions = ParsedArguments<typeof diffOptions>["options"];

interface Style {
  /** `titles` are the two files' lines for a header. */
  format(comparison: Comparison, titles: () => string[]): Iterable<string>;
  context?: number;
  /** It prints even when the files are the same. */
  showsCommon?: boolean;
}

export interface DiffSettings {
  options: DiffOptions;
  style: Style;
  rules: DiffRules;
}

const maxWidth = 10_000;

export function settingsOf(options: DiffOptions): DiffSettings {
  if (options.color && !["never", "auto"].includes(options.color)) refuse("colour is not supported", "Drop --color.");
  if (options.expandTabs && !options.sideBySide) refuse("-t is supported only with -y", "Pipe through expand.");
  const [style = { format: normalFormat }, other] = stylesAsked(options);
  if (other) refuse("conflicting output style options", "Use one of -u, -c, -y and the format options.");
  const { ignoreAllSpace, ignoreSpaceChange, ignoreTrailingSpace, ignoreMatchingLines } = options;
  const rules: DiffRules = {
    ignoreCase: !!options.ignoreCase,
    ignoreSpace: ignoreAllSpace ? "all" : ignoreSpaceChange ? "amount" : ignoreTrailingSpace ? "trailing" : "none",
    ignoreBlankLines: !!options.ignoreBlankLines,
    ignoreMatching: ignoreMatchingLines && compileRegex(ignoreMatchingLines, { dialect: "basic" }),
    stripTrailingCr: !!options.stripTrailingCr,
    horizon: style.context ?? 0,
  };
  return { options, style, rules };
}

function* stylesAsked(options: DiffOptions): Generator<Style> {
  if (options.normal) yield { format: normalFormat };
  for (const [format, flag, lines] of [
    [unifiedFormat, options.u, options.unifiedLines ?? options.unified],
    [contextFormat, options.c, options.contextLines ?? options.context],
  ] as const) {
    if (!flag && lines === undefined) continue;
    const context = parseCount(lines || options.contextDigits || "3", "context length");
    yield { context, format: (comparison, titles) => format(comparison, titles(), context) };
  }
  if (options.sideBySide) {
    const width = parseCount(options.width ?? "130", "width");
    if (width < 1 || width > maxWidth) refuse(`invalid width ${width}`, `Use 1 to ${maxWidth}.`);
    const common = options.suppressCommonLines ? "none" : options.leftColumn ? "left" : "both";
    const columns = new Columns({ width, common, expandTabs: !!options.expandTabs });
    yield { showsCommon: common !== "none", format: (comparison) => columns.format(comparison) };
  }
  if (Object.keys(options).some((key) => key.endsWith("Format"))) {
    const lines = {
      old: options.oldLineFormat ?? options.lineFormat,
      new: options.newLineFormat ?? options.lineFormat,
      unchanged: options.unchangedLineFormat ?? options.lineFormat,
    };
    const groups = {
      old: options.oldGroupFormat,
      new: options.newGroupFormat,
      unchanged: options.unchangedGroupFormat,
      changed: options.changedGroupFormat,
    };
    const showsCommon = (groups.unchanged ?? lines.unchanged) !== "";
    yield { showsCommon, format: (comparison) => templateFormat(comparison, { lines, groups }) };
  }
}

function refuse(message: string, hint: string): never {
  throw new UsageError(message, { hint });
}

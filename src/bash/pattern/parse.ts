import { PerlParser } from "./perl.js";
import { PosixParser } from "./posix.js";
import { pointOf } from "./scanner.js";
import { literal } from "./sets.js";
import { assertion, checkLength, choice, contains, type Node, type Pattern, sequence } from "./tree.js";

export type Dialect = "basic" | "extended" | "awk" | "perl" | "fixed";

export interface RegexOptions {
  dialect: Dialect;
  ignoreCase?: boolean;
  /** `^` and `$` match at newlines, and in the POSIX dialects `.` and `[^a]` do not match one. */
  multiline?: boolean;
  /** The match must be a whole word, or the whole text. */
  whole?: "word" | "text";
  /** In the extended dialect a stray `*`, `{` or `)` is an error, as in sed and bash. grep lets them pass. */
  strict?: boolean;
  /** Each match carries `starts`, the offset of each group. */
  offsets?: boolean;
}

/** One pattern that matches wherever any of the sources does. */
export function parseRegex(sources: readonly string[], options: RegexOptions): Pattern {
  const { dialect, ignoreCase = false, multiline = false, strict = false, whole } = options;
  checkLength(sources.reduce((total, source) => total + source.length + 1, -1));
  let groupCount = 0;
  let effort = 0;
  const parse = (source: string): Node => {
    if (dialect === "fixed") return sequence(Array.from(source, (char) => literal(pointOf(char), ignoreCase)));
    const settings = { ignoreCase, multiline, strict, groupsBefore: groupCount };
    const parser = dialect === "perl" ? new PerlParser(source, settings) : new PosixParser(source, dialect, settings);
    parser.effort = effort;
    const tree = parser.readChoice();
    effort = parser.effort;
    groupCount += parser.groupCount;
    return tree;
  };
  let tree = choice(sources.map(parse));
  if (whole === "word") tree = sequence([assertion("noWordBefore"), tree, assertion("noWordAfter")]);
  if (whole === "text") tree = sequence([assertion("start"), tree, assertion("end")]);
  const isLazy = dialect === "awk" && contains(tree, (node) => node.type === "repeat" && node.lazy === true);
  return { tree, groupCount, longest: dialect !== "perl" && !isLazy };
}

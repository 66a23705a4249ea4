import { preview } from "../../bash/text/text.js";
import type { Source, ToolDefinition } from "../protocol/source.js";
import { type NamedTool, prefixOf, wordOf } from "./names.js";

/** Stands for every tool that may destroy something. */
const destructive = "@destructive";

/** Matching time grows with a name's length to the power of this. */
const maxStars = 5;

export function mayDestroy({ annotations }: ToolDefinition): boolean {
  return annotations?.readOnlyHint !== true && annotations?.destructiveHint !== false;
}

/** A pattern for tool names, in which only `*` and `?` are special. */
export interface ToolGlob {
  readonly pattern: string;
  matches(tool: NamedTool): boolean;
  /** Whether a tool of the source could match, judged by the source's name alone. */
  reaches(source: Source): boolean;
}

export async function compileGlobs(patterns: readonly string[] = []): Promise<ToolGlob[]> {
  if (patterns.length === 0) return [];
  const { default: micromatch } = await import("micromatch");
  return patterns.map((pattern) => {
    if (pattern === destructive)
      return { pattern, matches: (tool) => mayDestroy(tool.definition), reaches: () => true };
    // Spelled as names are, a pattern has none of micromatch's other syntax left.
    const glob = pattern.replace(/[^*?]+/g, wordOf).replace(/\*+/g, "*");
    if (glob.split("*").length > maxStars + 1) {
      throw new Error(`the pattern ${preview(pattern)} has more than ${maxStars} stars. Write it as simpler patterns.`);
    }
    const isMatch = micromatch.matcher(glob, { dot: true });
    const start = glob.replace(/[*?].*/, "");
    return {
      pattern,
      matches: ({ name, plainName }) => isMatch(name) || (plainName !== name && isMatch(plainName)),
      reaches: (source) => start.startsWith(prefixOf(source)) || (start !== glob && prefixOf(source).startsWith(start)),
    };
  });
}

export function matchesAny(globs: readonly ToolGlob[], tool: NamedTool): boolean {
  return globs.some((glob) => glob.matches(tool));
}

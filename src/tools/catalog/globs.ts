import { preview } from "../../bash/text/text.js";
import type { Source, ToolDefinition } from "../protocol/source.js";
import { foldName, type NamedTool, prefixOf, spellingsOf, wordOf } from "./names.js";

/** Matching time grows with a name's length to the power of this. */
const maxStars = 5;

export function mayWrite({ annotations }: ToolDefinition): boolean {
  return annotations?.readOnlyHint !== true;
}

export function mayDestroy(tool: ToolDefinition): boolean {
  return mayWrite(tool) && tool.annotations?.destructiveHint !== false;
}

/** Patterns that stand for tools by what they may do. A tool that declares nothing may do anything. */
const classes = new Map<string, (tool: ToolDefinition) => boolean>([
  ["@write", mayWrite],
  ["@destructive", mayDestroy],
  ["@openWorld", (tool) => mayWrite(tool) && tool.annotations?.openWorldHint !== false],
]);

export function isClass(pattern: string): boolean {
  return classes.has(pattern);
}

/** A name as MCP clients give it to a model, which is how their rules spell it: `admin.drop` is `admin_drop`. */
export function clientSpelling(name: string): string {
  return name.replace(/[^\w-]/g, "_");
}

/** Greater for a narrower pattern: `*`, then a class, then by the characters spelt out, and last a whole name. */
export function specificity(pattern: string): number {
  if (isClass(pattern)) return 0.5;
  return /[*?]/.test(pattern) ? pattern.replace(/[*?]/g, "").length : Number.POSITIVE_INFINITY;
}

/** The one dialect for tool names, in which only `*` and `?` are special. It tests names that are already words. */
async function compileGlob(pattern: string): Promise<{ glob: string; isMatch(word: string): boolean }> {
  // Spelled as names are, a pattern has none of micromatch's other syntax left.
  const glob = pattern.replace(/[^*?]+/g, wordOf).replace(/\*+/g, "*");
  if (!/[*?]/.test(glob)) return { glob, isMatch: (word) => word === glob };
  if (glob.split("*").length > maxStars + 1) {
    throw new Error(`the pattern ${preview(pattern)} has more than ${maxStars} stars. Write it as simpler patterns.`);
  }
  const { default: micromatch } = await import("micromatch");
  return { glob, isMatch: micromatch.matcher(glob, { dot: true }) };
}

/** Tests the names that a server itself gives its tools. */
export async function compileOwnNames(patterns: readonly string[]): Promise<(name: string) => boolean> {
  const globs = await Promise.all(patterns.map(compileGlob));
  return (name) => globs.some(({ isMatch }) => isMatch(wordOf(name)) || isMatch(clientSpelling(name)));
}

/** A pattern for full names. */
export interface ToolGlob {
  readonly pattern: string;
  matches(tool: NamedTool): boolean;
  /** Whether a tool of the source could match, judged by the source's name alone. */
  reaches(source: Source): boolean;
  /** The same pattern for full names alone, if this one also takes other spellings. */
  readonly strict?: ToolGlob;
}

/** With `exactly`, a pattern does not also match a tool's `clientSpelling`. */
export function compileGlobs(patterns: readonly string[] = [], { exactly = false } = {}): Promise<ToolGlob[]> {
  const compile = async (pattern: string): Promise<ToolGlob> => {
    const isMember = classes.get(pattern);
    if (isMember) return { pattern, matches: (tool) => isMember(tool.definition), reaches: () => true };
    const { glob, isMatch } = await compileGlob(pattern);
    const start = glob.replace(/[*?].*/, "");
    return {
      pattern,
      matches: ({ name, plainName, source, definition }) =>
        isMatch(name) ||
        (plainName !== name && isMatch(plainName)) ||
        (!exactly && /[^\w-]/.test(definition.name) && isMatch(prefixOf(source) + clientSpelling(definition.name))),
      reaches: (source) => start.startsWith(prefixOf(source)) || (start !== glob && prefixOf(source).startsWith(start)),
    };
  };
  return Promise.all(patterns.map(compile));
}

/**
 * For the rules that restrict, which must not fail open when someone spells a name as they would in a script. A glob of
 * full names is taken as it is written, since `mcp_db-*` must spare the source `db`. So is a pattern that fits one of the
 * app's `functions`.
 */
export async function compileRestrictions(
  patterns: readonly string[] | undefined,
  functions: readonly string[],
): Promise<ToolGlob[]> {
  const widen = async (glob: ToolGlob): Promise<ToolGlob> => {
    const { pattern } = glob;
    if (/^(mcp_(?!_).*[*?]|[*@])/.test(pattern) || functions.some(await compileOwnNames([pattern]))) return glob;
    const isFull = /^mcp_[^_]/.test(pattern);
    const { isMatch } = await compileGlob(foldName(pattern));
    const isSpelt = (tool: NamedTool): boolean =>
      [...spellingsOf(tool), foldName(wordOf(`mcp__${tool.source.name}__${tool.definition.name}`))].some((spelling) =>
        isMatch(spelling),
      );
    // If a source has both `get-note` and `get_note`, the full name of one means that one alone.
    const isAnothers = ({ source }: NamedTool): boolean =>
      isFull && source.tools.some(({ name }) => prefixOf(source) + wordOf(name) === pattern);
    return {
      ...glob,
      matches: (tool) => glob.matches(tool) || (isSpelt(tool) && !isAnothers(tool)),
      reaches: isFull ? glob.reaches : () => true,
      strict: glob,
    };
  };
  return Promise.all((await compileGlobs(patterns)).map(widen));
}

export function matchesAny(globs: readonly ToolGlob[], tool: NamedTool): boolean {
  return globs.some((glob) => glob.matches(tool));
}

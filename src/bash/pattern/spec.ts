import type { CompiledPattern } from "./engines.js";
import { parseGlob, star } from "./glob-parser.js";
import { parseRegex, type RegexOptions } from "./parse.js";
import { assertion, type Node, sequence } from "./tree.js";

/** What a pattern is compiled from. A worker is sent this, since a large tree is slow to copy. */
export type PatternSpec =
  { sources: readonly string[]; options: RegexOptions } | { glob: string; ignoreCase: boolean; form: GlobForm };

export type GlobForm = keyof typeof globForms;

const start = assertion("start");
const end = assertion("end");

/** The regular expression that answers each question about a glob. */
const globForms = {
  whole: (items) => [start, ...items, end],
  anywhere: (items) => items,
  longestPrefix: (items) => [start, ...items],
  shortestPrefix: (items) => [start, ...items.map((item) => (item.type === "repeat" ? { ...item, lazy: true } : item))],
  longestSuffix: (items) => [...items, end],
  shortestSuffix: (items) => [start, star, { type: "group", index: 1, body: sequence(items) }, end],
} satisfies Record<string, (items: Node[]) => Node[]>;

export function programOf(spec: PatternSpec): CompiledPattern {
  if ("sources" in spec) return { ...parseRegex(spec.sources, spec.options), offsets: spec.options.offsets };
  const { glob, ignoreCase, form } = spec;
  return {
    tree: sequence(globForms[form](parseGlob(glob, ignoreCase))),
    groupCount: form === "shortestSuffix" ? 1 : 0,
    longest: form !== "shortestPrefix",
  };
}

import { compiledCache } from "./cache.js";
import { Regex } from "./guarded.js";
import { parseRegex, type RegexOptions } from "./parse.js";

export type { Regex } from "./guarded.js";
export type { Dialect } from "./parse.js";
export type { Match } from "./searcher.js";

export interface CompileOptions extends RegexOptions {
  /** Each match carries `starts`, the offset of each group. */
  offsets?: boolean;
}

const cached = compiledCache<Regex>();

/** Several sources match wherever any of them does. A faulty one throws a `UsageError`. */
export function compileRegex(source: string | readonly string[], options: CompileOptions): Regex {
  const { dialect, ignoreCase, multiline, strict, whole = "", offsets } = options;
  const settings = `${dialect}${ignoreCase ? "I" : ""}${multiline ? "M" : ""}${offsets ? "O" : ""}${strict ? "S" : ""}${whole}`;
  const isOne = typeof source === "string";
  return cached(
    isOne ? `${settings}:${source}` : settings + JSON.stringify(source),
    () => new Regex({ ...parseRegex(isOne ? [source] : source, options), offsets }),
  );
}

/** For the extended dialect. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

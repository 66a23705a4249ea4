import { compiledCache } from "../runtime/cache.js";
import { Regex } from "./guarded.js";
import type { RegexOptions } from "./parse.js";
import { maxPatternLength } from "./tree.js";

export type { Regex } from "./guarded.js";
export type { Dialect, RegexOptions as CompileOptions } from "./parse.js";
export type { Match } from "./searcher.js";

const cached = compiledCache<Regex>();

/** Several sources match wherever any of them does. A faulty one throws a `UsageError`. */
export function compileRegex(source: string | readonly string[], options: RegexOptions): Regex {
  const { dialect, ignoreCase, multiline, strict, whole = "", offsets } = options;
  const settings = `${dialect}${ignoreCase ? "I" : ""}${multiline ? "M" : ""}${offsets ? "O" : ""}${strict ? "S" : ""}${whole}`;
  const isOne = typeof source === "string";
  return cached(
    isOne ? `${settings}:${source}` : settings + JSON.stringify(source),
    () => new Regex({ sources: isOne ? [source] : source, options }),
  );
}

/** For the extended dialect. */
export function escapeRegex(text: string): string {
  // Such a text is refused as a pattern, and escaping it first would only stall the host.
  return text.length > maxPatternLength ? text : text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

import { compileGlob } from "../../../pattern/glob.js";
import type { Glob } from "../../../pattern/glob-types.js";
import type { Budget } from "../../../runtime/budget.js";
import { after, type Maybe, mapEach } from "../../../runtime/maybe.js";

/** A glob as programs read it: `*(1).txt` holds plain parentheses, not one of the shell's pattern lists. */
export function nameGlob(pattern: string, ignoreCase = false): Glob {
  return compileGlob(
    pattern.replace(/\\.|\(/gs, (token) => (token === "(" ? "\\(" : token)),
    { ignoreCase },
  );
}

/** Tells whether any of the patterns matches any of the texts. */
export function anyGlob(
  patterns: readonly string[] | undefined,
  budget: Budget,
): (...texts: string[]) => Maybe<boolean> {
  if (!patterns) return () => false;
  const globs = patterns.map((pattern) => nameGlob(pattern));
  return (...texts) =>
    after(
      mapEach(globs, (glob) => mapEach(texts, (text) => glob.test(text, budget))),
      (results) => results.flat().includes(true),
    );
}

import type { Budget } from "../../io/budget.js";
import { after, type Maybe, mapEach } from "../../io/maybe.js";
import { compileGlob } from "../../pattern/glob.js";

/** Tells whether any of the patterns matches any of the texts. */
export function anyGlob(
  patterns: readonly string[] | undefined,
  budget: Budget,
): (...texts: string[]) => Maybe<boolean> {
  if (!patterns) return () => false;
  const globs = patterns.map((pattern) => compileGlob(pattern));
  return (...texts) =>
    after(
      mapEach(globs, (glob) => mapEach(texts, (text) => glob.test(text, budget))),
      (results) => results.flat().includes(true),
    );
}

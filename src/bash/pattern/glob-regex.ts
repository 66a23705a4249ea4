import type { Budget } from "../runtime/budget.js";
import { after, type Maybe } from "../runtime/maybe.js";
import { SteppedGlob } from "./glob-stepped.js";
import type { Glob, Span } from "./glob-types.js";
import { Regex } from "./guarded.js";
import type { GlobForm } from "./spec.js";
import { type Node, steps } from "./tree.js";

/** A glob without `!(...)`, which is a regular expression in another spelling. */
export class RegexGlob implements Glob {
  private readonly source: { glob: string; ignoreCase: boolean };
  private readonly compiled: Partial<Record<GlobForm, Regex>> = {};
  private readonly stepped: Glob;
  private readonly hasLists: boolean;

  constructor(tree: Node, source: RegexGlob["source"]) {
    this.source = source;
    this.stepped = new SteppedGlob(tree);
    this.hasLists = steps(tree).some((step) => step.type === "repeat" && step.body.type !== "set");
  }

  test(text: string, budget: Budget): Maybe<boolean> {
    return this.regex("whole").test(text, budget);
  }

  matchPrefix(text: string, longest: boolean, budget: Budget): Maybe<number> {
    // With a pattern list, the first match that lazy repeats find need not be the shortest.
    if (!longest && this.hasLists) return this.stepped.matchPrefix(text, false, budget);
    const regex = this.regex(longest ? "longestPrefix" : "shortestPrefix");
    return after(regex.exec(text, budget), (match) => match?.end ?? -1);
  }

  matchSuffix(text: string, longest: boolean, budget: Budget): Maybe<number> {
    const regex = this.regex(longest ? "longestSuffix" : "shortestSuffix");
    return after(regex.exec(text, budget), (match) => (match ? text.length - (match.groups.at(-1)?.length ?? 0) : -1));
  }

  find(text: string, all: boolean, budget: Budget): Maybe<Span[]> {
    const regex = this.regex("anywhere");
    if (!all) return after(regex.exec(text, budget), (match) => (match ? [match] : []));
    // Bash counts empty matches in its own way.
    return after(this.test("", budget), (matchesEmpty) =>
      matchesEmpty ? this.stepped.find(text, true, budget) : regex.matchAll(text, budget),
    );
  }

  private regex(form: GlobForm): Regex {
    this.compiled[form] ??= new Regex({ ...this.source, form });
    return this.compiled[form];
  }
}

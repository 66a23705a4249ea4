import type { Budget } from "../io/budget.js";
import { after, type Maybe } from "../io/maybe.js";
import type { Glob, Span } from "./glob.js";
import { star } from "./glob-parser.js";
import { SteppedGlob } from "./glob-stepped.js";
import { Regex } from "./guarded.js";
import { assertion, type Node, sequence } from "./tree.js";

const start = assertion("start");
const end = assertion("end");

/** The regular expression that answers each question about a glob. */
const forms = {
  whole: (items) => [start, ...items, end],
  anywhere: (items) => items,
  longestPrefix: (items) => [start, ...items],
  shortestPrefix: (items) => [start, ...items.map((item) => (item.type === "repeat" ? { ...item, lazy: true } : item))],
  longestSuffix: (items) => [...items, end],
  shortestSuffix: (items) => [start, star, { type: "group", index: 1, body: sequence(items) }, end],
} satisfies Record<string, (items: Node[]) => Node[]>;

/** A glob without `!(...)`, which is a regular expression in another spelling. */
export class RegexGlob implements Glob {
  private readonly items: Node[];
  private readonly compiled: Partial<Record<keyof typeof forms, Regex>> = {};
  /** With a pattern list, the first match that lazy repeats find need not be the shortest. */
  private readonly stepped: Glob | undefined;

  constructor(items: Node[]) {
    this.items = items;
    const hasLists = items.some((item) => item.type === "repeat" && item.body.type !== "set");
    this.stepped = hasLists ? new SteppedGlob(sequence(items)) : undefined;
  }

  test(text: string, budget: Budget): Maybe<boolean> {
    return this.regex("whole").test(text, budget);
  }

  matchPrefix(text: string, longest: boolean, budget: Budget): Maybe<number> {
    if (!longest && this.stepped) return this.stepped.matchPrefix(text, false, budget);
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
    if (this.items.every((item) => item.type === "repeat" && item.min === 0) || this.stepped) {
      return new SteppedGlob(sequence(this.items)).find(text, true, budget);
    }
    return regex.matchAll(text, budget);
  }

  private regex(form: keyof typeof forms): Regex {
    this.compiled[form] ??= new Regex({
      tree: sequence(forms[form](this.items)),
      groupCount: form === "shortestSuffix" ? 1 : 0,
      longest: form !== "shortestPrefix",
    });
    return this.compiled[form];
  }
}

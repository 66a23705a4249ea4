import type { Budget } from "../runtime/budget.js";
import type { Maybe } from "../runtime/maybe.js";

export interface Span {
  start: number;
  end: number;
}

/** A shell pattern over a plain string: `*` crosses `/`. */
export interface Glob {
  test(text: string, budget: Budget): Maybe<boolean>;
  /** Where the matching prefix ends, or -1. */
  matchPrefix(text: string, longest: boolean, budget: Budget): Maybe<number>;
  /** Where the matching suffix starts, or -1. */
  matchSuffix(text: string, longest: boolean, budget: Budget): Maybe<number>;
  /** The leftmost-longest match, or all of them. As in bash, none starts at the end of a text that is not empty. */
  find(text: string, all: boolean, budget: Budget): Maybe<Span[]>;
}

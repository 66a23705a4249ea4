import type { Budget } from "../runtime/budget.js";
import { compiledCache } from "../runtime/cache.js";
import type { Maybe } from "../runtime/maybe.js";
import { LiteralGlob } from "./glob-literal.js";
import { parseGlob } from "./glob-parser.js";
import { RegexGlob } from "./glob-regex.js";
import { SteppedGlob } from "./glob-stepped.js";
import { contains, sequence } from "./tree.js";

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

const cached = compiledCache<Glob>();

export function compileGlob(pattern: string, { ignoreCase = false }: { ignoreCase?: boolean } = {}): Glob {
  return cached(`${ignoreCase ? "I" : ":"}${pattern}`, () => {
    const general = (): Glob => {
      const tree = sequence(parseGlob(pattern, ignoreCase));
      const hasNegation = contains(tree, ({ type }) => type === "look");
      return hasNegation ? new SteppedGlob(tree) : new RegexGlob(tree, { glob: pattern, ignoreCase });
    };
    return (!ignoreCase && LiteralGlob.from(pattern, general)) || general();
  });
}

/** Whether the pattern can match anything but its own text, escapes aside. */
export function hasGlobSyntax(pattern: string): boolean {
  let inBracket = false;
  for (const [token] of pattern.matchAll(/\\.|[*?[\]]|[+@!]\(/gs)) {
    if (token === "[") inBracket = true;
    else if (token === "]" ? inBracket : token[0] !== "\\") return true;
  }
  return false;
}

/** The result is plain inside brackets and pattern lists too. */
export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]()|!^+@-]/g, "\\$&");
}

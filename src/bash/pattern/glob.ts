import type { Budget } from "../runtime/budget.js";
import { compiledCache } from "../runtime/cache.js";
import { after, type Maybe } from "../runtime/maybe.js";
import { pieceSize } from "../text/text.js";
import { LiteralGlob } from "./glob-literal.js";
import { parseGlob } from "./glob-parser.js";
import { RegexGlob } from "./glob-regex.js";
import { SteppedGlob } from "./glob-stepped.js";
import type { Glob } from "./glob-types.js";
import { contains, sequence } from "./tree.js";

const cached = compiledCache<Glob>();

export function compileGlob(pattern: string, { ignoreCase = false }: { ignoreCase?: boolean } = {}): Glob {
  const general = (): Glob => {
    const tree = sequence(parseGlob(pattern, ignoreCase));
    const hasNegation = contains(tree, ({ type }) => type === "look");
    return hasNegation ? new SteppedGlob(tree) : new RegexGlob(tree, { glob: pattern, ignoreCase });
  };
  if (pattern.length > pieceSize && !ignoreCase) return longGlob(pattern, general);
  return cached(
    `${ignoreCase ? "I" : ":"}${pattern}`,
    () => (!ignoreCase && LiteralGlob.from(pattern, general)) || general(),
  );
}

/** The pattern is parsed at its first use, when there is a budget to tick. */
function longGlob(pattern: string, general: () => Glob): Glob {
  let read: Glob | undefined;
  const use = <T>(budget: Budget, work: (glob: Glob) => Maybe<T>): Maybe<T> =>
    after(read ?? LiteralGlob.fromLong(pattern, general, budget), (glob) => {
      read = glob ?? general();
      return work(read);
    });
  return {
    test: (text, budget) => use(budget, (glob) => glob.test(text, budget)),
    matchPrefix: (text, longest, budget) => use(budget, (glob) => glob.matchPrefix(text, longest, budget)),
    matchSuffix: (text, longest, budget) => use(budget, (glob) => glob.matchSuffix(text, longest, budget)),
    find: (text, all, budget) => use(budget, (glob) => glob.find(text, all, budget)),
  };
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

/** Escapes text so that it matches only itself, even inside brackets and pattern lists. */
export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]()|!^+@-]/g, "\\$&");
}

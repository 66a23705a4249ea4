import { pointOf, type Scanner } from "./scanner.js";
import { SetBuilder, widestFoldedRange } from "./sets.js";
import type { CharSet } from "./tree.js";

export interface BracketRules {
  ignoreCase: boolean;
  /** `!` negates too, and a faulty member matches nothing instead of being an error. */
  glob?: boolean;
  /** Classes stop at ASCII, and `[:^alpha:]` is known. */
  perl?: boolean;
  /** A negated set never matches a newline. */
  withinLine?: boolean;
  /** Reads what follows a backslash: a character, or nothing after adding a class. Without it, a backslash is plain. */
  escape?(set: SetBuilder): number | undefined;
}

/** Reads what follows `[`. Gives `undefined` if the bracket is never closed. */
export function readBracket(scanner: Scanner, rules: BracketRules): CharSet | undefined {
  const set = new SetBuilder(rules.ignoreCase);
  const negated = scanner.take("^") || (rules.glob === true && scanner.take("!"));
  do {
    if (scanner.done) return undefined;
    const low = readMember(scanner, set, rules);
    if (low === undefined) continue;
    const isRange = !scanner.sees("-]") && scanner.take("-");
    if (scanner.done) return undefined;
    const high = isRange ? readMember(scanner, set, rules) : low;
    if (rules.ignoreCase && high) scanner.charge(Math.min(Math.abs(high - low), widestFoldedRange));
    if (high !== undefined && high >= low) set.addRange(low, high);
    else if (!rules.glob) scanner.fail("Invalid range end", "Put a plain - first or last in the brackets.");
  } while (!scanner.take("]"));
  if (negated && rules.withinLine) set.addRange(10);
  return set.build(negated);
}

function readMember(scanner: Scanner, set: SetBuilder, rules: BracketRules): number | undefined {
  const [, negation, name] = scanner.match(/\[:(\^?)(\w{0,20}):\]/y) ?? [];
  if (name !== undefined) {
    const known = (rules.perl || !negation) && set.addClass(name, rules.perl, negation === "^");
    if (!known && !rules.glob) scanner.fail(`Invalid character class name [:${name}:]`);
    return undefined;
  }
  const element = scanner.match(/\[([.=])(.)\1\]/suy)?.[2];
  if (element) return pointOf(element);
  const char = scanner.next();
  return char === "\\" && rules.escape && !scanner.done ? rules.escape(set) : pointOf(char);
}

import type { WalkEntry } from "../../fs/walk.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { readTime } from "../date/parse.js";
import { parseChoice, parseCount } from "../shared/flag-values.js";
import { badUsage, quoted } from "../shared/operands.js";
import { actions } from "./actions.js";
import { always, type FindSearch, type Predicate, type Primary } from "./search.js";
import { regexDialects, tests } from "./tests.js";

const maxNesting = 200;

function setting(apply: (search: FindSearch, name: string) => Partial<FindSearch>): Primary {
  return (search, name) => {
    Object.assign(search, apply(search, name));
    return always;
  };
}

const controls: Record<string, Primary> = {
  "-maxdepth": setting((search, name) => ({ maxDepth: parseCount(search.next(name), name) })),
  "-mindepth": setting((search, name) => ({ minDepth: parseCount(search.next(name), name) })),
  "-regextype": setting((search, name) => ({
    regexType: parseChoice(search.next(name), name, Object.keys(regexDialects)),
  })),
  "-depth -d": setting(() => ({ contentsFirst: true })),
  "-daystart": setting(({ io, startTime }) => ({ ageOrigin: readTime(io, "tomorrow 00:00", startTime) })),
  "-follow": setting(() => ({ follow: "always" })),
  "-xdev -mount -noleaf -nowarn -ignore_readdir_race": () => always,
  "-prune": (search) => () => (search.isPruned = true),
  "-quit": (search) => () => (search.hasQuit = true),
};

const byName = (table: Record<string, Primary>): Map<string, Primary> =>
  new Map(Object.entries(table).flatMap(([names, primary]) => names.split(" ").map((name) => [name, primary])));

const primaries = byName({ ...tests, ...actions, ...controls });
const actionsByName = byName(actions);

/** Reads the rest of the arguments. Nothing runs until all of them are understood. */
export function parseExpression(search: FindSearch): Predicate {
  const expression = search.peek() === undefined ? always : parseList(search, 0);
  if (search.peek() !== undefined) throw badUsage("there is a ) without a (");
  if (search.used.has("-delete")) {
    if (search.used.has("-prune") && !search.contentsFirst) {
      throw badUsage("-prune has no effect with -delete", "Nothing was done. Use -not -path 'DIR/*' in its place.");
    }
    search.contentsFirst = true;
  }
  if ([...search.used].some((name) => actionsByName.has(name))) return expression;
  return chain(search, [expression, (primaries.get("-print") as Primary)(search, "-print")], false);
}

/** Runs the predicates in turn, until one gives `decisive`. */
function chain(search: FindSearch, predicates: Predicate[], decisive: boolean | undefined): Predicate {
  const runFrom = (start: number, entry: WalkEntry, previous: boolean): Maybe<boolean> => {
    let result = previous;
    for (let at = start; at < predicates.length && result !== decisive && !search.hasQuit; at++) {
      const outcome = (predicates[at] as Predicate)(entry);
      if (outcome instanceof Promise) return outcome.then((value) => runFrom(at + 1, entry, value));
      result = outcome;
    }
    return result;
  };
  return predicates.length === 1 ? (predicates[0] as Predicate) : (entry) => runFrom(0, entry, !decisive);
}

function parseList(search: FindSearch, nesting: number): Predicate {
  const parts = [parseOr(search, nesting)];
  while (search.accept(",")) parts.push(parseOr(search, nesting));
  return chain(search, parts, undefined);
}

function parseOr(search: FindSearch, nesting: number): Predicate {
  const parts = [parseAnd(search, nesting)];
  while (search.accept("-o", "-or")) parts.push(parseAnd(search, nesting));
  return chain(search, parts, true);
}

function parseAnd(search: FindSearch, nesting: number): Predicate {
  const parts = [parseOperand(search, nesting)];
  while (search.accept("-a", "-and") || ![undefined, ")", ",", "-o", "-or"].includes(search.peek())) {
    parts.push(parseOperand(search, nesting));
  }
  return chain(search, parts, false);
}

function parseOperand(search: FindSearch, nesting: number): Predicate {
  if (nesting > maxNesting) throw badUsage(`the expression is nested more than ${maxNesting} deep`);
  if (search.accept("!", "-not")) {
    const operand = parseOperand(search, nesting + 1);
    return (entry) => after(operand(entry), (result) => !result);
  }
  if (search.accept("(")) {
    const group = parseList(search, nesting + 1);
    if (search.accept(")")) return group;
    throw badUsage("there is a ( without a )", "Nothing was done. Put a space before \\).");
  }
  const name = search.next("the last operator");
  const primary = primaries.get(name);
  if (!primary) throw notAPrimary(name);
  search.used.add(name);
  return primary(search, name);
}

function notAPrimary(word: string): Error {
  if (/^(-o|-or|-a|-and|[,)])$/.test(word)) return badUsage(`expected an expression before ${quoted(word)}`);
  if (word.startsWith("-"))
    return badUsage(`unsupported predicate ${quoted(word)}`, "Nothing was done. See find --help.");
  return badUsage(
    `paths must precede expression: ${quoted(word)}`,
    "Nothing was done. Quote patterns, as in -name '*.txt'.",
  );
}

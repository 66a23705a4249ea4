import type { Budget } from "../runtime/budget.js";
import { runBriefly, tooSlow } from "../runtime/guard.js";
import { enforce, entryOverhead } from "../runtime/limits.js";
import type { Maybe } from "../runtime/maybe.js";
import { offload } from "../runtime/workers.js";
import { weightOf } from "./analysis.js";
import { isEngineLimit, NativeSearcher, type Program } from "./engines.js";
import { programOf, type Recipe } from "./recipe.js";
import type { Query, Task } from "./regex.worker.js";
import type { Replaced, Replacement } from "./replacement.js";
import { type Match, matchAt, type ScanKind, type Searcher, type Spans } from "./searcher.js";

/** A search bounded by this many steps runs unguarded. The bound is loose, and a step takes about a nanosecond. */
export const directSteps = 30_000_000;
/** Each match is an object, so a search for all of them is not cheap just because it is linear. */
const directLength = 128 * 1024;
const stepsPerUnit = 32;
/** The native compiler cannot be interrupted, so a heavier pattern is compiled on a worker. */
const heaviestOnHost = 8000;
/** The searches that go straight to the linear engine once the native one has lost to it. */
const linearStreak = 100;

/** Charges the budget for work that is done, and gives its result. */
export function charged<T>(result: T, steps: number, budget: Budget): Maybe<T> {
  const turn = budget.spend(steps / stepsPerUnit + 1);
  return turn ? turn.then(() => result) : result;
}

/** Runs searches under one guard. Gives `tooSlow` also where the native engine gives up. */
export function searchBriefly<T>(work: () => T, ms?: number): T | typeof tooSlow {
  try {
    return runBriefly(work, ms);
  } catch (error) {
    if (isEngineLimit(error)) return tooSlow;
    throw error;
  }
}

/** A compiled pattern whose searches never stall the host and always end with the budget. */
export class Regex {
  readonly groupCount: number;
  /** A pattern that is not light is only ever run on a worker. */
  readonly isLight: boolean;
  private readonly recipe: Recipe;
  private readonly program: Program;
  private searcher: NativeSearcher | undefined;
  private linearLeft = 0;

  constructor(recipe: Recipe) {
    this.recipe = recipe;
    this.program = programOf(recipe);
    this.groupCount = this.program.groupCount;
    this.isLight = weightOf(this.program.tree) <= heaviestOnHost;
  }

  /** Unguarded: for many searches with a light pattern under one `searchBriefly`. */
  get native(): NativeSearcher {
    this.searcher ??= new NativeSearcher(this.program);
    return this.searcher;
  }

  test(text: string, budget: Budget): Maybe<boolean> {
    const steps = this.cost(text.length);
    if (steps <= directSteps) return charged(this.native.test(text), steps, budget);
    const work = (searcher: Searcher): boolean => searcher.test(text);
    return this.guard(text, { kind: "test" }, budget, work, (spans) => spans.length > 0);
  }

  exec(text: string, budget: Budget, from = 0): Maybe<Match | undefined> {
    if (from > text.length) return undefined;
    const steps = this.cost(text.length);
    if (steps <= directSteps) return charged(this.native.exec(text, from), steps, budget);
    const work = (searcher: Searcher): Match | undefined => searcher.exec(text, from);
    const decode = async (spans: Spans): Promise<Match | undefined> => (await this.decode(text, spans, budget))[0];
    return this.guard(text, { kind: "exec", from }, budget, work, decode);
  }

  /** As in sed and awk, an empty match right after another does not count. */
  matchAll(text: string, budget: Budget): Maybe<Match[]> {
    const steps = this.cost(text.length);
    if (steps <= directSteps) return charged(this.native.matchAll(text), steps, budget);
    const work = (searcher: Searcher): Match[] => searcher.matchAll(text);
    return this.guard(text, { kind: "matchAll" }, budget, work, (spans) => this.decode(text, spans, budget));
  }

  replace(text: string, replacement: Replacement, budget: Budget): Maybe<Replaced> {
    const limit = budget.limits.valueSize;
    const steps = this.cost(text.length) + text.length * replacement.parts.length * stepsPerUnit;
    if (steps <= directSteps) return charged(this.native.replace(text, replacement, limit), steps, budget);
    const work = (searcher: Searcher): Replaced => searcher.replace(text, replacement, limit);
    return this.guard(text, { kind: "replace", replacement, limit }, budget, work, (replaced: Replaced) => replaced);
  }

  /** Searches each line of a block on its own. */
  scan(kind: ScanKind, block: string, terminator: string, budget: Budget): Maybe<Spans> {
    const steps = this.cost(block.length) * (this.isLight && this.native.analysis.anchored ? block.length : 1);
    if (steps <= directSteps) return charged(this.native.scan(kind, block, terminator), steps, budget);
    const work = (searcher: Searcher): Spans => searcher.scan(kind, block, terminator);
    return this.guard(block, { kind, terminator }, budget, work, (spans) => spans);
  }

  private cost(length: number): number {
    return this.isLight && length <= directLength ? this.native.bound(length) : Number.POSITIVE_INFINITY;
  }

  /** Tries the native engine for a moment, then the linear one, and then both without haste on a worker. */
  private guard<T, Answer = Spans>(
    text: string,
    query: Query,
    budget: Budget,
    work: (searcher: Searcher) => T,
    decode: (answer: Answer) => Maybe<T>,
  ): Maybe<T> {
    const result = this.isLight ? this.tryBriefly(text.length, work) : tooSlow;
    if (result !== tooSlow) return charged(result, directSteps, budget);
    const task: Task = { recipe: this.recipe, text, query };
    return offload<Answer>("bash/pattern/regex", task, budget).then(decode);
  }

  private tryBriefly<T>(length: number, work: (searcher: Searcher) => T): T | typeof tooSlow {
    const { native } = this;
    const skipsNative = this.linearLeft > 0;
    let result = skipsNative ? tooSlow : searchBriefly(() => work(native), Math.min(40, 8 + (length >> 11)));
    if (result !== tooSlow) return result;
    if (length <= directLength) result = searchBriefly(() => (native.linear ? work(native.linear) : tooSlow));
    this.linearLeft = result === tooSlow ? 0 : skipsNative ? this.linearLeft - 1 : linearStreak;
    return result;
  }

  private async decode(text: string, spans: Spans, budget: Budget): Promise<Match[]> {
    enforce(budget.limits, "memorySize", (spans.length / 2) * entryOverhead * 2);
    const matches: Match[] = [];
    for (let at = 0; at < spans.length; at += 2 * this.groupCount + 2) {
      matches.push(matchAt(text, spans, at, this.groupCount, this.program.offsets === true));
      const turn = budget.spend(8);
      if (turn) await turn;
    }
    return matches;
  }
}

import type { Budget } from "../runtime/budget.js";
import { runBriefly, tooSlow } from "../runtime/guard.js";
import { enforce, entryOverhead } from "../runtime/limits.js";
import type { Maybe } from "../runtime/maybe.js";
import { now } from "../runtime/scheduler.js";
import { offload } from "../runtime/workers.js";
import { weightOf } from "./analysis.js";
import { type CompiledPattern, isEngineLimit, NativeSearcher } from "./engines.js";
import type { Query, RegexOutcome, RegexPiece, RegexTask } from "./regex.worker.js";
import type { Replaced, Replacement } from "./replacement.js";
import { type Match, type MatchSpans, matchAt, replacedBy, type ScanKind, type Searcher } from "./searcher.js";
import { type PatternSpec, programOf } from "./spec.js";

/** A search bounded by this many steps runs unguarded. The bound is loose, and a step takes about a nanosecond. */
export const directSteps = 30_000_000;
/** Longer text is always guarded. Even a linear search can be slow there, since each match is an object. */
const directLength = 128 * 1024;
const unguardedMs = 8;
const stepsPerUnit = 32;
export const bytesPerOffset = 16;
/** The native compiler cannot be interrupted, so a heavier pattern is compiled on a worker. */
const heaviestOnHost = 8000;
/** After the native engine has timed out where the linear one did not, this many searches skip the native one. */
const linearOnlyCount = 100;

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
  private readonly spec: PatternSpec;
  private readonly program: CompiledPattern;
  private searcher: NativeSearcher | undefined;
  private linearLeft = 0;

  constructor(spec: PatternSpec) {
    this.spec = spec;
    this.program = programOf(spec);
    this.groupCount = this.program.groupCount;
    this.isLight = weightOf(this.program.tree) <= heaviestOnHost;
  }

  /** Unguarded: for many searches with a light pattern under one `searchBriefly`. */
  get native(): NativeSearcher {
    this.searcher ??= new NativeSearcher(this.program);
    return this.searcher;
  }

  /** Whether one search in a text of this length could take long, and so would run under a guard. */
  needsGuard(length: number): boolean {
    return this.cost(length) > directSteps;
  }

  test(text: string, budget: Budget): Maybe<boolean> {
    const steps = this.cost(text.length);
    if (steps <= directSteps) return charged(this.native.test(text), steps, budget);
    const remote = async (): Promise<boolean> => (await this.onWorker(text, { kind: "test" }, budget)) === true;
    return this.guard(text, budget, (searcher) => searcher.test(text), remote);
  }

  exec(text: string, budget: Budget, from = 0): Maybe<Match | undefined> {
    if (from > text.length) return undefined;
    const steps = this.cost(text.length);
    if (steps <= directSteps) return charged(this.native.exec(text, from), steps, budget);
    const remote = async (): Promise<Match | undefined> =>
      (await this.matchesFromWorker(text, { kind: "exec", from }, budget))[0];
    return this.guard(text, budget, (searcher) => searcher.exec(text, from), remote);
  }

  /** As in sed and awk, an empty match right after another does not count. */
  matchAll(text: string, budget: Budget): Maybe<Match[]> {
    const steps = this.cost(text.length);
    if (steps <= directSteps) return charged(this.native.matchAll(text), steps, budget);
    const remote = (): Promise<Match[]> => this.matchesFromWorker(text, { kind: "matchAll" }, budget);
    return this.guard(text, budget, (searcher) => searcher.matchAll(text), remote);
  }

  replace(text: string, replacement: Replacement, budget: Budget): Maybe<Replaced> {
    const limit = budget.limits.valueSize;
    const steps = this.cost(text.length) + text.length * replacement.parts.length * stepsPerUnit;
    if (steps <= directSteps) return charged(this.native.replace(text, replacement, limit), steps, budget);
    const remote = async (): Promise<Replaced> => {
      let replaced = "";
      const ending = await this.onWorker<string>(text, { kind: "replace", replacement, limit }, budget, (piece) => {
        replaced += piece;
        budget.passValue(replaced.length);
      });
      return replacedBy(ending, replaced);
    };
    return this.guard(text, budget, (searcher) => searcher.replace(text, replacement, limit), remote);
  }

  /** Searches each line of a block on its own. For the parts of a long line, which can be millions, use `eachPart`. */
  scan(kind: ScanKind, block: string, terminator: string, budget: Budget): Maybe<MatchSpans> {
    const steps = this.scanCost(block.length);
    if (steps <= directSteps) return charged(this.native.scan(kind, block, terminator), steps, budget);
    const spans = this.scanInSegments(kind, block, terminator);
    if (spans) return charged(spans, directSteps, budget);
    const remote = async (): Promise<MatchSpans> => {
      const spans: number[] = [];
      await this.onWorker<Int32Array>(block, { kind, terminator }, budget, (piece) => {
        enforce(budget.limits, "memorySize", (spans.length + piece.length) * bytesPerOffset);
        for (const offset of piece) spans.push(offset);
      });
      return spans;
    };
    return this.guard(block, budget, (searcher) => searcher.scan(kind, block, terminator), remote);
  }

  /** The starts and ends of the matches in one line, some at a time. */
  async eachPart(
    line: string,
    terminator: string,
    budget: Budget,
    use: (spans: MatchSpans) => Maybe<void>,
  ): Promise<void> {
    const query = { kind: "matchingParts", terminator } as const;
    const work = (searcher: Searcher): MatchSpans => searcher.scan(query.kind, line, terminator);
    const remote = (): Promise<MatchSpans> => this.onWorker<Int32Array>(line, query, budget, use).then(() => []);
    await use(await this.guard(line, budget, work, remote));
  }

  private cost(length: number): number {
    return this.isLight && length <= directLength ? this.native.bound(length) : Number.POSITIVE_INFINITY;
  }

  private scanCost(length: number): number {
    return this.cost(length) * (this.isLight && this.native.analysis.anchored ? length : 1);
  }

  /**
   * Setting a time limit costs more than most scans, so this scans segments that are short enough to need none. It
   * gives up at a line that is too long for that, or when it has taken too long.
   */
  private scanInSegments(kind: ScanKind, block: string, terminator: string): MatchSpans | undefined {
    if (this.linearLeft > 0 || block.length > directLength) return undefined;
    let longest = directLength - 1;
    while (longest > 0 && this.scanCost(longest) > directSteps) longest >>= 1;
    const deadline = now() + unguardedMs;
    const spans: number[] = [];
    for (let start = 0, end = 0; start < block.length; start = end) {
      end = start + longest >= block.length ? block.length : block.lastIndexOf(terminator, start + longest - 1) + 1;
      if (end <= start || longest === 0 || now() > deadline) return undefined;
      const first = spans.length;
      this.native.scanInto(spans, kind, block.slice(start, end), terminator);
      for (let at = first; at < spans.length; at++) (spans[at] as number) += start;
    }
    return spans;
  }

  /** Tries the native engine under a time limit, then the linear one, and last moves the search to a worker. */
  private guard<T>(text: string, budget: Budget, work: (searcher: Searcher) => T, remote: () => Promise<T>): Maybe<T> {
    const result = this.isLight ? this.tryBriefly(text.length, work) : tooSlow;
    return result === tooSlow ? remote() : charged(result, directSteps, budget);
  }

  private onWorker<Part extends RegexPiece>(
    text: string,
    query: Query,
    budget: Budget,
    onPiece?: (piece: Part) => Maybe<void>,
  ): Promise<RegexOutcome> {
    const task: RegexTask = { spec: this.spec, text, query };
    return offload<RegexOutcome, Part>("bash/pattern/regex", task, budget, onPiece);
  }

  private tryBriefly<T>(length: number, work: (searcher: Searcher) => T): T | typeof tooSlow {
    const { native } = this;
    const skipsNative = this.linearLeft > 0;
    let result = skipsNative ? tooSlow : searchBriefly(() => work(native), Math.min(40, 8 + (length >> 11)));
    if (result !== tooSlow) return result;
    if (length <= directLength) result = searchBriefly(() => (native.linear ? work(native.linear) : tooSlow));
    this.linearLeft = result === tooSlow ? 0 : skipsNative ? this.linearLeft - 1 : linearOnlyCount;
    return result;
  }

  private async matchesFromWorker(text: string, query: Query, budget: Budget): Promise<Match[]> {
    const matches: Match[] = [];
    const width = 2 * this.groupCount + 2;
    await this.onWorker<Int32Array>(text, query, budget, (spans) => {
      const size = (matches.length * width + spans.length) * entryOverhead;
      enforce(budget.limits, "memorySize", size);
      budget.passValue(size);
      for (let at = 0; at < spans.length; at += width) {
        matches.push(matchAt(text, spans, at, this.groupCount, this.program.offsets === true));
      }
    });
    return matches;
  }
}

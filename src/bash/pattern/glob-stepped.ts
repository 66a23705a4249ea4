import type { Budget } from "../runtime/budget.js";
import { enforce, entryOverhead } from "../runtime/limits.js";
import { after, type Maybe, repeat } from "../runtime/maybe.js";
import { charBoundary, nextChar } from "../text/text.js";
import { setTest } from "./automaton.js";
import type { Glob, Span } from "./glob-types.js";
import { type CharSet, children, type Node, type Repeat } from "./tree.js";

/** Work that yields the units it has spent, so that it can be paused and stopped. */
type Work<T> = Generator<number, T>;
type Positions = Set<number>;

const tests = new WeakMap<CharSet, ReturnType<typeof setTest>>();

/** Matches any glob, `!(...)` included, by working out every position at which each part can end. */
export class SteppedGlob implements Glob {
  private readonly tree: Node;

  constructor(tree: Node) {
    this.tree = tree;
  }

  test(text: string, budget: Budget): Maybe<boolean> {
    return after(this.matchPrefix(text, true, budget), (end) => end === text.length);
  }

  matchPrefix(text: string, longest: boolean, budget: Budget): Maybe<number> {
    return perform(new Walk(text, budget).end(this.tree, 0, longest), budget);
  }

  matchSuffix(text: string, longest: boolean, budget: Budget): Maybe<number> {
    return perform(new Walk(text, budget).suffix(this.tree, longest), budget);
  }

  find(text: string, all: boolean, budget: Budget): Maybe<Span[]> {
    return perform(new Walk(text, budget).spans(this.tree, all), budget);
  }
}

function perform<T>(work: Work<T>, budget: Budget): Maybe<T> {
  let step = work.next();
  const advance = (): Maybe<boolean> => {
    if (step.done) return false;
    const turn = budget.spend(step.value);
    step = work.next();
    return turn ? turn.then(() => true) : true;
  };
  return after(repeat(advance), () => step.value as T);
}

class Walk {
  private readonly text: string;
  private readonly budget: Budget;

  constructor(text: string, budget: Budget) {
    this.text = text;
    this.budget = budget;
  }

  *end(tree: Node, start: number, longest: boolean): Work<number> {
    let best = -1;
    for (const end of yield* this.ends(tree, new Set([start]))) if (best < 0 || end > best === longest) best = end;
    return best;
  }

  *suffix(tree: Node, longest: boolean): Work<number> {
    const { text } = this;
    for (let count = 0; count <= text.length; count++) {
      const start = longest ? count : text.length - count;
      if (charBoundary(text, start) === start && (yield* this.end(tree, start, true)) === text.length) return start;
    }
    return -1;
  }

  *spans(tree: Node, all: boolean): Work<Span[]> {
    const spans: Span[] = [];
    let start = 0;
    do {
      const end = yield* this.end(tree, start, true);
      if (end >= 0) this.checkCount(spans.push({ start, end }));
      start = end > start ? end : nextChar(this.text, start);
    } while (start < this.text.length && (all || spans.length === 0));
    return spans;
  }

  private *ends(node: Node, starts: Positions): Work<Positions> {
    if (node.type === "repeat") return yield* this.endsOfRepeat(node, starts);
    let ends: Positions = new Set();
    if (node.type === "sequence") {
      ends = starts;
      for (const item of node.items) if (ends.size > 0) ends = yield* this.ends(item, ends);
    } else if (node.type === "set") {
      const test = tests.get(node) ?? setTest(node);
      tests.set(node, test);
      for (const at of starts) {
        if (test(this.text, at)) ends.add(nextChar(this.text, at));
        yield 8;
      }
    } else if (node.type === "look") {
      for (const start of starts) {
        const excluded = yield* this.ends(node.body, new Set([start]));
        for (let at = start; at <= this.text.length; at = nextChar(this.text, at))
          if (!excluded.has(at)) yield this.add(ends, at);
      }
    } else {
      for (const option of children(node)) for (const at of yield* this.ends(option, starts)) yield this.add(ends, at);
    }
    return ends;
  }

  private *endsOfRepeat({ body, min, max }: Repeat, starts: Positions): Work<Positions> {
    const ends: Positions = new Set();
    if (min === 0) for (const at of starts) yield this.add(ends, at);
    let frontier = starts;
    for (let count = 0; count < max && frontier.size > 0; count++) {
      const reached = yield* this.ends(body, frontier);
      frontier = new Set();
      for (const at of reached) if (!ends.has(at)) yield this.add(ends, at) + this.add(frontier, at);
    }
    return ends;
  }

  /** Gives the units spent. */
  private add(positions: Positions, at: number): number {
    this.checkCount(positions.add(at).size);
    return 8;
  }

  private checkCount(count: number): void {
    enforce(this.budget.limits, "memorySize", count * entryOverhead * 2);
  }
}

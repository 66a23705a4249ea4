import { nextChar } from "../text/text.js";
import { NativeSource } from "./emit.js";
import { hasAscii } from "./sets.js";
import { type CharSet, children, contains, type Node, type Pattern, type Repeat, unbounded } from "./tree.js";

const maxStates = 500_000;

type State = { visited: number } & (
  | { type: "char"; test: Test; next: State }
  | { type: "check"; test: Test; next: State }
  | { type: "fork"; next: State; other: State }
  | { type: "mark"; slot: number; next: State }
  | { type: "accept" }
);

type Test = (text: string, at: number) => boolean;

/** The offsets that a thread has noted, latest first. Threads share their older marks. */
interface Marks {
  slot: number;
  at: number;
  earlier: Marks | undefined;
}

interface Thread {
  state: State;
  start: number;
  marks: Marks | undefined;
}

/** The start and end of the match and then of each group, with -1 for a group that took no part. */
export type Offsets = number[];

/**
 * Follows every way through a pattern at once. That is far slower than a native search, but it is
 * linear in the text whatever the pattern, and it can find the longest match.
 */
export class Automaton {
  private readonly pattern: Pattern;
  private readonly entry: State;
  private readonly tests = new Map<string, Test>();
  private round = 0;

  static canRun({ tree }: Pattern): boolean {
    return (
      !contains(tree, ({ type }) => type === "backreference" || type === "look" || type === "atomic") &&
      stateCount(tree) <= maxStates
    );
  }

  constructor(pattern: Pattern) {
    this.pattern = pattern;
    this.entry = this.build(pattern.tree, { type: "accept", visited: 0 });
  }

  search(text: string, from: number, anchored: boolean): Offsets | undefined {
    let best: Thread | undefined;
    let bestEnd = -1;
    let threads: Thread[] = [];
    for (let at = from; at <= text.length; ) {
      if (!best && (at === from || !anchored)) threads.push({ state: this.entry, start: at, marks: undefined });
      if (threads.length === 0) break;
      // A stack, with the most preferred thread on top.
      const pending = threads.reverse();
      threads = [];
      const round = ++this.round;
      for (let thread = pending.pop(); thread; thread = pending.pop()) {
        if (best && thread.start > best.start) break;
        if (!advance(thread, text, at, round, pending)) continue;
        if (thread.state.type === "char") {
          thread.state = thread.state.next;
          threads.push(thread);
          continue;
        }
        best = thread;
        bestEnd = at;
        if (!this.pattern.longest) break;
      }
      at = nextChar(text, at);
    }
    return best && this.offsets(best, bestEnd);
  }

  private offsets({ start, marks }: Thread, end: number): Offsets {
    const offsets: Offsets = new Array(2 * this.pattern.groupCount + 2).fill(-1);
    for (let mark = marks; mark; mark = mark.earlier) if (offsets[mark.slot] === -1) offsets[mark.slot] = mark.at;
    if (offsets[0] === -1) offsets[0] = start;
    offsets[1] = end;
    return offsets;
  }

  private build(node: Node, next: State): State {
    switch (node.type) {
      case "set":
        return { visited: 0, type: "char", test: this.testOf(node), next };
      case "sequence":
        return node.items.reduceRight((rest, item) => this.build(item, rest), next);
      case "choice":
        return node.options.map((option) => this.build(option, next)).reduceRight((rest, option) => fork(option, rest));
      case "group":
        return mark(2 * node.index, this.build(node.body, mark(2 * node.index + 1, next)));
      case "keep":
        return mark(0, next);
      case "repeat":
        return this.buildRepeat(node, next);
      default:
        return { visited: 0, type: "check", test: this.testOf(node), next };
    }
  }

  private buildRepeat({ body, min, max, lazy }: Repeat, next: State): State {
    const optional = (more: State): State => (lazy ? fork(next, more) : fork(more, next));
    let entry = next;
    if (max === unbounded) {
      const loop = optional(next);
      entry = Object.assign(loop, optional(this.build(body, loop)));
    } else for (let count = min; count < max; count++) entry = optional(this.build(body, entry));
    for (let count = 0; count < min; count++) entry = this.build(body, entry);
    return entry;
  }

  private testOf(node: Node): Test {
    const source = node.type === "set" ? node.source : new NativeSource(node).source;
    const test = this.tests.get(source) ?? (node.type === "set" ? setTest(node) : nativeTest(source));
    this.tests.set(source, test);
    return test;
  }
}

/** Moves a thread on until it accepts or takes a character. Gives false if it dies first. */
function advance(thread: Thread, text: string, at: number, round: number, pending: Thread[]): boolean {
  for (let { state } = thread; state.visited !== round; state = state.next) {
    state.visited = round;
    thread.state = state;
    if (state.type === "accept") return true;
    if (state.type === "char") return state.test(text, at);
    if (state.type === "fork") pending.push({ state: state.other, start: thread.start, marks: thread.marks });
    else if (state.type === "mark") thread.marks = { slot: state.slot, at, earlier: thread.marks };
    else if (!state.test(text, at)) return false;
  }
  return false;
}

const fork = (next: State, other: State): State => ({ visited: 0, type: "fork", next, other });
const mark = (slot: number, next: State): State => ({ visited: 0, type: "mark", slot, next });

function nativeTest(source: string): Test {
  let native: RegExp | undefined;
  return (text, at) => {
    native ??= new RegExp(source, "uy");
    native.lastIndex = at;
    return native.test(text);
  };
}

/** Whether the character at a position is in the set. */
export function setTest({ source, mask }: CharSet): Test {
  const ascii: boolean[] = [];
  const beyondAscii = nativeTest(source);
  return (text, at) => {
    const unit = text.charCodeAt(at);
    if (!(unit < 0x80)) return beyondAscii(text, at);
    ascii[unit] ??= hasAscii(mask, unit);
    return ascii[unit];
  };
}

export function stateCount(node: Node): number {
  const inner = children(node).reduce((total, child) => total + stateCount(child), 1);
  return node.type === "repeat" ? inner * (node.max === unbounded ? node.min + 1 : node.max) : inner;
}

import { fullMask, hasUnicodeClass } from "./sets.js";
import { children, contains, type Node, type Repeat, steps, unbounded } from "./tree.js";

const unicodeClassWeight = 40;
const referenceWeight = 200;

/** The characters that a part of a pattern can begin with, and whether it can match nothing. */
interface FirstSet {
  first: bigint;
  empty: boolean;
}

/** `work` is the steps needed to try every way through a part. `ways` is how many of them the rest is tried after. */
interface Cost {
  work: number;
  ways: number;
}

/** What the shape of a pattern says about a backtracking search for it. */
export class Analysis {
  /** Only the first position need be tried. */
  readonly anchored: boolean;
  /** The match that backtracking finds first is also the longest. */
  readonly firstIsLongest: boolean;
  readonly matchesEmpty: boolean;
  /** The choices and repeats where the next character does not tell which way to go. */
  private readonly ambiguous = new Set<Node>();
  private readonly firstSets = new Map<Node, FirstSet>();
  private readonly steps: Node[];
  private readonly bounds: number[] = [];
  private branches = 0;
  private prefersEmpty = false;

  constructor(tree: Node) {
    this.steps = steps(tree);
    this.markAmbiguous(tree, 0n);
    this.matchesEmpty = this.firstSet(tree).empty;
    const [head] = this.steps;
    const last = this.steps.at(-1);
    this.anchored =
      (head?.type === "assertion" && head.kind === "start") ||
      (head?.type === "repeat" && isDotStar(head) && !contains(tree, ({ type }) => type === "backreference"));
    this.firstIsLongest =
      (this.ambiguous.size === 0 && !this.prefersEmpty) ||
      (last?.type === "assertion" && last.kind === "end") ||
      // In a plain sequence of sets and repeated sets, the greedy match is also the longest.
      this.steps.every((step) => children(step).length === 0 || (step.type === "repeat" && step.body.type === "set"));
  }

  /** An upper bound on the steps needed to find every match in a text of this length. */
  bound(length: number): number {
    const bits = 32 - Math.clz32(length);
    this.bounds[bits] ??= this.measure(2 ** bits);
    return this.bounds[bits];
  }

  private measure(length: number): number {
    // A tail such as `.*` cannot fail, so it runs once however the rest was matched.
    const end = this.steps.findLastIndex(
      (step) => !(step.type === "repeat" && step.min === 0 && step.body.type === "set"),
    );
    const { work } = this.costOfRow(this.steps.slice(0, end + 1), length);
    const total = (work + this.steps.length) * (this.anchored ? 1 : length) + length;
    return Number.isNaN(total) ? unbounded : total;
  }

  private costOfRow(items: Node[], length: number): Cost {
    const total = { work: 0, ways: 1 };
    for (const item of items) {
      const { work, ways } = this.cost(item, length);
      total.work += total.ways * work;
      total.ways *= ways;
    }
    return total;
  }

  private cost(node: Node, length: number): Cost {
    if (node.type === "backreference") return { work: 3 * length, ways: 1 };
    if (node.type === "repeat") return this.costOfRepeat(node, length);
    if (node.type === "choice") {
      const total = { work: 1, ways: 1 };
      for (const [index, option] of node.options.entries()) {
        const { work, ways } = this.cost(option, length);
        total.work += work + 1;
        total.ways = index > 0 && this.ambiguous.has(node) ? total.ways + ways : Math.max(total.ways, ways);
      }
      return total;
    }
    const { work, ways } = this.costOfRow(children(node), length);
    return { work: work + 1, ways: node.type === "look" || node.type === "atomic" ? 1 : ways };
  }

  private costOfRepeat(node: Repeat, length: number): Cost {
    const body = this.cost(node.body, length);
    const count = Math.min(node.max, node.min + length);
    const paths = body.ways > 1 ? body.ways ** count : 1;
    const stops = count - node.min + 1;
    // Each place where the repeat could stop costs one test for every branch that follows.
    const work = paths * (count * body.work + stops * this.branches);
    return { work, ways: paths * (this.ambiguous.has(node) ? stops : 1) };
  }

  private firstSet(node: Node): FirstSet {
    if (node.type === "set") return { first: node.mask, empty: false };
    let firstSet = this.firstSets.get(node);
    if (!firstSet) {
      firstSet = this.findFirstSet(node);
      this.firstSets.set(node, firstSet);
    }
    return firstSet;
  }

  private findFirstSet(node: Node): FirstSet {
    if (node.type === "look" || node.type === "backreference") return { first: fullMask, empty: true };
    let first = 0n;
    let empty = node.type !== "choice";
    for (const child of children(node)) {
      const firstSet = this.firstSet(child);
      first |= firstSet.first;
      if (node.type === "choice") empty ||= firstSet.empty;
      else if (!firstSet.empty) return { first, empty: node.type === "repeat" && node.min === 0 };
    }
    return { first, empty };
  }

  /** `follow` holds the characters that can come after the node. */
  private markAmbiguous(node: Node, follow: bigint): void {
    if (node.type === "choice") this.markChoice(node, node.options, follow);
    else if (node.type === "repeat") {
      const { first, empty } = this.firstSet(node.body);
      if (node.min === 0) this.branches++;
      if (node.min < node.max && (empty || first & follow)) this.ambiguous.add(node);
      this.markAmbiguous(node.body, node.max > 1 ? follow | first : follow);
    } else {
      // A lookbehind is matched backwards, so what follows each part says nothing.
      const unknown = node.type === "look" && node.behind;
      if (unknown) contains(node.body, (part) => !this.ambiguous.add(part));
      let next = follow;
      for (const child of children(node).toReversed()) {
        this.markAmbiguous(child, next);
        const { first, empty } = this.firstSet(child);
        next = empty ? next | first : first;
      }
    }
  }

  private markChoice(node: Node, options: Node[], follow: bigint): void {
    let seen = 0n;
    let seenEmpty = false;
    this.branches += options.length;
    for (const option of options) {
      const { first, empty } = this.firstSet(option);
      const next = empty ? first | follow : first;
      if (seen & next || (empty && seenEmpty)) this.ambiguous.add(node);
      this.prefersEmpty ||= seenEmpty;
      seen |= next;
      seenEmpty ||= empty;
      this.markAmbiguous(option, follow);
    }
  }
}

/** If a pattern that begins with `.*` fails at one position, it fails at all later ones. */
function isDotStar({ body, max, lazy }: Repeat): boolean {
  return body.type === "set" && body.source === "[^]" && max === unbounded && !lazy;
}

/** The native engine forgets a group at each round of a loop; POSIX keeps it from the last round that set it. */
export function hasSkippableGroupInLoop(node: Node, inLoop = false, skippable = false): boolean {
  if (node.type === "group" && skippable) return true;
  const maySkip = inLoop && (node.type === "choice" || (node.type === "repeat" && node.min === 0));
  const loops = node.type === "repeat" && node.max > 1;
  return children(node).some((child) => hasSkippableGroupInLoop(child, inLoop || loops, skippable || maySkip));
}

/** About how much work a pattern is to compile, in plain characters. Unicode classes are costly, and counts multiply. */
export function weightOf(node: Node): number {
  if (node.type === "set") return hasUnicodeClass(node.source) ? unicodeClassWeight : 1 + (node.source.length >> 4);
  if (node.type === "assertion") return /word|^boundary|^notBoundary/i.test(node.kind) ? 3 * unicodeClassWeight : 1;
  if (node.type === "backreference") return referenceWeight;
  const inner = children(node).reduce((total, child) => total + weightOf(child), 1);
  return node.type === "repeat" && node.body.type !== "set" ? inner * Math.max(1, node.min) : inner;
}

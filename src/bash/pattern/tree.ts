import { UsageError } from "../runtime/errors.js";

/** Every dialect, and globs too, parse to this tree. */
export type Node =
  | CharSet
  | Repeat
  | { type: "sequence"; items: Node[] }
  | { type: "choice"; options: Node[] }
  | { type: "group"; index: number; body: Node }
  | { type: "assertion"; kind: Assertion }
  | { type: "backreference"; index: number; ignoreCase: boolean }
  | { type: "look"; behind: boolean; negated: boolean; body: Node }
  | { type: "atomic"; body: Node }
  /** Perl's `\K`: the match is reported from here. */
  | { type: "keep" };

/** One character out of a set. */
export interface CharSet {
  type: "set";
  /** As a native pattern with the `u` flag. */
  source: string;
  /** A bit for each ASCII member, and bit 128 if there may be others. */
  mask: bigint;
}

export interface Repeat {
  type: "repeat";
  body: Node;
  min: number;
  max: number;
  lazy?: boolean;
}

export type Assertion =
  | "start"
  | "end"
  | "lineStart"
  | "lineEnd"
  | "endOfLastLine"
  | "boundary"
  | "notBoundary"
  | "asciiBoundary"
  | "notAsciiBoundary"
  | "wordStart"
  | "wordEnd"
  | "noWordBefore"
  | "noWordAfter";

export interface Pattern {
  tree: Node;
  groupCount: number;
  /** POSIX takes the longest match at the leftmost position; Perl takes the first that it finds. */
  longest: boolean;
}

export const unbounded = Number.POSITIVE_INFINITY;
export const maxPatternLength = 256 * 1024;
const maxNesting = 200;

export const assertion = (kind: Assertion): Node => ({ type: "assertion", kind });
export const repeated = (body: Node, min = 0, max = unbounded): Repeat => ({ type: "repeat", body, min, max });
export const sequence = (items: Node[]): Node =>
  items.length === 1 ? (items[0] as Node) : { type: "sequence", items };
export const choice = (options: Node[]): Node =>
  options.length === 1 ? (options[0] as Node) : { type: "choice", options };

export function children(node: Node): Node[] {
  if (node.type === "sequence") return node.items;
  if (node.type === "choice") return node.options;
  return "body" in node ? [node.body] : [];
}

export function contains(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || children(node).some((child) => contains(child, test));
}

/** The parts that must match one after another, with groups opened up. */
export function steps(node: Node): Node[] {
  return node.type === "sequence" || node.type === "group" ? children(node).flatMap(steps) : [node];
}

export function checkLength(length: number): void {
  if (length <= maxPatternLength) return;
  throw new UsageError(`the pattern is longer than ${maxPatternLength} characters`, {
    hint: "For a long list of plain strings, use grep -Ff FILE.",
  });
}

export function checkNesting(depth: number): void {
  if (depth > maxNesting) throw new UsageError(`the pattern is nested more than ${maxNesting} levels deep`);
}

import { hasAscii } from "./sets.js";
import { type Assertion, assertion, type CharSet, contains, type Node } from "./tree.js";

const newline = 10;
const lineEdges: Partial<Record<Assertion, Assertion>> = {
  start: "lineStart",
  end: "lineEnd",
  endOfLastLine: "lineEnd",
};

/** A pattern that finds in a text of many lines what this one finds in each line alone, if there is one. */
export function withinLines(tree: Node): Node | undefined {
  return contains(tree, ({ type }) => type === "backreference" || type === "keep") ? undefined : withinLine(tree);
}

function withinLine(node: Node): Node {
  if (node.type === "set") return withoutNewline(node);
  if (node.type === "assertion") return assertion(lineEdges[node.kind] ?? node.kind);
  if (node.type === "sequence") return { ...node, items: node.items.map(withinLine) };
  if (node.type === "choice") return { ...node, options: node.options.map(withinLine) };
  return "body" in node ? { ...node, body: withinLine(node.body) } : node;
}

function withoutNewline(set: CharSet): CharSet {
  if (!hasAscii(set.mask, newline)) return set;
  const source = set.source.startsWith("[^") ? `[^\\n${set.source.slice(2)}` : `(?:(?!\\n)${set.source})`;
  return { type: "set", source, mask: set.mask ^ (1n << BigInt(newline)) };
}

import { createScanner, findNodeAtLocation, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { cut, withValueAt } from "./splice.js";

// jsonc-parser's own `modify` deletes the comments beside a key that it removes, and reformats those that stay.

const endOf = (node: Node): number => node.offset + node.length;

export function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const own = commaAfter(text, member);
  if (own !== undefined) return cut(cut(text, own, own + 1), member.offset, endOf(member));
  const comma = commaAfter(text, siblings[siblings.indexOf(member) - 1]);
  const rest = cut(text, member.offset, endOf(member));
  return comma === undefined ? rest : cut(rest, comma, comma + 1);
}

/** Sets the value at the key, or removes the key. */
export function editJson(given: string, key: string[], value: unknown, newline: string): string {
  const text = parseTree(given) ? given : `${given}{}${newline}`;
  const root = parseTree(text, [], { allowTrailingComma: true }) as Node;
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  const written = (item: unknown, indent: string): string =>
    JSON.stringify(item, null, unit).replaceAll("\n", newline + indent);

  const append = (parent: Node, label: string, item: unknown): string => {
    const outer = indentAt(parent.offset);
    const last = parent.children?.at(-1);
    const close = endOf(parent) - 1;
    const split = last && commaAfter(text, last) === undefined ? endOf(last) : undefined;
    const head = split === undefined ? text.slice(0, close) : `${text.slice(0, split)},${text.slice(split, close)}`;
    const added = outer + unit + label + written(item, outer + unit);
    return head.trimEnd() + newline + added + newline + outer + text.slice(close);
  };

  const node = findNodeAtLocation(root, key);
  if (value === undefined) return node?.parent ? remove(text, node.parent) : text;
  if (!node) {
    const depth = key.findLastIndex((_, length) => findNodeAtLocation(root, key.slice(0, length)));
    const parent = findNodeAtLocation(root, key.slice(0, depth)) as Node;
    if (parent.type !== "object")
      return editJson(text, key.slice(0, depth), withValueAt({}, key.slice(depth), value), newline);
    return append(parent, `${JSON.stringify(key[depth])}: `, withValueAt({}, key.slice(depth + 1), value));
  }
  if (node.type === "array" && Array.isArray(value)) {
    // A list that gains or loses one item keeps the comments on the others.
    const items = node.children ?? [];
    const differing = items.find((item, index) => JSON.stringify(getNodeValue(item)) !== JSON.stringify(value[index]));
    if (!differing && value.length === items.length + 1) return append(node, "", value.at(-1));
    if (differing && value.length === items.length - 1) return editJson(remove(text, differing), key, value, newline);
    if (!differing && value.length === items.length) return text;
  }
  return text.slice(0, node.offset) + written(value, indentAt(node.offset)) + text.slice(endOf(node));
}

import { type DataValue, isScalar, toJson } from "./value.js";
import type { YamlEntry, YamlNode } from "./yaml-nodes.js";

const samePresentation = (a: YamlNode, b: YamlNode): boolean =>
  a.style === b.style && a.line === b.line && a.head === b.head && a.text === b.text;

/**
 * jq gives back bare values. To print their comments and quotes, this finds where in the input an equal
 * value was written. It can change only how a result looks, never what it is.
 */
export class Origins {
  private index: { nodes: Map<string, YamlNode | undefined>; entries: Map<string, YamlEntry | undefined> } | undefined;
  private readonly roots: YamlNode[];
  private readonly expression: string;

  constructor(roots: YamlNode[], expression: string) {
    this.roots = roots;
    this.expression = expression;
  }

  nodeOf(value: DataValue): YamlNode | undefined {
    // A number may as well have been computed, and a string in the expression is a new one.
    if (isScalar(value) && typeof value !== "string") return undefined;
    const json = toJson(value);
    return this.expression.includes(json) ? undefined : this.indexed().nodes.get(json);
  }

  entryOf(name: string, value: DataValue): YamlEntry | undefined {
    const json = toJson(value);
    return isScalar(value) && this.expression.includes(json)
      ? undefined
      : this.indexed().entries.get(`${name}:${json}`);
  }

  private indexed(): NonNullable<Origins["index"]> {
    if (this.index) return this.index;
    const nodes = new Map<string, YamlNode | undefined>();
    const entries = new Map<string, YamlEntry | undefined>();
    /** Of equal values that were written differently, only the style of the first is kept. */
    const agreed = (known: YamlNode | undefined, node: YamlNode): YamlNode =>
      !known
        ? node
        : samePresentation(known, node)
          ? known
          : { ...known, head: undefined, line: undefined, foot: undefined };
    const visit = (node: YamlNode): void => {
      if (node.target) return;
      nodes.set(node.json, agreed(nodes.get(node.json), node));
      node.items?.forEach(visit);
      for (const [name, entry] of node.entries ?? []) {
        if (entry.isMerged) continue;
        const id = `${name}:${entry.value.json}`;
        const known = entries.get(id);
        entries.set(id, known ? { key: agreed(known.key, entry.key), value: agreed(known.value, entry.value) } : entry);
        if (!nodes.has(entry.key.json)) nodes.set(entry.key.json, entry.key);
        visit(entry.value);
      }
    };
    this.roots.forEach(visit);
    this.index = { nodes, entries };
    return this.index;
  }
}

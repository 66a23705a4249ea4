import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import { jqSpelling } from "./value.js";

export type Style = "" | "single" | "double" | "literal" | "folded" | "flow";

/** How a value is written, apart from the value itself. Comments include their `#`. */
export interface Presentation {
  style?: Style;
  anchor?: string;
  tag?: string;
  head?: string;
  line?: string;
  foot?: string;
}

/** A value with the way that its YAML was written. */
export interface YamlNode extends Presentation {
  json: string;
  offset: number;
  /** A scalar's text, such as `~` or `0x1F`. */
  text?: string;
  items?: YamlNode[];
  /** With those that `<<` brings in. */
  entries?: Map<string, YamlEntry>;
  /** The aliases after `<<`. */
  merges?: YamlNode[];
  /** The `<<` as it was written, for its comments. */
  mergeEntry?: YamlEntry;
  /** Some comment stands between its brackets. */
  holdsComments?: boolean;
  /** What an alias stands for. */
  target?: YamlNode;
}

export interface YamlEntry {
  key: YamlNode;
  value: YamlNode;
  isMerged?: boolean;
}

const decimal = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;
const words = /^(?:null|Null|NULL|true|True|TRUE|false|False|FALSE)$/;

/**
 * The JSON for a scalar without quotes, if it is no string. This is YAML 1.2, so `NO` is a string.
 * So are `007`, `+49` and `.inf`, which JSON's numbers would change.
 */
export function plainJson(text: string): string | undefined {
  if (text === "" || text === "~") return "null";
  if (text.charCodeAt(0) > 57) return text.length < 6 && words.test(text) ? text.toLowerCase() : undefined;
  if (decimal.test(text)) return /e/i.test(text) && !Number.isFinite(Number(text)) ? undefined : jqSpelling(text);
  if (/^0(?:x[\da-fA-F]{1,64}|o[0-7]{1,64})$/.test(text)) return String(BigInt(text));
  return /^-?(?:\.\d+|(?:0|[1-9]\d*)\.)$/.test(text) ? text.replace(/^(-?)\./, "$10.").replace(/\.$/, ".0") : undefined;
}

export function scalarJson(text: string, style: Style, tag: string | undefined): string {
  const isTyped = tag === undefined ? style === "" : /^!!(?:int|float|bool|null)$/.test(tag);
  return (isTyped ? plainJson(text) : undefined) ?? JSON.stringify(text);
}

export function keyName(key: YamlNode): string {
  return (key.target ?? key).text ?? key.json;
}

/** Keys written in the map win over merged ones, and an earlier source over a later one. */
export function mergeInto(map: YamlNode, key: YamlNode, value: YamlNode): void {
  const entries = map.entries as Map<string, YamlEntry>;
  map.mergeEntry = { key, value };
  map.merges = value.items ?? [value];
  for (const source of map.merges.toReversed()) {
    const merged = (source.target ?? source).entries;
    if (!merged) throw new ShellError(`<< needs a map, not ${preview(source.json)}`);
    for (const [name, entry] of merged)
      if (!entries.has(name) || entries.get(name)?.isMerged) entries.set(name, { ...entry, isMerged: true });
  }
}

export function collectionJson({ items, entries = new Map() }: YamlNode): string {
  if (items) return `[${items.map((item) => item.json).join(",")}]`;
  const parts: string[] = [];
  for (const [name, { value }] of entries) parts.push(`${JSON.stringify(name)}:${value.json}`);
  return `{${parts.join(",")}}`;
}

export function childNode(node: YamlNode | undefined, key: string | number): YamlNode | undefined {
  const { items, entries } = node?.target ?? node ?? {};
  return typeof key === "number" ? items?.at(key) : entries?.get(key)?.value;
}

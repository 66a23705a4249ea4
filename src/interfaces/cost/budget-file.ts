import { type Node, parseTree } from "jsonc-parser";
import * as z from "zod/mini";
import { commaAfter } from "../config/edit/json.js";
import { ConfigError } from "../config/errors.js";
import { validate } from "../config/validate.js";
import type { Ceilings, Lowering } from "./budget.js";
import { interpretFile, rejectRepeatedKeys } from "./json-file.js";
import { jsonPage } from "./layout.js";

const size = z.int().check(z.minimum(0));
const budgetSchema = z.strictObject({
  version: z.optional(z.literal(1)),
  totalBytes: z.optional(size),
  perToolBytes: z.optional(size),
  oversized: z.optional(z.record(z.string(), size)),
});

export interface BudgetFile extends Ceilings {
  text: string;
}

/** An object's `"key": value` nodes. They are read from the tree, in which `__proto__` is a key like any other. */
function propertiesOf(object: Node | undefined): Map<string, Node> {
  return new Map(object?.children?.map((property) => [property.children?.[0]?.value, property]));
}

function valueNode(property: Node | undefined): Node | undefined {
  return property?.children?.[1];
}

function outline(text: string): { top: Map<string, Node>; entries: Map<string, Node> } {
  const top = propertiesOf(parseTree(text));
  return { top, entries: propertiesOf(valueNode(top.get("oversized"))) };
}

export function readBudget(path: string): Promise<BudgetFile> {
  return interpretFile(path, (value, text) => {
    rejectRepeatedKeys(text);
    const { totalBytes, perToolBytes } = validate(budgetSchema, value);
    if (totalBytes === undefined && perToolBytes === undefined) {
      throw new ConfigError('it sets no ceiling. Give "totalBytes", "perToolBytes" or both.');
    }
    const sizes = [...outline(text).entries].map(
      ([name, entry]) => [name, validate(size, valueNode(entry)?.value, ["oversized", name])] as const,
    );
    return { totalBytes, perToolBytes, oversized: new Map(sizes), text };
  });
}

export function formatBudget({ totalBytes, perToolBytes, oversized }: Ceilings): string {
  return jsonPage({ version: 1, totalBytes, perToolBytes, oversized: Object.fromEntries(oversized) });
}

type TextEdit = [start: number, end: number, replacement: string];

/** Marks removed text, so that lines left empty can be removed too. JSON cannot contain it. */
const gap = "\0";

/** The tokens of an entry, without any comment that stands between them. */
function cutEntry(text: string, entry: Node): TextEdit[] {
  const colon = entry.colonOffset as number;
  const tokens = (entry.children as Node[]).map(({ offset, length }): TextEdit => [offset, offset + length, gap]);
  return [...tokens, [colon, colon + 1, gap], ...cutCommaAfter(text, entry)];
}

function cutCommaAfter(text: string, entry: Node): TextEdit[] {
  const at = commaAfter(text, entry);
  return at === undefined ? [] : [[at, at + 1, gap]];
}

/** Changes only numbers and needless entries. jsonc-parser's own `modify` would take the comments beside an entry with it. */
export function lowerBudget(text: string, lowerings: readonly Lowering[]): string {
  const { top, entries } = outline(text);
  const kept = new Set(entries.values());
  const edits = lowerings.flatMap(({ path: [key, name], to }): TextEdit[] => {
    const property = (name === undefined ? top.get(key) : entries.get(name)) as Node;
    const { offset, length } = valueNode(property) as Node;
    if (to !== undefined) return [[offset, offset + length, String(to)]];
    kept.delete(property);
    return cutEntry(text, property);
  });
  const last = [...kept].at(-1);
  if (last && last !== [...entries.values()].at(-1)) edits.push(...cutCommaAfter(text, last));

  let result = "";
  let copied = 0;
  for (const [start, end, replacement] of edits.sort(([a], [b]) => a - b)) {
    result += text.slice(copied, start) + replacement;
    copied = end;
  }
  return (result + text.slice(copied)).replace(/^[ \t]*\0[\0 \t]*\r?\n|\0[\0 \t]*\0|\0/gm, "");
}

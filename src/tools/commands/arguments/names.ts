import { groupBy } from "../../../bash/text/grouping.js";
import { oneLine } from "../../../bash/text/prose.js";
import { quoteIfNeeded } from "../../../bash/text/quote.js";
import type { Shape } from "../schema/shape.js";

/** The place that a flag fills. */
export interface Target {
  path: readonly string[];
  shape: Shape;
}

const maxFlagLength = 500;
const spellingTables = new WeakMap<Shape, Map<string, string[]>>();

/** The same for `dryRun`, `dry-run` and `dry_run`. */
function spellingKey(name: string): string {
  return name
    .replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, "-")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}.]+/gu, "-")
    .replace(/^-|-$|-(?=\d)/g, "");
}

/** The properties that a spelling may mean. The exact one wins. */
export function propertiesSpelt(shape: Shape, typed: string): readonly string[] {
  if (shape.properties.has(typed)) return [typed];
  let table = spellingTables.get(shape);
  if (!table) {
    table = groupBy(shape.properties.keys(), (name) => [spellingKey(name)].filter(Boolean));
    spellingTables.set(shape, table);
  }
  return table.get(spellingKey(typed)) ?? [];
}

/** Follows `a.b` through named properties. With `open`, an object that names none takes any key. */
export function findTarget(shape: Shape, typed: string, open: boolean): Target | undefined {
  if (typed.length > maxFlagLength) return undefined;
  // Longest first, since a property's own name may hold dots.
  for (let end = typed.length; end > 0; end = typed.lastIndexOf(".", end - 1)) {
    const [name, rival] = propertiesSpelt(shape, typed.slice(0, end));
    if (name !== undefined && rival === undefined) {
      return descend(name, shape.properties.get(name) as Shape, typed.slice(end), open);
    }
  }
  const [key = ""] = typed.split(".", 1);
  if (!open || key === "" || shape.properties.size > 0 || !shape.types.has("object")) return undefined;
  return shape.extra.types.size > 0 ? descend(key, shape.extra, typed.slice(key.length), open) : undefined;
}

function descend(name: string, shape: Shape, rest: string, open: boolean): Target | undefined {
  if (rest === "") return { path: [name], shape };
  const inner = findTarget(shape, rest.slice(1), open);
  return inner && { path: [name, ...inner.path], shape: inner.shape };
}

/** A property's flag as it can be typed: `$top` is `--top`, which needs no quotes. */
export function flagFor(shape: Shape, name: string): string {
  if (/^[\w@.:-]+$/.test(name)) return `--${name}`;
  const plain = spellingKey(name);
  const meanings = propertiesSpelt(shape, plain);
  return quoteIfNeeded(`--${meanings.length === 1 && meanings[0] === name ? plain : oneLine(name)}`);
}

/** A place in the arguments, such as `--edits[0].oldText`. */
export function placeName(shape: Shape, [first, ...rest]: readonly string[]): string {
  if (first === undefined) return "the arguments";
  return flagFor(shape, first) + rest.map((key) => (/^\d+$/.test(key) ? `[${key}]` : `.${oneLine(key)}`)).join("");
}

export function flagList(shape: Shape): string {
  const flags = [...shape.properties.keys()].slice(0, 40).map((name) => flagFor(shape, name));
  return flags.length > 0 ? `Flags: ${flags.join(" ")}${shape.properties.size > 40 ? " …" : ""}` : "It takes no flags.";
}

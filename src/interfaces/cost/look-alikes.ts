import { stemmer } from "stemmer";
import { groupBy } from "../../bash/text/grouping.js";

/**
 * The name lengths checked for one-letter differences. Shorter names differ by chance, and longer ones cost too much.
 */
const typoLengths = { min: 6, max: 100 };

/** Names that share a key look alike. Comparing keys, never pairs, keeps the work linear. */
function keysOf(name: string): Set<string> {
  const spaced = name.normalize("NFKD").replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  const words = spaced
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [name];
  const joined = words.join("");
  const keys = new Set([joined, `words ${words.map(stemmer).sort().join(" ")}`]);
  if (joined.length < typoLengths.min || joined.length > typoLengths.max) return keys;
  for (let at = 0; at < joined.length; at++) {
    // Digits are skipped: `step_1` and `step_2` are a series, not a typo.
    if ((joined[at] as string) > "9") keys.add(joined.slice(0, at) + joined.slice(at + 1));
  }
  return keys;
}

/** The groups whose names differ only in case, separators, word order, word endings or one letter. */
export function findLookAlikes<T>(items: readonly T[], nameOf: (item: T) => string): T[][] {
  const parents = items.map((_, index) => index);
  const rootOf = (index: number): number => {
    let root = index;
    while (parents[root] !== root) {
      parents[root] = parents[parents[root] as number] as number;
      root = parents[root] as number;
    }
    return root;
  };
  const firstWith = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    for (const key of keysOf(nameOf(item))) {
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, index);
      else parents[rootOf(index)] = rootOf(first);
    }
  }
  const groups = [...groupBy(items.keys(), (index) => [String(rootOf(index))]).values()];
  return groups.filter((group) => group.length > 1).map((group) => group.map((index) => items[index] as T));
}

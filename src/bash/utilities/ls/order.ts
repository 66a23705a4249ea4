import type { Budget } from "../../runtime/budget.js";
import { after, mapEach } from "../../runtime/maybe.js";
import { sortInTurns } from "../../runtime/sorting.js";
import { toByteString } from "../../text/text.js";
import { parseChoice } from "../shared/flag-values.js";
import { version } from "../sort/orderings.js";
import type { Listed, LsOptions } from "./options.js";

type SortKey = (entry: Listed) => string | number;

const sortKeys = {
  time: ({ node }) => -node.mtime,
  size: ({ size }) => -size,
  extension: ({ name }) => (name.includes(".") ? toByteString(name.slice(name.lastIndexOf("."))) : ""),
  version: ({ name }) => version(toByteString(name)),
} satisfies Record<string, SortKey>;

const sortFlags: Record<string, string> = { t: "time", S: "size", X: "extension", v: "version", U: "none" };

/** Arranges entries that are already in order of name. */
export function arranger(
  options: LsOptions,
  sequence: [string, string | true][],
  budget: Budget,
): (entries: Listed[]) => Promise<Listed[]> {
  const word = sequence.map(([key, value]) => (key === "sort" ? String(value) : sortFlags[key])).findLast(Boolean);
  const key = parseChoice(word ?? "none", "--sort", ["none", "time", "size", "extension", "version"]);
  return async (entries) => {
    const sorted = key === "none" ? entries : await sortBy(entries, sortKeys[key], budget);
    if (options.reverse) sorted.reverse();
    if (!options.groupDirectoriesFirst) return sorted;
    return sortBy(sorted, ({ node }) => Number(node.type !== "directory"), budget);
  };
}

async function sortBy(entries: Listed[], keyOf: SortKey, budget: Budget): Promise<Listed[]> {
  const keyed = await mapEach(entries, (entry) => after(budget.spend(64), () => ({ entry, key: keyOf(entry) })));
  const sorted = await sortInTurns(
    keyed,
    (left, right) => Number(left.key > right.key) - Number(left.key < right.key),
    budget,
  );
  return sorted.map(({ entry }) => entry);
}

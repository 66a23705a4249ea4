import { compareText } from "../../io/text.js";
import { parseChoice } from "../flag-values.js";
import { version } from "../sort/orderings.js";
import type { Listed, LsOptions } from "./options.js";

type Order = (left: Listed, right: Listed) => number;

const extension = ({ name }: Listed): string => (name.includes(".") ? name.slice(name.lastIndexOf(".")) : "");

const orders = {
  time: (left, right) => right.node.mtime - left.node.mtime,
  size: (left, right) => right.size - left.size,
  extension: (left, right) => compareText(extension(left), extension(right)),
  version: (left, right) => compareText(version(left.name), version(right.name)),
} satisfies Record<string, Order>;

const sortFlags: Record<string, string> = { t: "time", S: "size", X: "extension", v: "version", U: "none" };

/** Arranges entries that are already in order of name. */
export function arranger(options: LsOptions, sequence: [string, string | true][]): (entries: Listed[]) => Listed[] {
  const word = sequence.map(([key, value]) => (key === "sort" ? String(value) : sortFlags[key])).findLast(Boolean);
  const key = parseChoice(word ?? "none", "--sort", ["none", "time", "size", "extension", "version"]);
  const isFile = ({ node }: Listed): number => Number(node.type !== "directory");
  return (entries) => {
    if (key !== "none") entries.sort(orders[key]);
    if (options.reverse) entries.reverse();
    return options.groupDirectoriesFirst ? entries.sort((left, right) => isFile(left) - isFile(right)) : entries;
  };
}

import type { FsNode } from "../../fs/nodes.js";
import { baseName, joinPath, withoutEndSlashes } from "../../fs/paths.js";
import { type WalkEntry, walkTree } from "../../fs/walk.js";
import { entryOverhead } from "../../runtime/limits.js";
import { sortInTurns } from "../../runtime/sorting.js";
import { nameGlob } from "../shared/files/globs.js";
import { decidingRule, type IgnoreRule, readIgnoreRules } from "../shared/files/ignore-rules.js";
import { measure } from "../shared/files/metadata.js";
import { parseChoice, parseCount } from "../shared/flag-values.js";
import type { TreeInvocation } from "./options.js";

export interface TreeItem {
  path: string;
  name: string;
  node: FsNode;
  /** A link to a directory is one too. */
  isDirectory: boolean;
  size: number;
  children: TreeItem[];
}

/** The entries to show under a directory, in order. */
export async function collect({ options, io }: TreeInvocation, start: string): Promise<TreeItem> {
  const maxDepth = options.L === undefined ? Number.POSITIVE_INFINITY : parseCount(options.L, "level", 1);
  const order = parseChoice(options.sort ?? (options.t ? "mtime" : "name"), "--sort", ["name", "size", "mtime"]);
  const globsOf = (lists: string[] = []): string[] => lists.flatMap((list) => list.split("|"));
  const fitsAny = async (globs: string[], { name, path, isDirectory }: TreeItem): Promise<boolean> => {
    for (const text of globs.filter((glob) => isDirectory || !glob.endsWith("/"))) {
      const glob = text.replace(/\/$/, "");
      if (
        await nameGlob(glob.includes("/") ? `*${glob}` : glob, options.ignoreCase).test(
          glob.includes("/") ? path : name,
          io.budget,
        )
      )
        return true;
    }
    return false;
  };
  const open: { item: TreeItem; rules: IgnoreRule[] }[] = [];
  const isShown = async (item: TreeItem): Promise<boolean> => {
    if ((item.name.startsWith(".") && !options.a) || (options.d && !item.isDirectory && !options.du)) return false;
    if (options.P && !item.isDirectory && !(await fitsAny(globsOf(options.P), item))) return false;
    for (const { item: parent, rules } of options.gitignore ? open.toReversed() : []) {
      const rule = await decidingRule(
        rules,
        item.path.slice(joinPath(parent.path, "").length),
        item.isDirectory,
        io.budget,
      );
      if (rule?.isNegated) break;
      if (rule) return false;
    }
    return !(await fitsAny(globsOf(options.I), item));
  };
  let root: TreeItem | undefined;
  const enter = async ({ path, node, depth }: WalkEntry): Promise<boolean> => {
    const isDirectory = (node.type === "symlink" ? io.fs.find(path, io.cwd) : node)?.type === "directory";
    const size = options.s || options.h || options.du || order === "size" ? await measure(node, io.budget) : 0;
    const item: TreeItem = { path, name: depth === 0 ? path : baseName(path), node, isDirectory, size, children: [] };
    if (depth > 0 && !(await isShown(item))) return false;
    if (options.s || options.h || options.du) io.deriveFrom(node);
    io.hold(path.length + 2 * entryOverhead);
    root ??= item;
    const descends = node.type === "directory" && (depth < maxDepth || options.du === true);
    if (descends)
      open.push({ item, rules: options.gitignore ? await readIgnoreRules(io, joinPath(path, ".gitignore")) : [] });
    else attach(item, depth);
    return descends;
  };
  const attach = (item: TreeItem, depth: number): void => {
    const parent = open.at(-1)?.item;
    if (!parent || (options.prune && item.node.type === "directory" && item.children.length === 0)) return;
    if (options.du) parent.size += item.size;
    if (depth <= maxDepth && (item.isDirectory || !options.d)) parent.children.push(item);
  };
  const rank = (item: TreeItem): number => (order === "size" ? -item.size : order === "mtime" ? item.node.mtime : 0);
  const group = (item: TreeItem): number =>
    item.isDirectory ? Number(options.filesfirst ?? 0) - Number(options.dirsfirst ?? 0) : 0;
  const leave = async ({ depth }: WalkEntry): Promise<void> => {
    const { item } = open.pop() as { item: TreeItem };
    const compare = (left: TreeItem, right: TreeItem): number =>
      group(left) - group(right) || (rank(left) - rank(right)) * (options.r ? -1 : 1);
    item.children = await sortInTurns(options.r ? item.children.reverse() : item.children, compare, io.budget);
    attach(item, depth);
  };
  await walkTree(io, options.f ? withoutEndSlashes(start) : start, { follow: "start", enter, leave });
  return root as TreeItem;
}

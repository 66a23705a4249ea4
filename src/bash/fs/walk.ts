import type { Budget } from "../runtime/budget.js";
import { after, attempt, type Maybe, repeat } from "../runtime/maybe.js";
import { sortInTurns } from "../runtime/sorting.js";
import { compareText } from "../text/text.js";
import { FileError } from "./errors.js";
import type { FileSystem } from "./file-system.js";
import type { DirectoryNode, FsNode } from "./nodes.js";
import { joinPath } from "./paths.js";

export interface WalkEntry {
  /** The starting path as it was typed, then the names below it. */
  readonly path: string;
  readonly node: FsNode;
  /** 0 for the starting path. */
  readonly depth: number;
}

/** Which symbolic links stand for their targets: none, the starting path, or all. A broken link stays a link. */
export type FollowLinks = "never" | "start" | "always";

export interface Visitor {
  follow?: FollowLinks;
  /** Sees each entry before its contents. The result `false` skips them, and `leave` too. */
  enter?(entry: WalkEntry): Maybe<unknown>;
  /** Sees each entry after its contents. */
  leave?(entry: WalkEntry): Maybe<unknown>;
  /** Sees, in place of the others, a followed link that leads back to a directory above it. */
  loop?(entry: WalkEntry): Maybe<unknown>;
  /** The names to visit in a directory, if not all of them in byte order. */
  names?(directory: DirectoryNode): readonly string[];
  /** Ends the walk early. */
  isDone?(): boolean;
}

interface WalkScope {
  readonly fs: FileSystem;
  readonly cwd: string;
  readonly budget: Budget;
  /** Reports a host directory that may not be listed. Without this, the walk ends there with the error. */
  passOver?(error: FileError): Maybe<void>;
}

interface Frame {
  entry: WalkEntry;
  directory: DirectoryNode;
  names: readonly string[];
  next: number;
}

const unitsPerEntry = 64;

/** The names in a directory, in byte order. */
export function sortedNames(directory: DirectoryNode, budget: Budget): Maybe<string[]> {
  return sortInTurns([...directory.entries.keys()], compareText, budget);
}

/** For a glob, which passes over a directory that it may not list. */
export function listableNames(directory: DirectoryNode): string[] {
  try {
    return [...directory.entries.keys()];
  } catch (error) {
    if (error instanceof FileError) return [];
    throw error;
  }
}

/**
 * Visits a tree depth first, ticking the budget and without recursion. Entries that are removed
 * meanwhile are passed over. Throws a `FileError` if the starting path leads nowhere.
 */
export function walkTree(scope: WalkScope, start: string, visitor: Visitor): Maybe<void> {
  const { fs, cwd, budget } = scope;
  const { follow = "never" } = visitor;
  const stack: Frame[] = [];
  const open = new Set<FsNode>();

  const namesIn = (directory: DirectoryNode, path: string): Maybe<readonly string[]> =>
    attempt<readonly string[]>(
      () => visitor.names?.(directory) ?? sortedNames(directory, budget),
      (error) => {
        if (!(error instanceof FileError) || !scope.passOver) throw error;
        return after(scope.passOver(new FileError(error.code, path)), () => []);
      },
    );

  const visit = (entry: WalkEntry): Maybe<unknown> => {
    const { node } = entry;
    if (open.has(node)) return visitor.loop?.(entry);
    return after(visitor.enter?.(entry), (verdict) => {
      if (verdict === false) return undefined;
      if (node.type !== "directory") return visitor.leave?.(entry);
      open.add(node);
      return after(namesIn(node, entry.path), (names) => stack.push({ entry, directory: node, names, next: 0 }));
    });
  };

  const advance = (frame: Frame): Maybe<unknown> => {
    const name = frame.names[frame.next++];
    if (name === undefined) {
      stack.pop();
      open.delete(frame.directory);
      return visitor.leave?.(frame.entry);
    }
    const { entries } = frame.directory;
    const node = entries.getListed?.(name) ?? entries.get(name);
    if (!node) return undefined;
    const path = joinPath(frame.entry.path, name);
    const target = follow === "always" && node.type === "symlink" ? fs.find(path, cwd) : undefined;
    return visit({ path, node: target ?? node, depth: stack.length });
  };

  const step = (): Maybe<boolean> => {
    const frame = stack.at(-1);
    if (!frame || visitor.isDone?.()) return false;
    const cost = unitsPerEntry + frame.entry.path.length;
    return after(advance(frame), () => after(budget.spend(cost), () => true));
  };

  const node = (follow === "never" ? undefined : fs.find(start, cwd)) ?? fs.get(start, cwd, false);
  return after(visit({ path: start, node, depth: 0 }), () => after(budget.spend(unitsPerEntry), () => repeat(step)));
}

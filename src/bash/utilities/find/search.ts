import type { Context } from "../../command/context.js";
import { timestamp } from "../../fs/nodes.js";
import type { FollowLinks, WalkEntry } from "../../fs/walk.js";
import type { Maybe } from "../../runtime/maybe.js";
import { badUsage } from "../shared/operands.js";

export type Predicate = (entry: WalkEntry) => Maybe<boolean>;

/** Reads a test's or an action's arguments, and gives its predicate. */
export type Primary = (search: FindSearch, name: string) => Predicate;

export const always: Predicate = () => true;

/** One run of find: its arguments, the settings that they make, and how far the walk has come. */
export class FindSearch {
  readonly io: Context;
  readonly startTime = timestamp();
  /** The names of the tests and actions in the expression. */
  readonly used = new Set<string>();
  /** What runs once the walk is over. */
  readonly finishers: (() => Maybe<unknown>)[] = [];
  /** What `-mtime` and `-mmin` count back from. */
  ageOrigin = this.startTime;
  follow: FollowLinks = "never";
  minDepth = 0;
  maxDepth = Infinity;
  contentsFirst = false;
  regexType = "emacs";

  /** The starting path that is being walked. */
  start = "";
  isPruned = false;
  hasQuit = false;
  status = 0;

  private readonly args: readonly string[];
  private at = 0;

  constructor(io: Context, args: readonly string[]) {
    this.io = io;
    this.args = args;
  }

  peek(): string | undefined {
    return this.args[this.at];
  }

  /** Takes the next argument if it is one of these. */
  accept(...words: string[]): boolean {
    const isThere = words.some((word) => word === this.peek());
    if (isThere) this.at++;
    return isThere;
  }

  /** Takes the next argument, which `name` needs. */
  next(name: string): string {
    const arg = this.args[this.at++];
    if (arg === undefined) throw badUsage(`missing argument to ${name}`, "Nothing was done. See find --help.");
    return arg;
  }
}

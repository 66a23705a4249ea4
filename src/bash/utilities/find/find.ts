import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { type FollowLinks, type Visitor, type WalkEntry, walkTree } from "../../fs/walk.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { eachOperand, quoted } from "../shared/operands.js";
import { parseExpression } from "./expression.js";
import { FindSearch, type Predicate } from "./search.js";

const linkRules = new Map<string | undefined, FollowLinks>([
  ["-P", "never"],
  ["-H", "start"],
  ["-L", "always"],
]);

export const find: Command = defineCommand({
  name: "find",
  summary: "Search directories for files, in order of name",
  operands: "[-L] [PATH]... [EXPRESSION]",
  notes: `Tests: -name GLOB, -iname, -path GLOB, -regex RE, -type f|d|l, -empty, -size [+-]N[ckM], -perm MODE,
  -mtime [+-]DAYS, -mmin [+-]N, -newer FILE, -newermt DATE
Operators: ! -a -o \\( \\)
Walk: -maxdepth N, -mindepth N, -depth, -prune, -quit
Actions: -print, -print0, -delete, -exec COMMAND {} \\; or {} +, -execdir,
  -printf FORMAT (%p path, %P below PATH, %f name, %h directory, %s bytes, %y type, %T@ %TF time)`,
  async run({ operands, io }) {
    const search = new FindSearch(io, operands);
    while (linkRules.has(search.peek())) search.follow = linkRules.get(search.next("find")) as FollowLinks;
    search.accept("--");
    const starts: string[] = [];
    while (!/^(-.|[(!]$)/.test(search.peek() ?? "!")) starts.push(search.next("find"));
    const visitor = visitorFor(search, parseExpression(search));
    const status = await eachOperand(io, "search", starts.length > 0 ? starts : ["."], (start) => {
      search.start = start;
      return search.hasQuit || walkTree(io, start, visitor);
    });
    for (const finish of search.finishers) await finish();
    return status || search.status;
  },
});

function visitorFor(search: FindSearch, expression: Predicate): Visitor {
  const { io } = search;
  const runsCommands = search.used.has("-exec") || search.used.has("-execdir");
  const evaluate = (entry: WalkEntry): Maybe<boolean> => entry.depth < search.minDepth || expression(entry);
  /** An action may have removed or moved the directory, and its old paths must not reach more actions. */
  const isStillThere = ({ path }: WalkEntry): Maybe<boolean> => {
    if (!runsCommands || io.fs.find(path, io.cwd)) return true;
    search.status = 1;
    return after(io.warn(`${quoted(path)}: No such file or directory`), () => false);
  };
  return {
    follow: search.follow,
    enter(entry) {
      const descends = entry.node.type === "directory" && entry.depth < search.maxDepth;
      if (descends && search.contentsFirst) return true;
      search.isPruned = false;
      return after(evaluate(entry), () => descends && !search.isPruned && isStillThere(entry));
    },
    leave: search.contentsFirst ? evaluate : undefined,
    loop({ path }) {
      search.status = 1;
      return io.warn(`file system loop detected at ${quoted(path)}`);
    },
    isDone: () => search.hasQuit,
  };
}

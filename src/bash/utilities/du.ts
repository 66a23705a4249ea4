import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import type { FsNode } from "../fs/nodes.js";
import { baseName } from "../fs/paths.js";
import { type WalkEntry, walkTree } from "../fs/walk.js";
import { after, type Maybe } from "../runtime/maybe.js";
import { anyGlob } from "./shared/files/globs.js";
import { diskUsageOf, humanSize, measure, sizeInBlocks, sizeOf } from "./shared/files/metadata.js";
import { parseCount, parseSize } from "./shared/flag-values.js";
import { eachOperand } from "./shared/operands.js";

export const du: Command = defineCommand({
  name: "du",
  summary: "Show the space that files use, in KiB",
  operands: "[FILE]...",
  options: {
    summarize: { short: "s", help: "only a total for each operand" },
    all: { short: "a", help: "files too" },
    humanReadable: { short: "h", help: "sizes like 1.5M" },
    bytes: { short: "b", help: "exact sizes in bytes" },
    apparentSize: { help: "do not round up to blocks" },
    total: { short: "c", help: "add a grand total" },
    maxDepth: { short: "d", value: "N", help: "list at most N levels down" },
    blockSize: { short: "B", value: "SIZE", help: "count in this unit" },
    threshold: { short: "t", value: "SIZE", help: "list only what is this large" },
    exclude: { value: "GLOB", repeat: true, help: "skip these" },
    dereference: { short: "L", help: "follow links" },
    null: { short: "0" },
    k: { short: "k" },
    m: { short: "m" },
    si: {},
    oneFileSystem: { short: "x" },
  },
  async run({ options, operands, sequence, io }) {
    const show = sequence.map(([key, value]) => sizeStyle(key, value)).findLast(Boolean) ?? sizeInBlocks("1K");
    const usageOf = options.bytes || options.apparentSize ? sizeOf : diskUsageOf;
    const depthText = options.summarize ? "0" : options.maxDepth;
    const maxDepth = depthText === undefined ? Infinity : parseCount(depthText, "depth");
    const threshold = parseSize(options.threshold ?? "0", "threshold");
    const isExcluded = anyGlob(options.exclude, io.budget);
    const print = (size: number, path: string): Maybe<void> =>
      io.print(`${show(size)}\t${path}${options.null ? "\0" : "\n"}`);
    const counted = new Set<FsNode>();
    /** The grand total, then one for each entry that is being walked. */
    const totals = [0];
    const enter = ({ path, node }: WalkEntry): Maybe<unknown> =>
      after(isExcluded(baseName(path), path, path.replace(/^\.\//, "")), (excluded): unknown => {
        if (excluded || counted.has(node)) return false;
        counted.add(node);
        io.deriveFrom(node);
        return after(measure(node, io.budget), () => totals.push(usageOf(node)));
      });
    const leave = ({ path, node, depth }: WalkEntry): Maybe<void> => {
      const size = totals.pop() as number;
      totals.push((totals.pop() as number) + size);
      const isListed = depth === 0 || (depth <= maxDepth && (options.all || node.type === "directory"));
      if (isListed && size >= threshold) return print(size, path);
    };
    const follow = options.dereference ? "always" : "never";
    const status = await eachOperand(io, "access", operands.length > 0 ? operands : ["."], (path) =>
      walkTree(io, path, { follow, enter, leave }),
    );
    if (options.total) await print(totals[0] as number, "total");
    return status;
  },
});

function sizeStyle(key: string, value: string | true): ((bytes: number) => string) | undefined {
  if (key === "humanReadable" || key === "si") return (bytes) => humanSize(bytes, key === "si" ? 1000 : 1024);
  const block = { blockSize: String(value), bytes: "1", k: "1K", m: "1M" }[key];
  return block === undefined ? undefined : sizeInBlocks(block);
}

import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { after, type Maybe, repeat } from "../runtime/maybe.js";
import { toByteString } from "../text/text.js";
import { pairOptions, SortedPair } from "./shared/sorted-pair.js";

interface Side {
  line: string | undefined;
  advance(): Maybe<void>;
}

export const comm: Command = defineCommand({
  name: "comm",
  summary: "Compare two sorted files: lines only in the first, only in the second, and in both",
  operands: "FILE1 FILE2",
  options: {
    1: { short: "1", help: "hide lines only in FILE1" },
    2: { short: "2", help: "hide lines only in FILE2" },
    3: { short: "3", help: "hide lines in both" },
    total: { help: "end with the three counts" },
    outputDelimiter: { value: "TEXT", help: "what separates the columns (tab)" },
    ...pairOptions,
  },
  async run({ options, operands, io }) {
    const pair = new SortedPair(io, operands, options);
    const { writer, terminator } = pair;
    const delimiter = toByteString(options.outputDelimiter ?? "\t") || "\0";
    let shown = 0;
    const columns = [options[1], options[2], options[3]].map((hidden) => ({
      indent: hidden ? undefined : delimiter.repeat(shown++),
      count: 0,
    }));
    const print = (index: number, line: string | undefined): Maybe<void> => {
      const column = columns[index] as (typeof columns)[number];
      column.count++;
      if (column.indent !== undefined) return writer.write(column.indent + line + terminator);
    };
    const left = sideOf(pair, 0);
    const right = sideOf(pair, 1);
    const advanceBoth = (): Maybe<void> => after(left.advance(), right.advance);
    const step = (): Maybe<void> => {
      if (left.line === right.line) return after(print(2, left.line), advanceBoth);
      pair.sawUnpaired = true;
      const leftIsFirst = right.line === undefined || (left.line !== undefined && left.line < right.line);
      return leftIsFirst ? after(print(0, left.line), left.advance) : after(print(1, right.line), right.advance);
    };
    await advanceBoth();
    await repeat(() => (left.line ?? right.line) !== undefined && after(step(), () => true));
    if (options.total) await writer.write([...columns.map(({ count }) => count), "total"].join(delimiter) + terminator);
    await pair.finish();
    return 0;
  },
});

function sideOf(pair: SortedPair, index: number): Side {
  let inOrder = true;
  const accept = (line: string | undefined): Maybe<void> => {
    // At the end, the last two lines are judged again: an unpaired line may have been seen since.
    if (line !== undefined) inOrder = side.line === undefined || side.line <= line;
    side.line = line;
    if (!inOrder) return pair.noteDisorder(index, () => `file ${index + 1} is not in sorted order`);
  };
  const side: Side = { line: undefined, advance: () => after(pair.next(index), accept) };
  return side;
}

import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { ShellError } from "../../runtime/errors.js";
import { decodeEscapes } from "../../text/escapes.js";
import { parseCount } from "../shared/flag-values.js";
import { badUsage, quoted } from "../shared/operands.js";
import { Batcher, type Grouping } from "./batcher.js";
import { readItems, type XargsItem } from "./items.js";
import { XargsRunner } from "./runner.js";

/** What `-P 0` means, and the most that `-P` gives. */
const maxSlots = 256;

export const xargs: Command = defineCommand({
  name: "xargs",
  summary: "Run a command with arguments read from the input",
  operands: "[COMMAND [ARG]...]",
  options: {
    maxArgs: { short: "n", value: "N", help: "N arguments for each run" },
    lines: { short: "L", long: [], value: "N", help: "N lines for each run" },
    insert: { short: "I", long: [], value: "TEXT", help: "one run for each line, put in place of TEXT" },
    maxProcs: { short: "P", value: "N", help: "N runs at once" },
    null: { short: "0", help: "items end with NUL; quotes are plain text" },
    delimiter: { short: "d", value: "CHAR", help: "items end with CHAR; quotes are plain text" },
    noRunIfEmpty: { short: "r", help: "do not run without input" },
    verbose: { short: "t", help: "show each command on stderr" },
    argFile: { short: "a", value: "FILE", help: "read the items from FILE" },
    replace: { short: "i", value: "TEXT", optional: true },
    maxLines: { short: "l", value: "N", optional: true },
    maxChars: { short: "s", value: "N" },
    eof: { short: "E", value: "TEXT" },
  },
  notes: "Exits with 123 if any run failed.",
  optionsFirst: true,
  async run({ options, operands, sequence, io }) {
    const grouping = sequence.reduce(regroup, {});
    const delimiter = options.delimiter === undefined ? options.null && "\0" : parseDelimiter(options.delimiter);
    const { argFile = "-" } = options;
    const items = readItems(io, io.openInput(argFile), { delimiter, wholeLines: grouping.placeholder !== undefined });
    const runner = new XargsRunner(io, {
      slots: Math.min(parseCount(options.maxProcs ?? "1", "number for -P") || maxSlots, maxSlots),
      verbose: options.verbose === true,
      stdin: argFile === "-" ? undefined : io.descriptors[0]?.input,
    });
    const maxSize = options.maxChars === undefined ? undefined : parseCount(options.maxChars, "number for -s", 1);
    const batcher = new Batcher(operands.length > 0 ? operands : ["echo"], { ...grouping, maxSize }, io.budget);
    const endMark = delimiter === undefined ? options.eof || undefined : undefined;
    try {
      const hadItems = await feed(items, endMark, batcher, runner, Object.keys(grouping).length > 0);
      const runsAnyway = !hadItems && !options.noRunIfEmpty && grouping.placeholder === undefined;
      if (!batcher.isEmpty || runsAnyway) await runner.start(batcher.take());
    } catch (error) {
      // As in GNU, the items before an unmatched quote are still used.
      if (error instanceof ShellError && !batcher.isEmpty) await runner.start(batcher.take());
      throw error;
    } finally {
      await runner.finish();
    }
    return runner.status;
  },
});

/** Runs each command line as soon as it is complete. The result says whether there was any item. */
async function feed(
  items: AsyncIterable<XargsItem[]>,
  endMark: string | undefined,
  batcher: Batcher,
  runner: XargsRunner,
  isGrouped: boolean,
): Promise<boolean> {
  let hadItems = false;
  let group: string[] = [];
  for await (const batch of items) {
    for (const { text, endsLine } of batch) {
      if (text === endMark) return hadItems;
      hadItems = true;
      if (isGrouped) group.push(text);
      for (const argv of batcher.add(text, endsLine)) {
        await runner.start(argv, isGrouped ? group : undefined);
        // An item that did not fit begins the next command line.
        group = batcher.isEmpty ? [] : [text];
      }
      if (runner.isHalted) return true;
    }
  }
  return hadItems;
}

/** Of `-n`, `-L` and `-I` the last wins, but `-n 1` leaves `-I` in force. */
function regroup(grouping: Grouping, [key, value]: [string, string | true]): Grouping {
  const text = String(value);
  if (key === "insert" && text === "") throw badUsage("-I needs a placeholder", "Try: xargs -I{} COMMAND {}");
  if (key === "insert" || key === "replace") return { placeholder: text || "{}" };
  if (key === "lines" || key === "maxLines") return { maxLines: parseCount(text || "1", "number for -L", 1) };
  if (key !== "maxArgs") return grouping;
  const maxArgs = parseCount(text, "number for -n", 1);
  return maxArgs === 1 && grouping.placeholder ? grouping : { maxArgs };
}

function parseDelimiter(text: string): string {
  const delimiter = decodeEscapes(text, "format").text;
  if (delimiter.length === 1) return delimiter;
  throw badUsage(
    `invalid delimiter ${quoted(text)}`,
    "Nothing was run. Give one character, or an escape such as '\\n'.",
  );
}

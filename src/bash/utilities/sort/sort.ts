import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand } from "../../command/define.js";
import type { OptionSpec, OptionValues } from "../../command/options.js";
import { ShellError } from "../../runtime/errors.js";
import { fromByteString } from "../../text/text.js";
import { byteLines } from "../shared/byte-reading.js";
import { ByteWriter } from "../shared/byte-writer.js";
import { parseChoice, parseSeparator, terminatorOf, zeroTerminated } from "../shared/flag-values.js";
import { orStdin } from "../shared/input-files.js";
import { LineStore } from "../shared/line-store.js";
import { refuseExtraOperands } from "../shared/operands.js";
import { compareLines, neighbourComparer, parseKey, type SortKey, wholeLine } from "./keys.js";
import { sortedOrder } from "./sorter.js";

/** The options that are also the letters of a key. */
const orderingOptions = {
  numericSort: { short: "n", help: "by number, exactly" },
  generalNumericSort: { short: "g", help: "by number, with exponents" },
  humanNumericSort: { short: "h", help: "by size, such as 2K 1G" },
  versionSort: { short: "V", help: "by version" },
  monthSort: { short: "M", help: "by month name" },
  randomSort: { short: "R", help: "shuffle, with equal keys together" },
  reverse: { short: "r", help: "reverse" },
  ignoreCase: { short: "f", help: "ignore case" },
  ignoreLeadingBlanks: { short: "b", help: "ignore leading blanks" },
  dictionaryOrder: { short: "d", help: "only blanks, letters and digits count" },
  ignoreNonprinting: { short: "i" },
} as const satisfies Record<string, OptionSpec>;

const table = {
  key: { short: "k", value: "F[.C][,F[.C]]", repeat: true, help: "a key; letters may follow, as in -k2,2nr" },
  fieldSeparator: { short: "t", value: "CHAR", help: "what separates fields" },
  ...orderingOptions,
  unique: { short: "u", help: "only the first of lines with equal keys" },
  stable: { short: "s", help: "keep the order of lines with equal keys" },
  output: { short: "o", value: "FILE", help: "write here; it may be an input" },
  c: { short: "c", help: "only check the order" },
  C: { short: "C" },
  check: { value: "MODE", optional: true },
  merge: { short: "m", help: "merge sorted files" },
  zeroTerminated,
  sort: { value: "WORD" },
  bufferSize: { short: "S", value: "SIZE" },
  temporaryDirectory: { short: "T", value: "DIR" },
  parallel: { value: "N" },
} as const;

type SortOptions = OptionValues<typeof table>;

const mostKeys = 100;
const sortWords = { "general-numeric": "g", "human-numeric": "h", month: "M", numeric: "n", random: "R", version: "V" };

export const sort: Command = defineCommand({
  name: "sort",
  summary: "Sort lines, in byte order by default",
  operands: "[FILE]...",
  options: table,
  errorExitCode: 2,
  async run({ options, operands, io }) {
    const keys = keysOf(options);
    if (options.c || options.C || options.check !== undefined) return check(io, operands, keys, options);
    const lines = new LineStore(io, terminatorOf(options));
    const maxima: number[] = [];
    for (const path of orStdin(operands)) {
      await lines.add(io.openInput(path));
      if (options.merge) await addRunningMaxima(io, lines, keys, maxima);
    }
    const order = await sortedOrder(io, lines, keys, options.merge && maxima);
    const shown = options.unique ? await withoutRepeats(io, lines, keys, order) : order;
    await lines.write(
      shown,
      new ByteWriter(io, options.output === undefined ? io.stdout : io.openOutput(options.output)),
    );
    return 0;
  },
});

function keysOf(options: SortOptions): SortKey[] {
  let letters = Object.entries(orderingOptions)
    .map(([name, { short }]) => (name in options ? short : ""))
    .join("");
  if (options.sort !== undefined) {
    letters += sortWords[parseChoice(options.sort, "--sort", Object.keys(sortWords) as (keyof typeof sortWords)[])];
  }
  if (options.key && options.key.length > mostKeys) throw new ShellError(`more than ${mostKeys} keys`);
  const lastResort = wholeLine(options.reverse ?? false);
  const { fieldSeparator } = options;
  const separator = fieldSeparator && parseSeparator(fieldSeparator === "\\0" ? "" : fieldSeparator);
  if (separator === "") throw new ShellError("empty tab", { hint: "Give -t one character." });
  if (!options.key && (letters === "" || letters === "r")) return [lastResort];
  const keys = (options.key ?? ["1"]).map((source) => parseKey(source, letters, separator));
  return options.unique || options.stable ? keys : [...keys, lastResort];
}

/** Keeps the first of each run of lines with equal keys. */
async function withoutRepeats(
  io: Context,
  lines: LineStore,
  keys: SortKey[],
  order: Uint32Array,
): Promise<Uint32Array> {
  const compare = neighbourComparer(keys);
  let kept = 0;
  for (const index of order) {
    const line = lines.line(index);
    if (compare(line) !== 0) order[kept++] = index;
    const pause = io.budget.spend(line.length + 1);
    if (pause) await pause;
  }
  return order.subarray(0, kept);
}

/** A merge never reorders one file's lines, so it equals a stable sort by each file's greatest line so far. */
async function addRunningMaxima(io: Context, lines: LineStore, keys: SortKey[], maxima: number[]): Promise<void> {
  for (let index = maxima.length, greatest = index; index < lines.size; index++) {
    const line = lines.line(index);
    const record = lines.line(greatest);
    if (compareLines(keys, line, record) > 0) greatest = index;
    maxima.push(greatest);
    const pause = io.budget.spend(line.length + record.length + 1);
    if (pause) await pause;
  }
}

async function check(io: Context, operands: string[], keys: SortKey[], options: SortOptions): Promise<number> {
  refuseExtraOperands(operands, io, 1);
  const [path = "-"] = operands;
  const mode = parseChoice(options.check || "diagnose-first", "--check", ["diagnose-first", "quiet", "silent"]);
  const compare = neighbourComparer(keys);
  const least = options.unique ? 1 : 0;
  let lineCount = 0;
  for await (const lines of byteLines(io, io.openInput(path), terminatorOf(options))) {
    const index = lines.findIndex((line) => compare(line) < least);
    if (index >= 0) {
      const line = fromByteString(lines[index]?.slice(0, 1000) ?? "");
      if (!options.C && mode === "diagnose-first") await io.warn(`${path}:${lineCount + index + 1}: disorder: ${line}`);
      return 1;
    }
    lineCount += lines.length;
  }
  return 0;
}

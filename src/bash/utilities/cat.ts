import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { FileError } from "../fs/errors.js";
import { lengthOf } from "../fs/nodes.js";
import { readChunk } from "../io/reading.js";
import type { Input } from "../io/streams.js";
import { after, each, type Maybe, repeat } from "../runtime/maybe.js";
import { toByteString } from "../text/text.js";
import { caretNotation } from "./shared/byte-strings.js";
import { orStdin, regularFile, tryOpen } from "./shared/input-files.js";

interface Style {
  number?: boolean;
  numberNonblank?: boolean;
  squeezeBlank?: boolean;
  showEnds?: boolean;
  showTabs?: boolean;
  showNonprinting?: boolean;
}

export const cat: Command = defineCommand({
  name: "cat",
  summary: "Print files",
  operands: "[FILE]...",
  options: {
    number: { short: "n", help: "number the lines" },
    numberNonblank: { short: "b", help: "number the lines that are not empty" },
    squeezeBlank: { short: "s", help: "one empty line for many" },
    showAll: { short: "A", help: "same as -vET" },
    showEnds: { short: "E", help: "$ at line ends" },
    showTabs: { short: "T", help: "tabs as ^I" },
    showNonprinting: { short: "v", help: "other bytes as ^X and M-X" },
    e: { short: "e" },
    t: { short: "t" },
    u: { short: "u" },
  },
  run({ options, operands, sequence, io }) {
    if (sequence.length === 0) return copyAll(io, operands, (input) => input.read(io.budget));
    const decorate = decorator({
      ...options,
      showEnds: options.showEnds ?? options.showAll ?? options.e,
      showTabs: options.showTabs ?? options.showAll ?? options.t,
      showNonprinting: options.showNonprinting ?? options.showAll ?? options.e ?? options.t,
    });
    return copyAll(io, operands, (input) => after(readChunk(input, io.budget), (chunk) => chunk && decorate(chunk)));
  },
});

/** It makes no promise unless it must wait, since `$(cat f)` runs inside loops. */
function copyAll(io: Context, operands: string[], read: (input: Input) => Maybe<string | undefined>): Maybe<number> {
  let status = 0;
  const fail = (message: string): Maybe<void> => {
    status = 1;
    return io.warn(message);
  };
  const print = (text: string | undefined): Maybe<boolean> => text !== undefined && after(io.print(text), () => true);
  const copy = (path: string): Maybe<void> => {
    const input = tryOpen(io, path);
    if (input instanceof FileError) return fail(input.message);
    const target = io.descriptors[1]?.file;
    if (target && lengthOf(target) > 0 && target === regularFile(io, path))
      return fail(`${path}: input file is output file`);
    return repeat(() => after(read(input), print));
  };
  return after(
    each(orStdin(operands), (path) => after(copy(path), () => io.budget.spend(64))),
    () => status,
  );
}

function decorator(style: Style): (chunk: string) => string {
  let lineNumber = 0;
  let atLineStart = true;
  let afterEmptyLine = false;
  const decorateLine = (text: string, ended: boolean): string => {
    let prefix = "";
    if (atLineStart) {
      const empty = text === "";
      if (empty && (!ended || (style.squeezeBlank && afterEmptyLine))) return "";
      afterEmptyLine = empty;
      if (style.numberNonblank ? !empty : style.number) prefix = `${String(++lineNumber).padStart(6)}\t`;
    }
    atLineStart = ended;
    if (!ended) return prefix + text;
    return style.showEnds ? `${prefix}${text.replace(/\r$/, "^M")}$\n` : `${prefix}${text}\n`;
  };
  return (chunk) => {
    let text = style.showNonprinting ? toByteString(chunk).replace(/[^\t\n -~]/g, caretNotation) : chunk;
    if (style.showTabs) text = text.replaceAll("\t", "^I");
    return text
      .split("\n")
      .map((line, index, lines) => decorateLine(line, index < lines.length - 1))
      .join("");
  };
}

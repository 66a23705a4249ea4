import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { compileRegex } from "../pattern/regex.js";
import type { Budget } from "../runtime/budget.js";
import { after, each, type Maybe } from "../runtime/maybe.js";
import { fromByteString, toByteString } from "../text/text.js";
import { byteLines } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { parseChoice, parseCount } from "./shared/flag-values.js";
import { searchable } from "./shared/split-fields.js";

const formats = {
  ln: (number: number, width: number): string => String(number).padEnd(width),
  rn: (number: number, width: number): string => String(number).padStart(width),
  rz: (number: number, width: number): string =>
    number < 0 ? `-${String(-number).padStart(width - 1, "0")}` : String(number).padStart(width, "0"),
};

export const nl: Command = defineCommand({
  name: "nl",
  summary: "Number lines",
  operands: "[FILE]...",
  options: {
    bodyNumbering: { short: "b", value: "STYLE", help: "a: all lines; t: those not empty (default); pREGEX: matches" },
    numberFormat: { short: "n", value: "FORMAT", help: "ln: left; rn: right (default); rz: with zeros" },
    numberWidth: { short: "w", value: "N", help: "width of the number (6)" },
    numberSeparator: { short: "s", value: "TEXT", help: "after the number (tab)" },
    startingLineNumber: { short: "v", value: "N", help: "the first number" },
    lineIncrement: { short: "i", value: "N", help: "the step" },
    headerNumbering: { short: "h", value: "STYLE" },
    footerNumbering: { short: "f", value: "STYLE" },
    noRenumber: { short: "p" },
  },
  run({ options, operands, io }) {
    const styleOf = (text: string): string =>
      text.startsWith("p") ? text : parseChoice(text, "the numbering style", ["a", "t", "n", "pREGEX"]);
    const sections = new Map([
      ["\\:\\:\\:", styleOf(options.headerNumbering ?? "n")],
      ["\\:\\:", styleOf(options.bodyNumbering ?? "t")],
      ["\\:", styleOf(options.footerNumbering ?? "n")],
    ]);
    const format = formats[parseChoice(options.numberFormat ?? "rn", "-n", ["ln", "rn", "rz"])];
    const width = parseCount(options.numberWidth ?? "6", "line number width", 1);
    const separator = toByteString(options.numberSeparator ?? "\t");
    const first = parseCount(options.startingLineNumber ?? "1", "starting line number", -Infinity);
    const step = parseCount(options.lineIncrement ?? "1", "line number increment", -Infinity);
    io.budget.checkSize(width);
    const indent = " ".repeat(width + separator.length);
    let style = sections.get("\\:\\:") as string;
    let next = first;
    const writer = new ByteWriter(io);
    const printLine = (line: string): Maybe<void> => {
      const section = line.startsWith("\\") && sections.get(line);
      if (section) {
        style = section;
        if (!options.noRenumber) next = first;
        return writer.write("\n");
      }
      return after(isNumbered(line, style, io.budget), (numbered) => {
        const prefix = numbered ? format(next, width) + separator : indent;
        if (numbered) next += step;
        return writer.write(`${prefix}${line}\n`);
      });
    };
    return io.eachInput(operands, async (input) => {
      for await (const lines of byteLines(io, input)) await after(each(lines, printLine), () => writer.flush());
    });
  },
});

function isNumbered(line: string, style: string, budget: Budget): Maybe<boolean> {
  if (!style.startsWith("p")) return style === "a" || (style === "t" && line !== "");
  return compileRegex(style.slice(1), { dialect: "basic" }).test(fromByteString(searchable(line)), budget);
}

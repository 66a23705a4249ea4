import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { byteLines, toByteString } from "./byte-strings.js";
import { ByteWriter } from "./byte-writer.js";
import { parseChoice, parseCount } from "./flag-values.js";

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
    bodyNumbering: { short: "b", value: "STYLE", help: "a: all lines; t: those not empty (default); n: none" },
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
    const styleOf = (text: string): string => parseChoice(text, "the numbering style", ["a", "t", "n"]);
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
    let style = sections.get("\\:\\:");
    let next = first;
    const render = (line: string): string => {
      if (line.startsWith("\\") && sections.has(line)) {
        style = sections.get(line);
        if (!options.noRenumber) next = first;
        return "\n";
      }
      if (style === "n" || (style === "t" && line === "")) return `${indent}${line}\n`;
      const number = next;
      next += step;
      return `${format(number, width)}${separator}${line}\n`;
    };
    const writer = new ByteWriter(io);
    return io.eachInput(operands, async (input) => {
      for await (const lines of byteLines(io, input)) await writer.writeEach(lines, render);
    });
  },
});

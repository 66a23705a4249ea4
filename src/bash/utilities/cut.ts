import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import { toByteString } from "../text/text.js";
import { byteInput } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { parseRanges, parseSeparator, type Range, terminatorOf, zeroTerminated } from "./shared/flag-values.js";

interface Selection {
  ranges: Range[];
  /** Without one, the ranges count bytes. */
  delimiter: string | undefined;
  joiner: string;
  terminator: string;
  onlyDelimited: boolean;
}

export const cut: Command = defineCommand({
  name: "cut",
  summary: "Print chosen fields or bytes of each line",
  operands: "[FILE]...",
  options: {
    fields: { short: "f", value: "LIST", help: "fields, such as 1,3-5,7-" },
    delimiter: { short: "d", value: "CHAR", help: "what separates fields (tab)" },
    bytes: { short: "cb", long: ["characters", "bytes"], value: "LIST", help: "bytes (-c too, as in GNU cut)" },
    onlyDelimited: { short: "s", help: "skip lines without the delimiter" },
    complement: { help: "all but the list" },
    outputDelimiter: { value: "TEXT", help: "what to print between the parts" },
    n: { short: "n" },
    zeroTerminated,
  },
  run({ options, operands, sequence, io }) {
    if (sequence.filter(([key]) => key === "fields" || key === "bytes").length !== 1) {
      throw new ShellError("give exactly one list of fields (-f) or bytes (-c, -b)", { hint: "Try: cut -d, -f1,3" });
    }
    if (options.fields === undefined && (options.delimiter !== undefined || options.onlyDelimited)) {
      throw new ShellError("-d and -s work only with -f");
    }
    const ranges = parseRanges(options.fields ?? options.bytes ?? "");
    const delimiter = options.fields === undefined ? undefined : parseSeparator(options.delimiter ?? "\t");
    const selection: Selection = {
      ranges: options.complement ? complement(ranges) : ranges,
      delimiter,
      joiner: options.outputDelimiter === undefined ? (delimiter ?? "") : toByteString(options.outputDelimiter) || "\0",
      terminator: terminatorOf(options),
      onlyDelimited: options.onlyDelimited ?? false,
    };
    const writer = new ByteWriter(io);
    return io.eachInput(operands, async (input) => {
      const cutter = delimiter === undefined ? new ByteCutter(selection, io) : new FieldCutter(selection, io);
      for await (const chunk of io.chunks(byteInput(input))) {
        await writer.print(cutter.feed(chunk));
      }
      await writer.print(cutter.finish());
    });
  },
});

function complement(ranges: Range[]): Range[] {
  const firsts = [1, ...ranges.map(({ last }) => last + 1)];
  return firsts
    .map((first, index) => ({ first, last: (ranges[index]?.first ?? Infinity) - 1 }))
    .filter(({ first, last }) => first <= last && first < Infinity);
}

/** Works on chunks and keeps its place in the line, so that a line of any length streams through. */
abstract class Cutter {
  protected readonly selection: Selection;
  protected readonly io: Context;
  /** The number of the next byte or of the current field. */
  protected position = 1;
  protected rangeIndex = 0;
  protected printed = false;
  protected lineIsOpen = false;

  constructor(selection: Selection, io: Context) {
    this.selection = selection;
    this.io = io;
  }

  feed(chunk: string): string {
    const { terminator } = this.selection;
    let output = "";
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(terminator, start);
      output += this.cut(chunk, start, end < 0 ? chunk.length : end);
      if (end < 0) break;
      output += this.endLine();
      this.io.budget.checkSize(output.length);
      start = end + 1;
    }
    this.lineIsOpen = !chunk.endsWith(terminator);
    return output;
  }

  finish(): string {
    return this.lineIsOpen ? this.endLine() : "";
  }

  /** What is selected from a stretch of the chunk that lies within one line. */
  protected abstract cut(chunk: string, start: number, end: number): string;

  protected endLine(): string {
    this.position = 1;
    this.rangeIndex = 0;
    this.printed = false;
    return this.selection.terminator;
  }

  /** What goes before the next selected part. */
  protected gap(): string {
    const gap = this.printed ? this.selection.joiner : "";
    this.printed = true;
    return gap;
  }
}

class ByteCutter extends Cutter {
  protected cut(chunk: string, start: number, end: number): string {
    const { ranges } = this.selection;
    const offset = start - this.position;
    let output = "";
    for (let range = ranges[this.rangeIndex]; range && range.first + offset < end; range = ranges[++this.rangeIndex]) {
      if (range.first >= this.position) output += this.gap();
      output += chunk.slice(Math.max(range.first + offset, start), Math.min(range.last + offset + 1, end));
      if (range.last + offset >= end) break;
    }
    this.position += end - start;
    return output;
  }
}

class FieldCutter extends Cutter {
  /** Held back until it is known whether the line has a delimiter. */
  private firstField = "";
  /** Kept between lines, or a chunk with no delimiter would be searched once for each. */
  private nextDelimiter = -1;
  /** Under `-d $'\n'` the input is one line, and a newline is held back until it is known not to be the last. */
  private heldNewline = "";

  override feed(chunk: string): string {
    this.nextDelimiter = -1;
    const output =
      this.selection.delimiter === this.selection.terminator ? this.feedAsOneLine(chunk) : super.feed(chunk);
    this.io.budget.checkSize(this.firstField.length);
    return output;
  }

  private feedAsOneLine(chunk: string): string {
    const { terminator } = this.selection;
    const text = this.heldNewline + chunk;
    const end = text.endsWith(terminator) ? text.length - 1 : text.length;
    this.heldNewline = text.slice(end);
    this.lineIsOpen = true;
    return this.cut(text, 0, end);
  }

  protected cut(chunk: string, from: number, end: number): string {
    const { ranges, delimiter = "" } = this.selection;
    let output = "";
    for (let start = from; this.position === 1 || this.rangeIndex < ranges.length; start = this.nextDelimiter + 1) {
      if (this.nextDelimiter < start) {
        const found = chunk.indexOf(delimiter, start);
        this.nextDelimiter = found < 0 ? chunk.length : found;
      }
      const fieldEnd = Math.min(this.nextDelimiter, end);
      if (this.position === 1) {
        if (fieldEnd === end) this.firstField += chunk.slice(start, end);
        else if (this.isSelected()) output += this.gap() + this.firstField + chunk.slice(start, fieldEnd);
      } else if (this.isSelected()) output += chunk.slice(start, fieldEnd);
      if (fieldEnd === end) break;
      if (this.position++ === ranges[this.rangeIndex]?.last) this.rangeIndex++;
      if (this.isSelected()) output += this.gap();
    }
    return output;
  }

  protected override endLine(): string {
    const { firstField, position } = this;
    const endedByDelimiter = position === 1 && this.heldNewline !== "";
    const wantsFirst = this.isSelected();
    const terminator = super.endLine();
    this.firstField = "";
    if (position > 1) return terminator;
    if (endedByDelimiter && wantsFirst) return firstField + terminator;
    return this.selection.onlyDelimited ? "" : (endedByDelimiter ? "" : firstField) + terminator;
  }

  private isSelected(): boolean {
    return this.position >= (this.selection.ranges[this.rangeIndex]?.first ?? Infinity);
  }
}

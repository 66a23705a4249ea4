import type { Context } from "../../command/context.js";
import { entryOverhead } from "../../io/limits.js";
import { readBlock } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import { byteLength } from "../../io/text.js";
import type { Spans } from "../../pattern/searcher.js";
import type { Settings } from "./options.js";
import type { Matcher } from "./patterns.js";
import type { Printer } from "./printer.js";

export interface Run {
  settings: Settings;
  matcher: Matcher;
  printer: Printer;
  io: Context;
}

/** The search through one input. */
export class Search {
  /** The lines selected so far. */
  count = 0;
  /** A selected line was not printed, being binary. */
  withheld = false;
  /** What a search that ended early left of its last block. */
  rest = "";

  private readonly run: Run;
  private readonly shownName: string | undefined;
  private readonly maxCount: number;
  private isBinary = false;
  private lineNumber = 0;
  private offset = 0;
  private lastPrinted = -1;
  private afterLeft = 0;
  /** The latest lines that were not printed, formatted as context. */
  private earlier: string[] = [];

  constructor(run: Run, shownName: string | undefined) {
    const { report, maxCount } = run.settings;
    this.run = run;
    this.shownName = shownName;
    this.maxCount = report === "lines" || report === "count" ? maxCount : Math.min(maxCount, 1);
  }

  private get isDone(): boolean {
    return (this.count >= this.maxCount && this.afterLeft === 0) || (this.isBinary && this.withheld);
  }

  async through(input: Input): Promise<void> {
    const { settings, matcher, io } = this.run;
    const { terminator, binaryFiles, report } = settings;
    const kind = report === "lines" && (settings.onlyMatching || settings.color) ? "matchingParts" : "matchingLines";
    while (!this.isDone) {
      let block = await readBlock(input, io.budget, terminator);
      if (block === undefined) break;
      if (binaryFiles !== "text" && terminator === "\n" && block.includes("\0")) {
        if (binaryFiles === "without-match") break;
        this.isBinary = true;
        // GNU grep also ends a line at each NUL of a binary file. A run too long to split quickly stays whole.
        if (block.length < 1024 * 1024) block = block.replaceAll("\0", "\n");
      }
      await this.report(block, await matcher.scan(kind, block, terminator, io.budget));
    }
    this.forgetEarlier(this.earlier.length);
  }

  /** Goes through the lines of a block beside the spans of its matches. */
  private async report(block: string, spans: Spans): Promise<void> {
    const { settings, printer, io } = this.run;
    const { terminator, invert, onlyMatching, color } = settings;
    const prints = settings.report === "lines";
    const needsAll =
      invert ||
      (prints &&
        (settings.lineNumber ||
          settings.byteOffset ||
          settings.groupSeparator !== undefined ||
          settings.before + settings.after > 0));
    const mayBeMalformed = prints && settings.binaryFiles !== "text" && !block.isWellFormed();
    let next = 0;
    let start = 0;
    while (start < block.length && !this.isDone) {
      if (!needsAll) {
        const at = spans[next];
        if (at === undefined) break;
        if (at > start) start = block.lastIndexOf(terminator, at - 1) + 1;
      }
      const found = block.indexOf(terminator, start);
      const end = found < 0 ? block.length : found;
      const first = next;
      while (next < spans.length && (spans[next] as number) <= end) next += 2;
      const selected = next > first !== invert && this.count < this.maxCount;
      if (selected) this.count++;
      this.lineNumber++;
      if (prints && this.admit(block, start, end, selected)) {
        const separator = selected ? ":" : "-";
        const line = block.slice(start, end);
        if (onlyMatching) {
          let offset = this.offset;
          for (let index = first, counted = start; index < next && selected !== invert; index += 2) {
            const from = spans[index] as number;
            if (settings.byteOffset) offset += byteLength(block.slice(counted, from));
            counted = from;
            const part = block.slice(from, spans[index + 1]);
            if (part !== "") printer.add(this.format(printer.paint(part, "match"), separator, offset));
            if (printer.isFull) await printer.flush();
          }
        } else if (mayBeMalformed && !line.isWellFormed()) this.withheld = true;
        else if (color && selected !== invert) await this.printPainted(block, start, end, separator, spans, first);
        else printer.add(this.format(line, separator));
        if (printer.isFull) await printer.flush();
      }
      if (settings.byteOffset) this.offset += byteLength(block.slice(start, end)) + 1;
      start = end + 1;
    }
    if (this.isDone) this.rest = block.slice(start);
    await (printer.flush() ?? io.budget.tick());
  }

  /** Whether a line is to be printed now. It prints the context before a selected line, and keeps that for the next. */
  private admit(block: string, start: number, end: number, selected: boolean): boolean {
    const { settings, printer, io } = this.run;
    if (this.isBinary) {
      this.withheld ||= selected;
      return false;
    }
    if (selected) {
      const shown = Math.min(settings.before, this.earlier.length);
      if (this.lineNumber - shown > this.lastPrinted + 1) printer.startGroup();
      if (shown > 0) printer.add(this.earlier.slice(-shown).join(""));
      this.forgetEarlier(this.earlier.length);
      this.afterLeft = settings.after;
    } else if (this.afterLeft > 0) this.afterLeft--;
    else {
      if (settings.before === 0) return false;
      const line = settings.onlyMatching ? "" : this.format(block.slice(start, end), "-");
      io.hold(line.length + entryOverhead);
      if (this.earlier.push(line) > 2 * settings.before + 64) this.forgetEarlier(settings.before + 64);
      return false;
    }
    this.lastPrinted = this.lineNumber;
    return true;
  }

  private forgetEarlier(count: number): void {
    if (count > 0) for (const line of this.earlier.splice(0, count)) this.run.io.hold(-line.length - entryOverhead);
  }

  private format(text: string, separator: string, offset = this.offset): string {
    const { printer, settings } = this.run;
    return printer.prefix(this.shownName, this.lineNumber, offset, separator) + text + settings.terminator;
  }

  private async printPainted(
    block: string,
    start: number,
    end: number,
    separator: string,
    spans: Spans,
    first: number,
  ): Promise<void> {
    const { printer, settings } = this.run;
    printer.add(printer.prefix(this.shownName, this.lineNumber, this.offset, separator));
    let copied = start;
    for (let index = first; index < spans.length && (spans[index] as number) <= end; index += 2) {
      const part = block.slice(spans[index], spans[index + 1]);
      printer.add(block.slice(copied, spans[index]) + (part && printer.paint(part, "match")));
      copied = spans[index + 1] as number;
      if (printer.isFull) await printer.flush();
    }
    printer.add(block.slice(copied, end) + settings.terminator);
  }
}

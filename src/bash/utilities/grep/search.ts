import type { Context } from "../../command/context.js";
import { readBlock } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import type { MatchSpans } from "../../pattern/searcher.js";
import { entryOverhead } from "../../runtime/limits.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { byteLength } from "../../text/text.js";
import { inByteLocale } from "../shared/byte-strings.js";
import { LineCursor } from "./cursor.js";
import type { GrepSettings } from "./options.js";
import type { Matcher } from "./patterns.js";
import type { GrepPrinter } from "./printer.js";

/** A longer block of binary data would take too long to split at each NUL, and stays whole. */
const longestSplitBlock = 1024 * 1024;
/** Lines of context are dropped in batches of at least this many. */
const contextBatch = 64;

export interface GrepRun {
  settings: GrepSettings;
  matcher: Matcher;
  printer: GrepPrinter;
  io: Context;
}

/** The search through one input. */
export class GrepSearch {
  /** The lines selected so far. */
  count = 0;
  /** A selected line was not printed, being binary. */
  withheld = false;
  /** What a search that ended early left of its last block. */
  rest = "";

  private readonly run: GrepRun;
  private readonly shownName: string | undefined;
  private readonly maxCount: number;
  private readonly prints: boolean;
  /** Lines without a match matter too: they are selected, counted, or kept as context. */
  private readonly needsAllLines: boolean;
  private isBinary = false;
  /** The block has a line that may hold millions of matches, so they are found only as they are printed. */
  private isLong = false;
  private mayBeMalformed = false;
  private lineNumber = 0;
  private offset = 0;
  private matchOffset = 0;
  private lastPrinted = -1;
  private afterLeft = 0;
  /** The latest lines that were not printed, formatted as context. */
  private readonly earlier: string[] = [];

  constructor(run: GrepRun, shownName: string | undefined) {
    const { report, maxCount, invert, lineNumber, byteOffset, groupSeparator, before, after } = run.settings;
    this.run = run;
    this.shownName = shownName;
    this.prints = report === "lines";
    this.maxCount = this.prints || report === "count" ? maxCount : Math.min(maxCount, 1);
    const hasContext = groupSeparator !== undefined || before + after > 0 || run.settings.showsAllLines === true;
    this.needsAllLines = invert || (this.prints && (lineNumber || byteOffset || hasContext));
  }

  private get isDone(): boolean {
    if (this.isBinary && this.withheld) return true;
    return this.count >= this.maxCount && this.afterLeft === 0 && !this.run.settings.showsAllLines;
  }

  async through(input: Input): Promise<void> {
    const { settings, matcher, io } = this.run;
    const { terminator, binaryFiles } = settings;
    const showsParts = this.prints && (settings.onlyMatching || settings.color);
    while (!this.isDone) {
      let block = await readBlock(input, io.budget, terminator);
      if (block === undefined) break;
      if (binaryFiles !== "text" && terminator === "\n" && block.includes("\0")) {
        if (binaryFiles === "without-match") break;
        this.isBinary = true;
        if (block.length <= longestSplitBlock) block = block.replaceAll("\0", terminator);
      }
      if (settings.readsBytes) block = inByteLocale(block);
      else this.mayBeMalformed = this.prints && binaryFiles !== "text" && !block.isWellFormed();
      this.isLong = block.length > longestSplitBlock && matcher.eachPart !== undefined;
      const kind = showsParts && !this.isLong ? "matchingParts" : "matchingLines";
      const spans = await matcher.scan(kind, block, terminator, io.budget);
      const onlyCounts = settings.report === "count" && !settings.invert && this.count + spans.length < this.maxCount;
      if (onlyCounts) this.count += spans.length / 2;
      else await this.report(block, spans);
    }
    this.forgetEarlier(this.earlier.length);
  }

  private async report(block: string, spans: MatchSpans): Promise<void> {
    const line = new LineCursor(block, spans, this.run.settings.terminator);
    for (let wait = this.reportLines(line); wait; wait = this.reportLines(line)) await wait;
    if (this.isDone) this.rest = line.rest;
    await this.run.printer.flush();
  }

  /** Goes on until the block ends, or a line must wait to be printed. */
  private reportLines(line: LineCursor): Maybe<void> {
    const { settings } = this.run;
    while (!this.isDone && (this.needsAllLines ? line.next() : line.nextMatching())) {
      const selected = line.matches !== settings.invert && this.count < this.maxCount;
      if (selected) this.count++;
      this.lineNumber++;
      const wait = this.prints && this.admit(line, selected) ? this.print(line, selected) : undefined;
      if (settings.byteOffset) this.offset += byteLength(line.text) + 1;
      if (wait) return wait;
    }
  }

  /** Whether a line is to be printed now. It prints the context before a selected line, and keeps that for the next. */
  private admit(line: LineCursor, selected: boolean): boolean {
    const { settings, printer } = this.run;
    if (this.isBinary) {
      this.withheld ||= selected;
      return false;
    }
    if (settings.showsAllLines) {
      if (this.lineNumber === 1) printer.startGroup();
      return true;
    }
    if (!selected && this.afterLeft === 0) {
      if (settings.before > 0) this.keepAsContext(line);
      return false;
    }
    if (selected) {
      const shown = Math.min(settings.before, this.earlier.length);
      if (this.lineNumber - shown > this.lastPrinted + 1) printer.startGroup();
      if (shown > 0) printer.add(this.earlier.slice(-shown).join(""));
      this.forgetEarlier(this.earlier.length);
    }
    this.afterLeft = selected ? settings.after : this.afterLeft - 1;
    this.lastPrinted = this.lineNumber;
    return true;
  }

  private keepAsContext(line: LineCursor): void {
    const { before, onlyMatching, likeRipgrep } = this.run.settings;
    const formatted = onlyMatching && !likeRipgrep ? "" : this.prefix("-") + this.run.printer.line(line.text);
    this.run.io.hold(formatted.length + entryOverhead);
    if (this.earlier.push(formatted) > 2 * before + contextBatch) this.forgetEarlier(before + contextBatch);
  }

  private forgetEarlier(count: number): void {
    if (count > 0) for (const line of this.earlier.splice(0, count)) this.run.io.hold(-line.length - entryOverhead);
  }

  private print(line: LineCursor, selected: boolean): Maybe<void> {
    const { printer, settings } = this.run;
    const marked =
      selected || (settings.likeRipgrep === true && !settings.showsAllLines && line.matches !== settings.invert);
    const separator = marked ? ":" : "-";
    const showsMatches = marked !== settings.invert;
    if (settings.onlyMatching && (showsMatches || !settings.likeRipgrep)) {
      this.matchOffset = this.offset;
      return showsMatches ? this.withMatches(line, () => this.printMatches(line, separator)) : undefined;
    }
    if (this.mayBeMalformed && !line.text.isWellFormed()) {
      this.withheld = true;
      return;
    }
    printer.add(this.prefix(separator));
    if (settings.color && showsMatches) {
      return after(
        this.withMatches(line, () => this.printPainted(line)),
        () => printer.add(line.tail + settings.terminator),
      );
    }
    printer.add(printer.line(line.text));
    return printer.flushIfFull();
  }

  /** `print` goes through the line's matches. In a long line it is called for some at a time. */
  private withMatches(line: LineCursor, print: () => Maybe<void>): Maybe<void> {
    if (!this.isLong) return print();
    const { matcher, settings, io } = this.run;
    return matcher.eachPart?.(line.text, settings.terminator, io.budget, (spans) => {
      line.setMatches(spans);
      return print();
    });
  }

  private printMatches(line: LineCursor, separator: string): Maybe<void> {
    const { printer, settings } = this.run;
    while (line.nextMatch()) {
      const { match } = line;
      if (settings.byteOffset) this.matchOffset += byteLength(line.gap);
      if (match !== "" || settings.likeRipgrep)
        printer.add(this.prefix(separator, this.matchOffset) + printer.match(match));
      if (settings.byteOffset) this.matchOffset += byteLength(match);
      const wait = printer.flushIfFull();
      if (wait) return wait.then(() => this.printMatches(line, separator));
    }
  }

  private async printPainted(line: LineCursor): Promise<void> {
    const { printer } = this.run;
    while (line.nextMatch()) {
      printer.add(line.gap + (line.match && printer.paint(line.match, "match")));
      const wait = printer.flushIfFull();
      if (wait) await wait;
    }
  }

  private prefix(separator: string, offset = this.offset): string {
    return this.run.printer.prefix(this.shownName, this.lineNumber, offset, separator);
  }
}

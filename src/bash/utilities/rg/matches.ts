import { readAll, readBlock } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import type { Match } from "../../pattern/regex.js";
import { lineStart, type ScanKind } from "../../pattern/searcher.js";
import type { Budget } from "../../runtime/budget.js";
import { entryOverhead } from "../../runtime/limits.js";
import { byteLength } from "../../text/text.js";
import type { Matcher } from "../grep/patterns.js";
import type { RgInvocation, RgSettings } from "./options.js";
import type { Patterns } from "./patterns.js";
import { type Row, RowBuilder } from "./rows.js";

/** So many matches can be dealt with in one step. */
const fewMatches = 1000;

/** A line with matches. Where matches may span lines, all such lines that follow one another. */
interface MatchedLines {
  lineCount: number;
  /** A replacement may have made these more or fewer than the lines. */
  rows: Row[];
}

/** The matches in whole lines of a block. Their positions count from `base`. */
interface Stretch {
  start: number;
  end: number;
  base: number;
  matches: Match[];
}

/**
 * For the options that need each match and its groups. It finds them as grep's search reads the text, tells that
 * search which lines they are in, and keeps what is to be printed for those lines until the printer takes it.
 */
export class MatchedInput implements Input, Matcher {
  /** The matches within the limit of `-m`. */
  count = 0;
  /** The bytes that have been read. */
  size = 0;
  private readonly source: Input;
  private readonly patterns: Patterns;
  private readonly invocation: RgInvocation;
  private readonly settings: RgSettings;
  private readonly template: (string | number)[] | undefined;
  private readonly showsPositions: boolean;
  /** Only the text of each matching line is printed, and nothing about its matches. */
  private readonly showsTextOnly: boolean;
  private pending = "";
  /** Where each matching line starts in the text of the latest read. */
  private lineStarts: number[] = [];
  private nextLine = 0;
  private scanned = 0;
  private toPrint: (MatchedLines | string)[] = [];
  private nextToPrint = 0;
  private stretchCount = 0;
  private held = 0;

  constructor(source: Input, patterns: Patterns, invocation: RgInvocation, settings: RgSettings) {
    this.source = source;
    this.patterns = patterns;
    this.invocation = invocation;
    this.settings = settings;
    const { replace, column, vimgrep, maxColumns } = invocation.options;
    this.showsPositions = Boolean(column || vimgrep || maxColumns || settings.byteOffset);
    this.showsTextOnly =
      settings.report === "lines" && !(settings.invert || settings.onlyMatching || this.showsPositions);
    this.template = replace === undefined ? undefined : parseTemplate(replace, patterns.groups);
  }

  get spansLines(): boolean {
    return this.patterns.spansLines;
  }

  async read(budget: Budget): Promise<string | undefined> {
    if (this.pending === "") {
      const { spansLines } = this;
      const block = await (spansLines ? readAll(this.source, budget) : readBlock(this.source, budget));
      if (!block) return undefined;
      this.release();
      this.size += byteLength(block);
      await (spansLines ? this.findAcrossLines(block, budget) : this.findInLines(block, budget));
      this.pending = block;
    }
    const { pending } = this;
    this.pending = "";
    return pending;
  }

  unread(text: string): void {
    this.pending = text + this.pending;
  }

  scan(_kind: ScanKind, block: string): number[] {
    const spans: number[] = [];
    const end = this.scanned + block.length;
    while ((this.lineStarts[this.nextLine] ?? end) < end) {
      const start = (this.lineStarts[this.nextLine++] as number) - this.scanned;
      spans.push(start, start);
    }
    this.scanned = end;
    return spans;
  }

  /** Gives the matching lines in their order. */
  take(): MatchedLines | string | undefined {
    return this.toPrint[this.nextToPrint++];
  }

  /** Forgets what was found in the text that has been read. */
  release(): void {
    this.hold(-this.held);
    this.lineStarts = [];
    this.toPrint = [];
    this.nextLine = this.nextToPrint = this.scanned = 0;
  }

  private async findInLines(block: string, budget: Budget): Promise<void> {
    const regex = this.patterns.regexFor(block);
    const lines = await this.patterns.scan("matchingLines", block, "\n", budget);
    for (let index = 0; index < lines.length; index += 2) {
      const start = lineStart(block, lines[index] as number, "\n");
      const end = lines[index + 1] as number;
      const endsInCr = this.invocation.options.crlf && block[end - 1] === "\r";
      const found = regex.matchAll(block.slice(start, endsInCr ? end - 1 : end), budget);
      const matches = found instanceof Promise ? await found : found;
      if (matches.length === 0) continue;
      if (this.stretchCount++ < this.settings.maxCount) this.count += matches.length;
      const stretch = { start, end, base: start, matches };
      if (this.showsTextOnly && matches.length < fewMatches) {
        this.noteText(block, stretch);
        const turn = budget.spend(matches.length * entryOverhead);
        if (turn) await turn;
      } else for (const turn of this.note(block, stretch)) await turn;
    }
  }

  /** Here `-m` limits matches and not lines, but the last line is printed with the further matches that it holds. */
  private async findAcrossLines(block: string, budget: Budget): Promise<void> {
    const { maxCount, invert } = this.settings;
    let stretch: Stretch | undefined;
    for (const match of await this.patterns.regexFor(block).matchAll(block, budget)) {
      if (match.start === block.length && block.endsWith("\n")) break;
      const known = stretch?.end ?? 0;
      if (this.count >= maxCount && !invert && (match.start >= known || match.end > known)) break;
      const start = match.start < known ? known : lineStart(block, match.start, "\n");
      if (!stretch || start > known) {
        if (stretch) for (const turn of this.note(block, stretch)) await turn;
        stretch = { start, end: start, base: 0, matches: [] };
      }
      const last = Math.max(match.start, match.end - 1);
      if (last >= stretch.end) stretch.end = block.indexOf("\n", last) + 1 || block.length;
      stretch.matches.push(match);
      this.count++;
    }
    if (stretch) for (const turn of this.note(block, stretch)) await turn;
  }

  /** The common case of `note`. Building no rows makes `-r` twice as fast. */
  private noteText(block: string, { start, end, matches }: Stretch): void {
    let text = "";
    let copied = start;
    for (const match of matches) {
      text += block.slice(copied, start + match.start) + this.shown(match);
      this.invocation.io.budget.checkSize(text.length);
      copied = start + match.end;
    }
    this.hold(text.length + entryOverhead);
    this.lineStarts.push(start);
    this.toPrint.push(text + block.slice(copied, end));
  }

  /** Yields whenever other scripts must have a turn. */
  private *note(block: string, { start, end, base, matches }: Stretch): Generator<Promise<void>> {
    const { io } = this.invocation;
    const lineCount = this.noteLines(block, start, end);
    const turn = io.budget.spend(entryOverhead);
    if (turn) yield turn;
    if (this.settings.report !== "lines" || this.settings.invert) return;
    const builder = new RowBuilder(this.spansLines, this.showsPositions);
    let copied = start;
    let length = 0;
    for (const match of matches) {
      const gap = block.slice(copied, base + match.start);
      const shown = this.shown(match);
      length += gap.length + shown.length;
      io.budget.checkSize(length);
      builder.addGap(gap);
      let from = 0;
      do {
        from = builder.addLine(shown, from, true);
        const turn = io.budget.spend(entryOverhead);
        if (turn) yield turn;
      } while (from < shown.length);
      copied = base + match.end;
    }
    builder.addGap(block.slice(copied, end));
    const rows = builder.finish();
    this.hold((this.template ? length : 0) + (matches.length + rows.length) * entryOverhead);
    this.toPrint.push({ lineCount, rows });
  }

  /** Gives their number. */
  private noteLines(block: string, start: number, end: number): number {
    let count = 0;
    let at = start;
    do {
      this.lineStarts.push(at);
      count++;
      at = block.indexOf("\n", at) + 1 || end;
    } while (at < end);
    this.hold(count * 8);
    return count;
  }

  private hold(size: number): void {
    this.held += size;
    this.invocation.io.hold(size);
  }

  private shown({ groups }: Match): string {
    if (!this.template) return groups[0] as string;
    let text = "";
    for (const part of this.template) text += typeof part === "string" ? part : (groups[part] ?? "");
    return text;
  }
}

/** A replacement as its plain texts and the numbers of its groups. */
function parseTemplate(template: string, groups: ReadonlyMap<string, number>): (string | number)[] {
  return template.split(/\$(\$|\{\w+\}|\w+)/).map((part, place) => {
    if (place % 2 === 0 || part === "$") return part;
    const name = part.startsWith("{") ? part.slice(1, -1) : part;
    return groups.get(name) ?? Number(name);
  });
}

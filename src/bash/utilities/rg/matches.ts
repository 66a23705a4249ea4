import { readAll, readBlock } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import type { Match } from "../../pattern/regex.js";
import { lineStart, type ScanKind } from "../../pattern/searcher.js";
import type { Budget } from "../../runtime/budget.js";
import { UsageError } from "../../runtime/errors.js";
import { entryOverhead } from "../../runtime/limits.js";
import { byteLength } from "../../text/text.js";
import type { Matcher } from "../grep/patterns.js";
import { countOf } from "../shared/byte-strings.js";
import type { RgInvocation } from "./options.js";
import type { Patterns } from "./patterns.js";

/** By line number, the line's matches with their offsets in bytes. */
export type Places = Map<number, { match: { text: string }; start: number; end: number }[]>;

/**
 * For the options that need each match and its groups: it finds them ahead of grep's search, gives the search
 * the text with any replacements made, and answers its scans with the places that it has noted.
 */
export class MatchedInput implements Input, Matcher {
  count = 0;
  /** The bytes that have been read. */
  size = 0;
  /** Only for the options that show them. */
  readonly places: Places | undefined;
  private readonly source: Input;
  private readonly patterns: Patterns;
  private readonly invocation: RgInvocation;
  private readonly showsNumbers: boolean;
  private readonly template: (string | number)[];
  private pending = "";
  /** Starts and ends in the text that has been given, none of them across lines. */
  private spans: number[] = [];
  private nextSpan = 0;
  private given = 0;
  private scanned = 0;
  private line = 1;
  private column = 0;

  constructor(source: Input, patterns: Patterns, invocation: RgInvocation, showsNumbers: boolean) {
    this.source = source;
    this.patterns = patterns;
    this.invocation = invocation;
    this.showsNumbers = showsNumbers;
    const { column, vimgrep, json, replace = "" } = invocation.options;
    this.template = parseTemplate(replace, patterns.groups);
    if (column || vimgrep || json) this.places = new Map();
  }

  async read(budget: Budget): Promise<string | undefined> {
    while (this.pending === "") {
      const block = await (this.invocation.options.multiline
        ? readAll(this.source, budget)
        : readBlock(this.source, budget));
      if (!block) return undefined;
      this.size += byteLength(block);
      this.pending = await this.rewrite(block, budget);
    }
    const { pending } = this;
    this.pending = "";
    return pending;
  }

  unread(text: string): void {
    this.pending = text + this.pending;
  }

  scan(kind: ScanKind, block: string): number[] {
    const found: number[] = [];
    const first = this.nextSpan;
    const end = this.scanned + block.length + (block.endsWith("\n") ? 0 : 1);
    for (let nextLine = 0; (this.spans[this.nextSpan] ?? end) < end; this.nextSpan += 2) {
      const start = (this.spans[this.nextSpan] as number) - this.scanned;
      if (start < nextLine) continue;
      // The search counts a line for each span.
      if (kind === "matchingLines") nextLine = block.indexOf("\n", start) + 1 || Number.POSITIVE_INFINITY;
      found.push(start, (this.spans[this.nextSpan + 1] as number) - this.scanned);
    }
    this.scanned += block.length;
    this.invocation.io.hold((first - this.nextSpan) * 8);
    if (this.nextSpan === this.spans.length) [this.spans, this.nextSpan] = [[], 0];
    return found;
  }

  private async rewrite(block: string, budget: Budget): Promise<string> {
    const { options, io } = this.invocation;
    const regex = this.patterns.regexFor(block);
    const regions = options.multiline
      ? [0, block.length]
      : await this.patterns.scan("matchingLines", block, "\n", budget);
    let text = "";
    let copied = 0;
    for (let region = 0; region < regions.length; region += 2) {
      const from = lineStart(block, regions[region] as number, "\n");
      const matches = regex.matchAll(block.slice(from, regions[region + 1]), budget);
      for (const match of matches instanceof Promise ? await matches : matches) {
        const start = from + match.start;
        if (start === block.length && block.endsWith("\n")) break;
        const gap = block.slice(copied, start);
        const original = match.groups[0] as string;
        const shown = options.replace === undefined || options.invertMatch ? original : this.replacement(match);
        if (this.showsNumbers && shown !== original && countOf(shown, "\n") !== countOf(original, "\n")) {
          throw new UsageError("line numbers are not supported with a replacement that adds or removes lines");
        }
        if (this.places) this.notePlace(this.places, gap, original);
        budget.checkSize(text.length + gap.length + shown.length);
        this.noteSpans(this.given + text.length + gap.length, shown);
        text += gap + shown;
        copied = from + match.end;
        this.count++;
        const turn = io.budget.spend(entryOverhead);
        if (turn) await turn;
      }
    }
    if (this.places) this.advance(block.slice(copied));
    text += block.slice(copied);
    this.given += text.length;
    return text;
  }

  private noteSpans(start: number, text: string): void {
    let from = 0;
    do {
      const newline = text.indexOf("\n", from);
      const end = newline < 0 ? text.length : newline;
      this.invocation.io.hold(16);
      this.spans.push(start + from, start + end);
      from = end + 1;
    } while (from < text.length);
  }

  private notePlace(places: Places, gap: string, text: string): void {
    this.advance(gap);
    const own = places.get(this.line) ?? [];
    this.invocation.io.hold(2 * entryOverhead);
    own.push({ match: { text }, start: this.column, end: this.column + byteLength(text) });
    places.set(this.line, own);
    this.advance(text);
  }

  private advance(text: string): void {
    const start = lineStart(text, text.length, "\n");
    this.line += countOf(text, "\n");
    this.column = (start > 0 ? 0 : this.column) + byteLength(text.slice(start));
  }

  private replacement({ groups }: Match): string {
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

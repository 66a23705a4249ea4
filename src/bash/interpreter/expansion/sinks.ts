import { eachPiece } from "../../io/pieces.js";
import { escapeGlob } from "../../pattern/glob.js";
import { enforce } from "../../runtime/limits.js";
import { after, each, type Maybe } from "../../runtime/maybe.js";
import { joinRawBytes, nextChar, pieceSize } from "../../text/text.js";
import type { ShellProcess } from "../shell.js";
import { defaultIfs, fieldSeparators, type Separators } from "./ifs.js";
import { expandPathnames } from "./pathnames.js";

/** The elements of `$@` or `${a[@]}`; `star` for the forms with `*`. */
export interface List {
  readonly items: readonly string[];
  readonly star: boolean;
}

/** Takes the pieces of a word as they are expanded. */
export interface WordSink {
  quoted(text: string): Maybe<void>;
  /** Unquoted text of the script itself, which is never split. */
  literal(text: string): void;
  /** The value of an unquoted expansion. */
  unquoted(text: string): Maybe<void>;
  list(list: List, quoted: boolean): Maybe<void>;
}

export function joinList(sh: ShellProcess, { items, star }: List): string {
  const separator = star ? fieldSeparators(sh).first : " ";
  sh.budget.checkSize(items.reduce((size, item) => size + item.length + separator.length, 0));
  return items.join(separator);
}

/** Protects quoted text where the word is a pattern. `before` is the pattern so far. */
export type Escape = (text: string, before: string) => string;

/** Makes one string, as for an assignment. */
export class TextSink implements WordSink {
  text = "";
  private readonly sh: ShellProcess;
  private readonly escape: Escape | undefined;

  constructor(sh: ShellProcess, protect?: Escape) {
    this.sh = sh;
    this.escape = protect;
  }

  quoted(text: string): Maybe<void> {
    const { escape: protect } = this;
    if (!protect) return this.literal(text);
    return eachPiece(text, this.sh.budget, (piece) => this.literal(protect(piece, this.text)));
  }

  literal(text: string): void {
    this.sh.budget.checkSize(this.text.length + text.length);
    this.text += text;
  }

  unquoted(text: string): void {
    this.literal(text);
  }

  list(list: List, quoted: boolean): Maybe<void> {
    return quoted ? this.quoted(joinList(this.sh, list)) : this.literal(joinList(this.sh, list));
  }
}

const globCharacters = /[*?[]|[+@!]\(/;
/** No path is this long, so a longer field, such as unquoted JSON, is not worth compiling. */
const maxPatternLength = 8192;

/** Makes the fields of a command line: it splits unquoted expansions and expands pathnames. */
export class FieldSink implements WordSink {
  readonly fields: string[] = [];
  private readonly sh: ShellProcess;
  private readonly expandsPatterns: boolean;
  private size = 0;
  private current = "";
  /** Whether there is a field, though it may be empty, as after `""`. */
  private started = false;
  /** The last field ended at white space, so a `,` from IFS right after it starts no empty field. */
  private afterSpace = false;
  private mayBePattern = false;
  /** The starts and ends of the quoted stretches of `current`. */
  private quotedBounds: number[] = [];
  /** The patterns among the current word's fields, by field. */
  private patterns: Map<number, string> | undefined;

  constructor(sh: ShellProcess, expandsPatterns = !sh.options.noglob) {
    this.sh = sh;
    this.expandsPatterns = expandsPatterns;
  }

  /** Adds a finished field. */
  push(field: string): void {
    this.size += field.length;
    this.sh.budget.checkSize(this.size);
    enforce(this.sh.budget.limits, "words", this.fields.push(field));
  }

  quoted(text: string): void {
    this.quotedBounds.push(this.current.length, this.current.length + text.length);
    this.append(text);
  }

  literal(text: string): void {
    if (text === "") return;
    this.mayBePattern ||= globCharacters.test(text);
    this.append(text);
  }

  unquoted(text: string): Maybe<void> {
    const separators = fieldSeparators(this.sh);
    if (text.length <= pieceSize) return this.split(text, separators);
    return eachPiece(text, this.sh.budget, (piece) => this.split(piece, separators));
  }

  list(list: List, quoted: boolean): Maybe<void> {
    if (quoted && list.star) return this.quoted(joinList(this.sh, list));
    const ifs = quoted ? "" : fieldSeparators(this.sh).ifs;
    // Only an unusual IFS can make joining and then splitting differ from splitting each element.
    if (ifs !== "" && ifs !== defaultIfs) return this.unquoted(joinList(this.sh, { ...list, star: true }));
    return each(list.items, (item, index) => {
      if (index > 0 && this.started) this.endField();
      // Only the first and last elements can join the rest of the word.
      if (quoted && index > 0 && index < list.items.length - 1) this.push(item);
      else if (quoted) this.quoted(item);
      else if (ifs === "") this.literal(item);
      else return after(this.unquoted(item), () => this.sh.budget.spend(item.length + 1));
      return this.sh.budget.spend(1);
    });
  }

  endWord(): Maybe<void> {
    if (this.started) this.endField();
    this.afterSpace = false;
    const { patterns } = this;
    if (!patterns) return;
    this.patterns = undefined;
    const [first = 0] = patterns.keys();
    return each(this.fields.splice(first), (field, offset) => {
      const pattern = patterns.get(first + offset);
      return after(pattern === undefined ? [field] : expandPathnames(this.sh, pattern, field), (paths) => {
        for (const path of paths) this.push(path);
        return this.sh.budget.spend(pattern === undefined ? 1 : 256);
      });
    });
  }

  private append(text: string): void {
    this.sh.budget.checkSize(this.current.length + text.length);
    this.current += text;
    this.started = true;
    this.afterSpace = false;
  }

  private split(text: string, separators: Separators): void {
    let start = 0;
    for (let at = separators.next(text, 0); at >= 0; at = separators.next(text, start)) {
      this.literal(text.slice(start, at));
      start = nextChar(text, at);
      const isSpace = separators.isSpace(text, at);
      if (this.started || !(isSpace || this.afterSpace)) {
        this.endField();
        this.afterSpace = isSpace;
      } else if (!isSpace) this.afterSpace = false;
    }
    this.literal(text.slice(start));
  }

  private endField(): void {
    if (this.mayBePattern && this.expandsPatterns && this.current.length <= maxPatternLength) {
      this.patterns ??= new Map();
      this.patterns.set(this.fields.length, this.pattern());
    }
    this.push(joinRawBytes(this.current));
    this.current = "";
    this.started = false;
    this.mayBePattern = false;
    if (this.quotedBounds.length > 0) this.quotedBounds = [];
  }

  private pattern(): string {
    const bounds = [0, ...this.quotedBounds];
    const stretches = bounds.map((start, place) => this.current.slice(start, bounds[place + 1]));
    return stretches.map((text, place) => (place % 2 === 1 ? escapeGlob(text) : text)).join("");
  }
}

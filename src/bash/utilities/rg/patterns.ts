import { refuseLongArguments } from "../../command/define.js";
import { lastOf } from "../../command/options.js";
import { parseRegex } from "../../pattern/parse.js";
import { compileRegex, escapeRegex, type Regex } from "../../pattern/regex.js";
import { hasAscii } from "../../pattern/sets.js";
import { contains, type Node } from "../../pattern/tree.js";
import { UsageError } from "../../runtime/errors.js";
import { isAscii } from "../../text/text.js";
import type { GrepInvocation } from "../grep/options.js";
import { compileMatcher, type Matcher } from "../grep/patterns.js";
import type { RgInvocation } from "./options.js";

const wordMembers = "\\p{L}\\p{M}\\p{Nd}\\p{Pc}";
const word = `[${wordMembers}]`;
const wordStart = `(?<!${word})(?=${word})`;
const wordEnd = `(?<=${word})(?!${word})`;
const members: Record<string, string> = {
  "\\w": wordMembers,
  "\\d": "\\p{Nd}",
  "\\D": "\\P{Nd}",
  "\\s": "\\p{White_Space}",
  "\\S": "\\P{White_Space}",
};

/** ripgrep's classes know all of Unicode, and Perl's only ASCII. */
const overUnicode: Record<string, string> = {
  ...members,
  "\\w": word,
  "\\W": `[^${wordMembers}]`,
  "\\b": `(?:${wordStart}|${wordEnd})`,
  "\\B": `(?!${wordStart}|${wordEnd})`,
  "\\<": wordStart,
  "\\>": wordEnd,
};
const overAscii: Record<string, string> = { "\\<": "\\b(?=\\w)", "\\>": "\\b(?<=\\w)" };
const token = /\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]?|\((?!\?)|\(\?P?<\w+>/gs;

/** The patterns in the Perl dialect. The slower form for Unicode runs only on text that needs it. */
export class Patterns implements Matcher {
  /** The number of each named group. */
  readonly groups = new Map<string, number>();
  /** `-U` was given, and makes a difference. Without it, each line is searched alone. */
  readonly spansLines: boolean;
  private readonly invocation: RgInvocation;
  private readonly ignoreCase: boolean;
  private readonly sources: [ascii: string[], unicode: string[]];
  private readonly strings: string[] | undefined;
  private readonly matchers: Promise<Matcher>[] = [];

  constructor(typed: string[], invocation: RgInvocation) {
    const { options } = invocation;
    refuseLongArguments(typed);
    const literal = options.fixedStrings ? typed.map(escapeRegex) : typed;
    const sources = options.crlf
      ? literal.map((source) => beforeCrlf(options.lineRegexp ? `^(?:${source})$` : source))
      : literal;
    const casing = lastOf(invocation, "ignoreCase", "smartCase", "caseSensitive");
    const hasCapitals = (): boolean =>
      sources.some((source) => /\p{Lu}/u.test(source.replace(/\\[pP]\{\w+\}|\\.|\(\?P/g, "")));
    this.invocation = invocation;
    this.strings = options.fixedStrings && !options.crlf ? typed : undefined;
    this.ignoreCase = casing === "ignoreCase" || (casing === "smartCase" && !hasCapitals());
    this.sources = [
      sources.map((source) => translate(source, overAscii)),
      sources.map((source) => translate(source, overUnicode)),
    ];
    const tokens = sources.flatMap((source) => source.match(token) ?? []);
    for (const [index, text] of tokens.filter((text) => text.startsWith("(")).entries()) {
      if (text !== "(") this.groups.set(text.slice(text.indexOf("<") + 1, -1), index + 1);
    }
    if (!options.multiline && !options.pcre2 && tokens.includes("\\n")) {
      throw new UsageError('the literal "\\n" is not allowed in a regex', { hint: "To match across lines, add -U." });
    }
    if (!options.pcre2 && tokens.some((text) => /^\[.*(&&|[^\\]--[^\]]|~~)/s.test(text))) {
      throw new UsageError("operations on sets, such as [a-z&&[^x]], are not supported");
    }
    const tree = (): Node => parseRegex(this.wholeSources(0), { dialect: "perl", multiline: true }).tree;
    this.spansLines = options.multiline === true && (options.pcre2 === true || contains(tree(), concernsNewline));
  }

  /** For its groups, or across lines. */
  regexFor(text: string): Regex {
    const { options } = this.invocation;
    const sources = this.wholeSources(isAscii(text) ? 0 : 1);
    const whole = options.wordRegexp && !options.lineRegexp ? "word" : undefined;
    return compileRegex(sources, { dialect: "perl", ignoreCase: this.ignoreCase, multiline: true, whole });
  }

  async scan(...args: Parameters<Matcher["scan"]>): Promise<ArrayLike<number>> {
    return (await this.matcherFor(args[1])).scan(...args);
  }

  eachPart(...args: Parameters<Regex["eachPart"]>): Promise<void> {
    return this.regexFor(args[0]).eachPart(...args);
  }

  /** grep's own, which is quick for long lists of plain strings too. */
  matcherFor(text: string): Promise<Matcher> {
    const { options, io } = this.invocation;
    const form = this.strings || isAscii(text) ? 0 : 1;
    const { wordRegexp } = options;
    const lineRegexp = options.crlf ? undefined : options.lineRegexp;
    const sequence: GrepInvocation["sequence"] = this.ignoreCase ? [["ignoreCase", true]] : [];
    this.matchers[form] ??= compileMatcher(
      this.strings ?? this.sources[form],
      { options: { wordRegexp, lineRegexp }, sequence, operands: [], args: [], io },
      this.strings ? "fixed" : "perl",
    );
    return this.matchers[form];
  }

  /** With `-x` and `--multiline-dotall` written into them. */
  private wholeSources(form: 0 | 1): string[] {
    const { options } = this.invocation;
    return this.sources[form].map((source) => {
      const flagged = `(?${options.multiline && options.multilineDotall ? "s" : ""}:${source})`;
      return options.lineRegexp && !options.crlf ? `^${flagged}$` : flagged;
    });
  }
}

/** As in ripgrep, an anchor counts too. */
function concernsNewline(node: Node): boolean {
  if (node.type === "set") return hasAscii(node.mask, "\n".charCodeAt(0));
  return node.type === "assertion" && ["start", "end", "lineStart", "lineEnd", "endOfLastLine"].includes(node.kind);
}

/** Lets `$` match before a carriage return too. */
function beforeCrlf(source: string): string {
  return source.replace(new RegExp(`${token.source}|\\$`, "gs"), (text) =>
    text === "$" ? "(?=\\r$|(?<!\\r)$)" : text,
  );
}

function translate(source: string, escapes: Record<string, string>): string {
  return source.replace(token, (text) => {
    if (!text.startsWith("[") || escapes !== overUnicode) return escapes[text] ?? text;
    const set = text.replace(/\\./gs, (part) => (part === "\\W" ? "" : (members[part] ?? part)));
    if (!text.match(/\\./gs)?.includes("\\W")) return set;
    // A set cannot hold another that is negated.
    const others = set.slice(set.startsWith("[^") ? 2 : 1, -1);
    if (text.startsWith("[^")) return others === "" ? word : `(?:(?![${others}])${word})`;
    return others === "" ? `[^${wordMembers}]` : `(?:[${others}]|[^${wordMembers}])`;
  });
}

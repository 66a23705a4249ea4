import { controlEscapes } from "../text/escapes.js";
import { Parser, type ParserOptions } from "./parser.js";
import { pointOf } from "./scanner.js";
import { anyChar, literal, notNewline, SetBuilder } from "./sets.js";
import { type Assertion, assertion, choice, type Node, sequence } from "./tree.js";

const assertionEscapes: Readonly<Record<string, Assertion>> = {
  b: "asciiBoundary",
  B: "notAsciiBoundary",
  A: "start",
  z: "end",
  Z: "endOfLastLine",
};
const classEscapes: Readonly<Record<string, string>> = { d: "digit", w: "word", s: "space", h: "blank" };
const flagNames = { i: "ignoreCase", m: "multiline", s: "dotAll", x: "spaced", U: "ungreedy" } as const;
const verticalSpace = new SetBuilder().addRange(10, 13).addRange(0x85).addRange(0x2028, 0x2029);

/** PCRE as `grep -P` has it, without recursion, conditions and verbs. */
export class PerlParser extends Parser {
  declare protected options: ParserOptions & { dotAll?: boolean; spaced?: boolean; ungreedy?: boolean };
  private readonly names = new Map<string, number>();

  constructor(source: string, options: ParserOptions) {
    super(source.includes("\\Q") ? expandQuotes(source) : source, options);
  }

  protected override skipIgnored(): void {
    while (this.match(/\(\?#[^)]*\)/y) || (this.options.spaced && this.match(/\s+|#[^\n]*/y)));
  }

  protected readAtom(): Node {
    const { ignoreCase, multiline, dotAll } = this.options;
    if (this.readRepeat(anyChar)) this.fail("quantifier does not follow a repeatable item");
    const char = this.next();
    if (char === "(") return this.readParenthesised();
    if (char === ")") this.fail("Unmatched )", this.parenthesisHint);
    if (char === "\\") return this.readEscape();
    if (char === "[") return this.readSet({ perl: true, escape: (set) => this.readMember(set) });
    if (char === ".") return dotAll ? anyChar : notNewline;
    if (char === "^") return assertion(multiline ? "lineStart" : "start");
    if (char === "$") return assertion(multiline ? "lineEnd" : "endOfLastLine");
    return literal(pointOf(char), ignoreCase);
  }

  protected readRepeats(atom: Node): Node {
    this.skipIgnored();
    const repeat = this.readRepeat(atom);
    if (!repeat) return atom;
    if (this.take("+")) return { type: "atomic", body: repeat };
    return { ...repeat, lazy: this.take("?") !== Boolean(this.options.ungreedy) };
  }

  private readParenthesised(): Node {
    if (!this.sees("?") && !this.sees("*")) return this.readGroup();
    const [look, behind, sign] = this.match(/\?(<?)([=!])/y) ?? [];
    if (look) return { type: "look", behind: behind === "<", negated: sign === "!", body: this.readEnclosed() };
    if (this.take("?>")) return { type: "atomic", body: this.readEnclosed() };
    const name = this.match(/\?(?:P?<|')(\w+)[>']/y)?.[1];
    if (name) {
      this.names.set(name, this.groupCount + 1);
      return this.readGroup();
    }
    const reference = this.match(/\?P=(\w+)\)/y)?.[1];
    return reference ? this.referenceTo(reference) : this.readFlags();
  }

  private readFlags(): Node {
    const [, on = "", off = "", end] = this.match(/\?([imsxU]*)(?:-([imsxU]*))?([:)])/y) ?? [];
    if (!end) this.fail(`unsupported group (${this.source.slice(this.at, this.at + 2)}`);
    const outer = this.options;
    this.options = { ...outer };
    for (const flag of on + off) this.options[flagNames[flag as keyof typeof flagNames]] = !off.includes(flag);
    if (end === ")") return sequence([]);
    const body = this.readEnclosed();
    this.options = outer;
    return body;
  }

  private referenceTo(name: string): Node {
    const number = Number(name);
    return this.backreference(this.names.get(name) ?? (number < 0 ? this.groupCount + 1 + number : number || 0));
  }

  private readEscape(): Node {
    if (this.done) this.fail("Trailing backslash");
    const kind = assertionEscapes[this.match(/[bBAzZ]/y)?.[0] ?? ""];
    if (kind) return assertion(kind);
    if (this.take("K")) return { type: "keep" };
    if (this.take("N")) return notNewline;
    if (this.take("V")) return verticalSpace.build(true);
    if (this.take("R")) return choice([sequence([literal(13), literal(10)]), verticalSpace.build()]);
    const reference = this.match(/([1-9])(?!\d\d)|g(-?\d+)|[gk]\{(-?\w+)\}|k[<'](\w+)[>']/y);
    if (reference) return this.referenceTo(reference.slice(1).join(""));
    const set = new SetBuilder();
    const point = this.readMember(set);
    return point === undefined ? set.build() : literal(point, this.options.ignoreCase);
  }

  /** The escapes that mean the same inside and outside brackets. */
  private readMember(set: SetBuilder): number | undefined {
    const code = this.match(/x\{([0-9a-fA-F]{1,6})\}|x([0-9a-fA-F]{1,2})|([0-7]{1,3})/y);
    if (code) return Math.min(Number.parseInt(code.slice(1).join(""), code[3] ? 8 : 16), 0x10ffff);
    const char = this.next();
    const className = classEscapes[char.toLowerCase()];
    if (className) set.addClass(className, char !== "h", char < "a");
    else if (char === "v") set.addNative(verticalSpace.build().source.slice(1, -1));
    else if (char === "p" || char === "P") this.readProperty(set, char === "P");
    else if (char === "c" && !this.done) return pointOf(this.next().toUpperCase()) ^ 0x40;
    else if (/[abefnrt]|[^a-zA-Z]/.test(char)) return pointOf(controlEscapes[char] ?? char);
    else this.fail(`unsupported escape \\${char}`);
    return undefined;
  }

  private readProperty(set: SetBuilder, negated: boolean): void {
    const [, caret, long, short] = this.match(/\{(\^?)(\w+)\}|(\w)/y) ?? [];
    const name = long ?? short ?? "";
    this.charge(500);
    for (const property of [name, `Script=${name}`]) {
      try {
        set.addNative(`\\${negated === Boolean(caret) ? "p" : "P"}{${property}}`);
        return;
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
      }
    }
    this.fail(`unknown property \\p{${name}}`);
  }
}

/** Replaces each `\Q...\E` with its text, escaped. */
function expandQuotes(source: string): string {
  return source.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (whole, text?: string) => text?.replace(/\W/gu, "\\$&") ?? whole);
}

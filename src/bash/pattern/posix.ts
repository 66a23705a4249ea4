import { controlEscapes } from "../text/escapes.js";
import { rawByte } from "../text/text.js";
import { Parser, type ParserOptions } from "./parser.js";
import { pointOf } from "./scanner.js";
import { anyChar, classSet, literal, notNewline } from "./sets.js";
import { type Assertion, assertion, checkNesting, type Node, sequence } from "./tree.js";

const assertionEscapes: Readonly<Record<string, Assertion>> = {
  B: "notBoundary",
  "<": "wordStart",
  ">": "wordEnd",
  "`": "start",
  "'": "end",
};

/** Basic and extended regular expressions with GNU's additions, and gawk's variant of the latter. */
export class PosixParser extends Parser {
  private readonly dialect: "basic" | "extended" | "awk";

  constructor(source: string, dialect: PosixParser["dialect"], options: ParserOptions) {
    super(source, options);
    this.dialect = dialect;
    if (dialect === "basic") this.prefix = "\\";
  }

  protected override get parenthesisHint(): string {
    return this.prefix ? "Without -E, \\( \\) make a group and ( ) are plain." : super.parenthesisHint;
  }

  protected readAtom(previous: Node | undefined): Node {
    const { multiline, ignoreCase } = this.options;
    const isBasic = this.dialect === "basic";
    if (this.take(`${this.prefix}(`)) return this.readGroup();
    if (this.options.strict && !isBasic && /[*+?{)]/.test(this.source.charAt(this.at))) this.failOnStray(this.next());
    // An operator with nothing before it repeats the empty string here, and is plain in the other two.
    if (this.dialect === "extended" && !previous && this.readRepeat(anyChar)) return sequence([]);
    const char = this.next();
    if (char === "\\") return this.readEscape(previous);
    if (char === "[") return this.readBracket();
    if (char === ".") return multiline ? notNewline : anyChar;
    if (char === "^" && !(isBasic && previous)) return assertion(multiline ? "lineStart" : "start");
    if (char === "$" && (!isBasic || this.atBranchEnd())) return assertion(multiline ? "lineEnd" : "end");
    return literal(pointOf(char), ignoreCase);
  }

  protected readRepeats(atom: Node): Node {
    if ((this.dialect !== "extended" || this.options.strict) && atom.type === "assertion") return atom;
    let node = atom;
    for (let depth = this.depth; ; depth++) {
      const repeat = this.readRepeat(node);
      if (!repeat) return node;
      // Stacked repeats nest, and each level of groups may have its own stack.
      checkNesting(depth + (depth - this.depth) * 20);
      node = this.dialect === "awk" && this.take("?") ? { ...repeat, lazy: true } : repeat;
    }
  }

  private failOnStray(char: string): never {
    if (char === ")") this.fail("Unmatched )", this.parenthesisHint);
    const isPerl = char === "?" && this.source[this.at - 2] === "(";
    const hint = isPerl ? "(?: and lookaround need grep -P." : `Write [${char}] for a plain one.`;
    this.fail(`misplaced ${char}`, hint);
  }

  private readBracket(): Node {
    const [bare] = (this.dialect !== "awk" && this.match(/:[a-z]+:\]/y)) || [];
    if (bare) this.fail(`character class syntax is [[${bare}], not [${bare}`);
    const readEscape = this.dialect === "awk" ? (): number => this.readAwkEscape() : undefined;
    return this.readSet({ withinLine: this.options.multiline, escape: readEscape });
  }

  private readEscape(previous: Node | undefined): Node {
    if (this.done) this.fail("Trailing backslash");
    const isAwk = this.dialect === "awk";
    if (this.take(isAwk ? "y" : "b")) return assertion("boundary");
    const [special] = this.match(/[wWsSB<>`']/y) ?? [];
    if (special) {
      const kind = assertionEscapes[special];
      return kind ? assertion(kind) : classSet(/w/i.test(special) ? "word" : "space", special < "a");
    }
    if (isAwk) return literal(this.readAwkEscape(), this.options.ignoreCase);
    const char = this.next();
    if (char >= "1" && char <= "9") return this.backreference(Number(char));
    if (this.prefix && char === ")") this.fail("Unmatched \\)", this.parenthesisHint);
    if (this.prefix && char === "{" && previous) this.fail("Invalid content of \\{\\}", "Without -E, { is plain.");
    return literal(pointOf(char), this.options.ignoreCase);
  }

  private readAwkEscape(): number {
    const [code, octal, hex] = this.match(/([0-7]{1,3})|x([0-9a-fA-F]{1,2})/y) ?? [];
    if (code) return pointOf(rawByte(Number.parseInt(octal ?? hex ?? "", octal ? 8 : 16) & 0xff));
    const char = this.next();
    return pointOf((/[abfnrtv]/.test(char) && controlEscapes[char]) || char);
  }
}

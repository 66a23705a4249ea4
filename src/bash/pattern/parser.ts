import { type BracketRules, readBracket } from "./brackets.js";
import { pointOf, Scanner } from "./scanner.js";
import { literal } from "./sets.js";
import { checkNesting, choice, type Node, type Repeat, repeated, sequence, unbounded } from "./tree.js";

const maxCount = 32_767;
/** Characters that are plain in every dialect, up to one that may be repeated. Long lists are mostly these. */
const plainRun = /[\w@,:=/-]+(?=[\w@,:=/|.-]|$)/y;

export interface ParserOptions {
  ignoreCase: boolean;
  multiline: boolean;
  strict: boolean;
  /** The groups of the patterns before this one, where several make up one tree. */
  groupsBefore: number;
}

/** The grammar that all dialects share: choices of sequences of repeated atoms. */
export abstract class Parser extends Scanner {
  groupCount = 0;
  protected depth = 0;
  protected options: ParserOptions;
  /** What stands before `|`, `(`, `)`, `{`, `}`, `+` and `?` to make them operators. */
  protected prefix = "";

  constructor(source: string, options: ParserOptions) {
    super(source);
    this.options = options;
  }

  protected abstract readAtom(previous: Node | undefined): Node;

  /** Wraps the atom in the repeats that follow it. */
  protected abstract readRepeats(atom: Node): Node;

  /** Moves past what the dialect ignores between atoms. */
  protected skipIgnored(): void {}

  readChoice(): Node {
    const options = [this.readSequence()];
    while (this.take(`${this.prefix}|`)) options.push(this.readSequence());
    return choice(options);
  }

  private readSequence(): Node {
    const items: Node[] = [];
    for (this.skipIgnored(); !this.atBranchEnd(); this.skipIgnored()) {
      const plain = this.match(plainRun)?.[0];
      if (plain) for (const char of plain) items.push(literal(pointOf(char), this.options.ignoreCase));
      else items.push(this.readRepeats(this.readAtom(items.at(-1))));
    }
    return sequence(items);
  }

  protected atBranchEnd(): boolean {
    return this.done || this.sees(`${this.prefix}|`) || (this.depth > 0 && this.sees(`${this.prefix})`));
  }

  /** Reads up to and including the closing parenthesis. */
  protected readEnclosed(): Node {
    const { options } = this;
    checkNesting(++this.depth);
    const body = this.readChoice();
    if (!this.take(`${this.prefix})`)) this.fail(`Unmatched ${this.prefix}(`, this.parenthesisHint);
    this.depth--;
    this.options = options;
    return body;
  }

  protected get parenthesisHint(): string {
    return "Write [(] and [)] for plain parentheses.";
  }

  protected readGroup(): Node {
    const index = this.options.groupsBefore + ++this.groupCount;
    return { type: "group", index, body: this.readEnclosed() };
  }

  protected backreference(number: number): Node {
    if (number < 1 || number > this.groupCount) this.fail(`Invalid back reference \\${number}`);
    return { type: "backreference", index: this.options.groupsBefore + number, ignoreCase: this.options.ignoreCase };
  }

  protected readSet(rules: Omit<BracketRules, "ignoreCase">): Node {
    const set = readBracket(this, { ...rules, ignoreCase: this.options.ignoreCase });
    return set ?? this.fail("Unmatched [", "Write \\[ for a plain bracket.");
  }

  protected readRepeat(body: Node): Repeat | undefined {
    if (this.take("*")) return repeated(body);
    if (this.take(`${this.prefix}+`)) return repeated(body, 1);
    if (this.take(`${this.prefix}?`)) return repeated(body, 0, 1);
    const [, low, comma, high] =
      this.match(this.prefix ? /\\\{(?=[\d,])(\d*)(,(\d*))?\\\}/y : /\{(?=[\d,])(\d*)(,(\d*))?\}/y) ?? [];
    if (low === undefined) return undefined;
    const min = Number(low);
    const max = comma ? (high ? Number(high) : unbounded) : min;
    if (min > max) this.fail("Invalid content of {}");
    if (Math.max(min, Number(high ?? 0)) > maxCount) this.fail(`Regular expression too big (a count over ${maxCount})`);
    return repeated(body, min, max);
  }
}

import { readBracket } from "./brackets.js";
import { pointOf, Scanner } from "./scanner.js";
import { anyChar, literal } from "./sets.js";
import { checkLength, checkNesting, choice, type Node, repeated, sequence, unbounded } from "./tree.js";

export const star: Node = repeated(anyChar);

const counts: Readonly<Record<string, [min: number, max: number]>> = {
  "?": [0, 1],
  "*": [0, unbounded],
  "+": [1, unbounded],
};

/** `!(...)` becomes a negated `look` node, which in a glob stands for any text that its body does not match. */
export function parseGlob(pattern: string, ignoreCase: boolean): Node[] {
  checkLength(pattern.length);
  return new GlobParser(pattern, ignoreCase).readSequence(0);
}

class GlobParser extends Scanner {
  private readonly ignoreCase: boolean;
  /** Once one opener has proved unclosed the search is not repeated, which would be quadratic or worse. */
  private bracketsClose = true;
  private listsClose = true;

  constructor(source: string, ignoreCase: boolean) {
    super(source);
    this.ignoreCase = ignoreCase;
  }

  readSequence(depth: number): Node[] {
    const items: Node[] = [];
    while (!this.done && !(depth > 0 && (this.sees("|") || this.sees(")")))) {
      const item = this.readList(depth) ?? this.readSingle();
      if (item !== star || items.at(-1) !== star) items.push(item);
    }
    return items;
  }

  private readList(depth: number): Node | undefined {
    const start = this.at;
    const operator = this.listsClose ? this.match(/[?*+@!]\(/y)?.[0][0] : undefined;
    if (!operator) return undefined;
    checkNesting(depth + 1);
    const options: Node[] = [];
    do options.push(sequence(this.readSequence(depth + 1)));
    while (this.take("|"));
    if (!this.take(")")) {
      this.listsClose = false;
      this.at = start;
      return undefined;
    }
    const body: Node = choice(options);
    if (operator === "!") return { type: "look", behind: false, negated: true, body };
    return repeated(body, ...(counts[operator] ?? [1, 1]));
  }

  private readSingle(): Node {
    const { ignoreCase } = this;
    const char = this.next();
    if (char === "*") return star;
    if (char === "?") return anyChar;
    if (char === "[" && this.bracketsClose) {
      const start = this.at;
      const set = readBracket(this, { ignoreCase, glob: true, escape: () => pointOf(this.next()) });
      if (set) return set;
      this.bracketsClose = false;
      this.at = start;
    }
    return literal(pointOf(char === "\\" && !this.done ? this.next() : char), ignoreCase);
  }
}

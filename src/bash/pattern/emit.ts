import { escapePoint, hasAscii, hasUnicodeClass, wordChars } from "./sets.js";
import { type Assertion, type CharSet, contains, type Node, type Repeat, sequence, steps, unbounded } from "./tree.js";

const word = `[${wordChars}]`;

/** The `m` flag is of no use here: it takes a carriage return for the end of a line. */
const assertions: Readonly<Record<Assertion, [source: string, forAscii?: string]>> = {
  start: ["^"],
  end: ["$"],
  lineStart: ["(?<=^|\\n)"],
  lineEnd: ["(?=\\n|$)"],
  endOfLastLine: ["(?=\\n?$)"],
  asciiBoundary: ["\\b"],
  notAsciiBoundary: ["\\B"],
  boundary: [`(?:(?<!${word})(?=${word})|(?<=${word})(?!${word}))`, "\\b"],
  notBoundary: [`(?!(?<!${word})(?=${word})|(?<=${word})(?!${word}))`, "\\B"],
  wordStart: [`(?<!${word})(?=${word})`, "\\b(?=\\w)"],
  wordEnd: [`(?<=${word})(?!${word})`, "\\b(?!\\w)"],
  noWordBefore: [`(?<!${word})`, "(?<!\\w)"],
  noWordAfter: [`(?!${word})`, "(?!\\w)"],
};

/** A tree as the source of a native pattern. */
export class NativeSource {
  readonly source: string;
  /** The native number of each group. Helper groups take numbers in between, and the whole match may be one. */
  readonly groups: number[] = [0];
  /** The native groups that mark a nested `\K`, whose place only the slow `d` flag can tell. */
  readonly keeps: number[] = [];
  flags = "u";
  private count = 0;
  private readonly tree: Node;
  private readonly asciiText: boolean;

  /** For `asciiText`, Unicode classes are left out: they are slow to compile and to run. */
  constructor(tree: Node, asciiText = false) {
    this.tree = tree;
    this.asciiText = asciiText;
    const items = tree.type === "sequence" ? tree.items : [];
    const keep = items.findIndex(({ type }) => type === "keep");
    if (keep < 0) {
      this.source = this.emit(tree);
      return;
    }
    const before = this.emit(sequence(items.slice(0, keep)));
    this.groups[0] = ++this.count;
    this.source = `${before}(${this.emit(sequence(items.slice(keep + 1)))})`;
  }

  /**
   * In POSIX a reference to an unset group fails, and in JavaScript it matches nothing. The lookahead tells which
   * it is.
   */
  private reference(index: number): string {
    const native = `\\${this.groups[index]}`;
    const isNeverEmpty = (step: Node): boolean =>
      step.type === "set" || (step.type === "repeat" && step.min > 0 && isNeverEmpty(step.body));
    const isGroup = (node: Node): boolean =>
      node.type === "group" && node.index === index && steps(node).some(isNeverEmpty);
    const skips = (node: Node): boolean => node.type === "choice" || (node.type === "repeat" && node.min === 0);
    const mayBeUnset = contains(this.tree, (node) => skips(node) && contains(node, isGroup));
    return mayBeUnset ? `${native}(?=[^]*$(?!${native}))` : `(?:${native})`;
  }

  private emit(node: Node): string {
    switch (node.type) {
      case "set":
        return this.asciiText && hasUnicodeClass(node.source) ? asciiMembers(node) : node.source;
      case "sequence":
        return node.items.map((item) => this.emit(item)).join("");
      case "choice":
        return `(?:${node.options.map((option) => this.emit(option)).join("|") || (node.options.length ? "" : "[]")})`;
      case "repeat":
        return (node.body.type === "set" ? this.emit(node.body) : `(?:${this.emit(node.body)})`) + quantifier(node);
      case "group":
        this.groups[node.index] = ++this.count;
        return `(${this.emit(node.body)})`;
      case "assertion":
        return assertions[node.kind].at(this.asciiText ? -1 : 0) as string;
      case "backreference":
        if (node.ignoreCase) this.flags = "iu";
        return this.reference(node.index);
      case "look":
        return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${this.emit(node.body)})`;
      case "atomic": {
        // A lookahead is never entered again, so what it captured is final.
        const helper = ++this.count;
        return `(?:(?=(${this.emit(node.body)}))\\${helper})`;
      }
      case "keep":
        this.keeps.push(++this.count);
        return "()";
    }
  }
}

function quantifier({ min, max, lazy }: Repeat): string {
  return `{${min},${max === unbounded ? "" : max}}${lazy ? "?" : ""}`;
}

function asciiMembers({ mask }: CharSet): string {
  let members = "";
  for (let point = 0; point < 0x80; point++) if (hasAscii(mask, point)) members += escapePoint(point);
  return `[${members}]`;
}

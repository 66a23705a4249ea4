import type { YamlNode } from "./yaml-nodes.js";

interface Comment {
  text: string;
  column: number;
  followsBlank: boolean;
  precedesBlank: boolean;
}

const closer = /(?:[\s,:"']|#.*(?=\n))*[\]}]/y;

const joined = (comments: Comment[]): string =>
  comments.map(({ text, followsBlank }, index) => (followsBlank && index > 0 ? `\n${text}` : text)).join("\n");

/** The parser reports no comments, but they are in the gaps between its tokens. This gives each to a node. */
export class CommentFinder {
  /** Where the gap with the latest comment starts. */
  private latest = -1;
  private cursor = 0;
  /** The node that a comment on the current line belongs to. */
  private last: YamlNode | undefined;
  /** The latest key or item at each depth. */
  private readonly recent: { node: YamlNode; column: number }[] = [];
  private waiting: Comment[] = [];
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** A token of `node` ends at `end`. */
  passed(node: YamlNode | undefined, end: number): void {
    this.cursor = Math.max(this.cursor, end);
    this.last = node;
  }

  /** Looks at the text before a token that starts at `start`. */
  reach(start: number): void {
    const from = this.cursor;
    this.cursor = Math.max(from, start);
    const gap = this.source.slice(from, start);
    if (!gap.includes("#")) return;
    const lines = gap.split("\n");
    const isBlank = (index: number): boolean => index > 0 && index < lines.length - 1 && lines[index]?.trim() === "";
    for (const [index, line] of lines.entries()) {
      const column = line.search(/(?<!\S)#/);
      if (column < 0) continue;
      this.latest = from;
      const text = line.slice(column).trimEnd();
      if (index === 0 && this.last && this.source[from - 1] !== "\n") this.last.line ??= text;
      else this.waiting.push({ text, column, followsBlank: isBlank(index - 1), precedesBlank: isBlank(index + 1) });
    }
  }

  /** The comments before a key or item are its own, unless they are indented as part of what came before. */
  startEntry(node: YamlNode, inFlow: boolean): void {
    if (inFlow) {
      if (this.waiting.length > 0) node.head = joined(this.waiting.splice(0));
      return;
    }
    const { source } = this;
    const lineStart = source.lastIndexOf("\n", node.offset - 1) + 1;
    const before = source.slice(lineStart, node.offset);
    const column = Math.max(0, before.search(/(?:- +)?(?:[&!]\S* +)*["'*]?$/));
    if (this.waiting.length > 0) {
      this.endEntries(column);
      if (this.waiting.length > 0) node.head = joined(this.waiting);
      this.waiting = [];
    }
    while ((this.recent.at(-1)?.column ?? -1) >= column) this.recent.pop();
    this.recent.push({ node, column });
  }

  /** Passes the bracket that closes `node`, and tells whether any comment stood between the two. */
  endFlow(node: YamlNode): boolean {
    const isEmpty = this.cursor <= node.offset;
    closer.lastIndex = isEmpty ? node.offset + 1 : this.cursor;
    // A pair such as `[a: 1]` is a map with no brackets of its own.
    if (/[[{]/.test(this.source[node.offset] ?? "") && closer.test(this.source)) this.reach(closer.lastIndex);
    const last =
      node.items?.at(-1) ?? (this.waiting.length > 0 ? [...(node.entries?.values() ?? [])].at(-1)?.key : undefined);
    if (last && this.waiting.length > 0) last.foot = joined(this.waiting.splice(0));
    this.passed(node, 0);
    return this.latest >= node.offset;
  }

  /** Gives the comments that follow everything in the document. */
  endDocument(end: number): string | undefined {
    this.reach(end);
    this.endEntries(0, false);
    const rest = this.waiting;
    this.waiting = [];
    this.recent.length = 0;
    this.last = undefined;
    return rest.length > 0 ? (rest[0]?.followsBlank ? "\n" : "") + joined(rest) : undefined;
  }

  private endEntries(nextColumn: number, hasNext = true): void {
    const [first] = this.waiting;
    const owner = first && this.recent.findLast(({ column }) => column <= first.column);
    if (!first || !owner) return;
    const isDeeper = owner.column > nextColumn;
    const end = isDeeper
      ? this.waiting.findLastIndex(({ column }) => column > nextColumn)
      : first.followsBlank || !hasNext || owner.column < nextColumn
        ? -1
        : this.waiting.findIndex(({ precedesBlank }) => precedesBlank);
    if (end >= 0) owner.node.foot = joined(this.waiting.splice(0, end + 1)) + (isDeeper ? "" : "\n");
  }
}

import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { ShellError } from "../../../runtime/errors.js";
import { cannotEdit, endOfLine, isSame, marginAt, type Slot, sourcesOf, TextEdit } from "./text-edit.js";
import { inline, isTables, keyText, sections } from "./toml-write.js";
import type { DataValue, Mapping, Path } from "./value.js";

const keysOf = ({ key }: AST.TOMLKeyValue): string[] =>
  key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value));

const dotted = (path: Path): string => path.flatMap((key) => (typeof key === "string" ? keyText(key) : [])).join(".");

const nextLine = (text: string, offset: number): number => Math.min(text.length, endOfLine(text, offset) + 1);

/** Changes the value after a `=`. What stays the same inside it keeps its text, so a date stays a date. */
class ValueEditor {
  private readonly text: string;
  private readonly edit: TextEdit;
  private readonly comments: AST.Comment[];

  constructor(text: string, edit: TextEdit, comments: AST.Comment[]) {
    this.text = text;
    this.edit = edit;
    this.comments = comments;
  }

  change(node: AST.TOMLContentNode, old: DataValue | undefined, fresh: DataValue): void {
    if (isSame(old, fresh)) return;
    if (node.type === "TOMLArray" && Array.isArray(old) && Array.isArray(fresh)) this.array(node, old, fresh);
    else if (node.type === "TOMLInlineTable" && old instanceof Map && fresh instanceof Map && fresh.size > 0) {
      const nodes = new Map(node.body.map((pair) => [dotted(keysOf(pair)), pair.value]));
      const pairs = Array.from(
        fresh,
        ([key, item]) => `${keyText(key)} = ${this.textOf(nodes.get(keyText(key)), old.get(key), item)}`,
      );
      this.rewrite(node, `{ ${pairs.join(", ")} }`);
    } else {
      // A date is a string to jq.
      const isDate = "datetime" in node && typeof fresh === "string" && /^\d[\d:.TZ+-]{7,}$/.test(fresh);
      this.edit.replace(...node.range, isDate ? fresh : inline(fresh));
    }
  }

  private textOf(node: AST.TOMLContentNode | undefined, old: DataValue | undefined, fresh: DataValue): string {
    return node ? this.edit.changed(...node.range, () => this.change(node, old, fresh)) : inline(fresh);
  }

  private rewrite({ range: [start, end] }: AST.TOMLContentNode, text: string): void {
    if (this.comments.some(({ range }) => range[0] > start && range[0] < end)) cannotEdit();
    this.edit.replace(start, end, text);
  }

  private array(node: AST.TOMLArray, old: DataValue[], fresh: DataValue[]): void {
    const { elements } = node;
    const startsLine = (offset: number): boolean => marginAt(this.text, offset) !== undefined;
    if (startsLine(node.range[1] - 1) && elements.every(({ range }) => startsLine(range[0]))) {
      this.itemsOnLines(node, old, fresh);
      return;
    }
    const sources = sourcesOf(old, fresh);
    const last = elements.at(-1);
    if (last && elements.every((_, index) => sources[index] === index)) {
      for (const [index, element] of elements.entries()) this.change(element, old[index], fresh[index] as DataValue);
      const gap = marginAt(this.text, last.range[0])?.replace(/^/, "\n") ?? " ";
      for (const item of fresh.slice(old.length)) this.edit.insert(last.range[1], `,${gap}${inline(item)}`);
    } else {
      const items = sources.map((from = -1, to) => this.textOf(elements[from], old[from], fresh[to] as DataValue));
      this.rewrite(node, `[${items.join(", ")}]`);
    }
  }

  /** An array with a line for each item, whose comments go where the item does. */
  private itemsOnLines({ elements, range }: AST.TOMLArray, old: DataValue[], fresh: DataValue[]): void {
    const { text, edit } = this;
    const lineStart = (offset: number): number => offset - (marginAt(text, offset) as string).length;
    const slots = elements.map(
      ({ range: [start, end] }, index): Slot => ({
        top: nextLine(text, elements[index - 1]?.range[1] ?? range[0]),
        start: lineStart(start),
        end: nextLine(text, end),
      }),
    );
    const hasComma = ({ range: [, end] }: AST.TOMLContentNode): boolean => /^\s*,/.test(text.slice(end, range[1]));
    const last = elements.at(-1);
    const margin = last ? marginAt(text, last.range[0]) : "  ";
    const comma = (index: number): string => (index < fresh.length - 1 || !last || hasComma(last) ? "," : "");
    edit.list(old, fresh, {
      slots,
      emptyAt: lineStart(range[1] - 1),
      change: (from, to) => {
        const element = elements[from] as AST.TOMLContentNode;
        this.change(element, old[from], fresh[to] as DataValue);
        if (!hasComma(element)) edit.insert(element.range[1], comma(to));
      },
      write: (index) => `${margin}${inline(fresh[index] as DataValue)}${comma(index)}\n`,
    });
  }
}

/** Where things are in the text, by the JSON of their paths. */
interface Places {
  pairs: Map<string, AST.TOMLKeyValue>;
  /** The end of the lines under each header, and of those above the first. */
  tableEnds: Map<string, number>;
  /** The lines of each table or value, with those of all that is inside it. */
  extents: Map<string, Slot[]>;
}

function placesIn(text: string, program: AST.TOMLProgram): Places {
  const { pairs, tableEnds, extents }: Places = {
    pairs: new Map(),
    tableEnds: new Map([["[]", 0]]),
    extents: new Map(),
  };
  let top = 0;
  const register = (path: Path, [start, end]: AST.Range): void => {
    const lines = { top, start: start - (marginAt(text, start)?.length ?? 0), end: nextLine(text, end) };
    for (let length = 1; length <= path.length; length++) {
      const id = JSON.stringify(path.slice(0, length));
      if (!extents.get(id)?.push(lines)) extents.set(id, [lines]);
    }
  };
  for (const item of program.body[0].body) {
    const [base, body] = item.type === "TOMLTable" ? [item.resolvedKey, item.body] : [[], [item]];
    register(base, item.range);
    for (const pair of body) {
      pairs.set(JSON.stringify([...base, ...keysOf(pair)]), pair);
      register([...base, ...keysOf(pair)], pair.range);
    }
    top = nextLine(text, item.range[1]);
    tableEnds.set(JSON.stringify(base), top);
  }
  return { pairs, tableEnds, extents };
}

function parsed(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text);
  } catch (error) {
    // The reader lets a value such as `1.2.3` pass as a string.
    throw error instanceof ParseError ? new ShellError(`line ${error.lineNumber}: ${error.message}`) : error;
  }
}

/** Changes the text of a TOML file where its data changes, and nowhere else. */
export function editToml(text: string, oldRoot: DataValue, freshRoot: DataValue): string {
  // This parser, which tells where values are, takes over a hundred times the memory of its text.
  if (text.length > 1024 * 1024) throw new ShellError("TOML of over 1 MB cannot be edited");
  const program = parsed(text);
  const { pairs, tableEnds, extents } = placesIn(text, program);
  const edit = new TextEdit(text);
  const values = new ValueEditor(text, edit, program.comments);

  /** New tables, which must follow any key that is added to the last one. */
  const appended: string[] = [];
  const spaced = (table: Mapping, path: Path, isItem: boolean): string =>
    `\n${sections(table, dotted(path), isItem).join("\n")}`;
  const add = (path: Path, value: DataValue): void => {
    const base = path.findLastIndex((_, length) => tableEnds.has(JSON.stringify(path.slice(0, length))));
    if (base === 0 && value instanceof Map) appended.push(spaced(value, path, false));
    else if (base === 0 && isTables(value)) for (const item of value) appended.push(spaced(item, path, true));
    else
      edit.insert(
        tableEnds.get(JSON.stringify(path.slice(0, base))) as number,
        `${dotted(path.slice(base))} = ${inline(value)}\n`,
      );
  };
  const slotOf = (path: Path): Slot => {
    const lines = extents.get(JSON.stringify(path)) as Slot[];
    const { top, start } = lines[0] as Slot;
    return { top, start: text.slice(top, start).includes("#") ? start : top, end: (lines.at(-1) as Slot).end };
  };
  const visit = (path: Path, old: DataValue | undefined, fresh: DataValue | undefined): void => {
    if (isSame(old, fresh)) return;
    const id = JSON.stringify(path);
    const pair = pairs.get(id);
    if (pair && fresh !== undefined) values.change(pair.value, old, fresh);
    else if (old instanceof Map && fresh instanceof Map) {
      for (const key of new Set([...old.keys(), ...fresh.keys()])) visit([...path, key], old.get(key), fresh.get(key));
    } else if (isTables(old) && isTables(fresh)) {
      edit.list(old, fresh, {
        slots: old.map((_, index) => slotOf([...path, index])),
        emptyAt: text.length,
        change: (from, to) => visit([...path, from], old[from], fresh[to]),
        write: (index) => spaced(fresh[index] as Mapping, path, true),
      });
    } else {
      // Tables that get a plain value among them would have to become inline, with no room for their comments.
      if (isTables(old) && Array.isArray(fresh) && fresh.some((item) => item instanceof Map)) cannotEdit();
      for (const { start, end } of extents.get(id) ?? []) edit.replace(start, end, "");
      if (fresh !== undefined) add(path, fresh);
    }
  };
  return edit.changed(0, text.length, () => visit([], oldRoot, freshRoot)) + appended.join("");
}

import type { CodecSettings } from "./codec.js";
import { cannotEdit, isSame, marginAt, type Slot, TextEdit } from "./text-edit.js";
import type { DataValue, Mapping } from "./value.js";
import { attributeText, checkedName, elementXml, isAttribute, textOf } from "./xml-write.js";

interface Span {
  name: string;
  /** The end of the element before it, or else of its parent's opening tag. */
  previousEnd: number;
  start: number;
  /** Between its tags. Both are the end of an element that closes itself. */
  innerStart: number;
  innerEnd: number;
  end: number;
  children: Span[];
}

const markup =
  /<!--[\s\S]*?-->|<!\[CDATA\[[\s\S]*?\]\]>|<\?[\s\S]*?\?>|<![^>[]*[>[]|<(\/?)([^\s/>]+)(?:[^>"']+|"[^"]*"|'[^']*')*>/g;

/** Where the elements are, in XML that is known to be well formed. */
function spansOf(text: string): Span {
  const open: Span[] = [
    { name: "", previousEnd: 0, start: 0, innerStart: 0, innerEnd: text.length, end: text.length, children: [] },
  ];
  for (const { 0: tag, 1: slash, 2: name, index: start } of text.matchAll(markup)) {
    const end = start + tag.length;
    if (slash) Object.assign(open.pop() as Span, { innerEnd: start, end });
    else if (name) {
      const { children, innerStart } = open.at(-1) as Span;
      const previousEnd = children.at(-1)?.end ?? innerStart;
      const span = { name, previousEnd, start, innerStart: end, innerEnd: end, end, children: [] };
      children.push(span);
      if (!tag.endsWith("/>")) open.push(span);
    }
  }
  return open[0] as Span;
}

const listOf = (value: DataValue | undefined): DataValue[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

/** Captures a comment or an instruction, unless it stands inside CDATA. */
const aside = /<!\[CDATA\[[\s\S]*?\]\]>|(<!--[\s\S]*?-->|<\?[\s\S]*?\?>)/g;
const commentAtLineEnd = /[ \t]*<!--(?:(?!-->).)*-->(?=[ \t]*\n)/y;

const holdsText = (xml: string): boolean => xml.replace(aside, (whole, found) => (found ? "" : whole)).trim() !== "";

class XmlEditor {
  readonly edit: TextEdit;
  private readonly text: string;
  private readonly settings: CodecSettings;
  /** One level of the file's indentation. */
  private readonly step: string;

  constructor(text: string, settings: CodecSettings) {
    this.edit = new TextEdit(text);
    this.text = text;
    this.settings = settings;
    this.step = /\n([ \t]+)</.exec(text)?.[1] ?? "  ";
  }

  element(span: Span, oldValue: DataValue, freshValue: DataValue): void {
    const { settings } = this;
    const fieldsOf = (value: DataValue): Mapping =>
      value instanceof Map ? value : new Map(value === null ? [] : [[settings.contentName, value]]);
    const [old, fresh] = [fieldsOf(oldValue), fieldsOf(freshValue)];
    const changed = [...new Set([...old.keys(), ...fresh.keys()])].filter(
      (key) => !isSame(old.get(key), fresh.get(key)),
    );
    const attributes = changed.filter((key) => isAttribute(key, fresh.get(key) ?? null, settings));
    if (span.innerEnd === span.end && span.name && attributes.length < changed.length) {
      this.edit.replace(span.start, span.end, this.written(span.name, freshValue, this.breakAt(span)).trimStart());
      return;
    }
    if (attributes.length > 0) this.openingTag(span, attributes, old, fresh);
    const names = changed.filter((key) => !attributes.includes(key) && key !== settings.contentName);
    if (changed.includes(settings.contentName)) this.content(span, listOf(fresh.get(settings.contentName)));
    for (const name of names) this.children(span, name, listOf(old.get(name)), listOf(fresh.get(name)));
    const isOnOneLine = span.children.length === 0 && marginAt(this.text, span.innerEnd) === undefined;
    if (names.length > 0 && isOnOneLine) this.edit.insert(span.innerEnd, this.breakAt(span));
  }

  /** What goes before an element to stand where this one does. */
  private breakAt(span: Span): string {
    return marginAt(this.text, span.start)?.replace(/^/, "\n") ?? "";
  }

  private written(name: string, value: DataValue, margin: string): string {
    return elementXml(name, value, margin, margin && this.step, this.settings);
  }

  private openingTag(span: Span, keys: string[], old: Mapping, fresh: Mapping): void {
    let tag = this.text.slice(span.start, span.innerStart);
    for (const key of keys) {
      const name = checkedName(key.slice(this.settings.attributePrefix.length));
      const value = fresh.get(key);
      const pair = value === undefined ? "" : `${name}="${attributeText(value)}"`;
      tag = old.has(key)
        ? tag.replace(/(\s+)([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g, (whole, gap, known) =>
            known === name ? pair && gap + pair : whole,
          )
        : tag.replace(/\s*\/?>$/, (end) => ` ${pair}${end}`);
    }
    this.edit.replace(span.start, span.innerStart, tag);
  }

  /** Each piece of text stays between the same two elements, with the comments and spaces that it had. */
  private content({ children, innerStart, innerEnd }: Span, pieces: DataValue[]): void {
    const gaps = children.map(({ previousEnd, start }): [number, number] => [previousEnd, start]);
    gaps.push([children.at(-1)?.end ?? innerStart, innerEnd]);
    const filled = gaps.filter((gap) => holdsText(this.text.slice(...gap)));
    if (filled.length === 0) {
      const isBlank = this.text.slice(innerStart, innerEnd).trim() === "";
      this.edit.replace(innerStart, isBlank ? innerEnd : innerStart, textOf(pieces));
    } else if (pieces.length > 0 && pieces.length !== filled.length) cannotEdit();
    for (const [index, [start, end]] of filled.entries()) {
      const xml = this.text.slice(start, end);
      const asides = Array.from(xml.matchAll(aside), ([, found = ""]) => found).join("");
      this.edit.replace(
        end - xml.trimStart().length,
        start + xml.trimEnd().length,
        asides + textOf(pieces[index] ?? null),
      );
    }
  }

  private afterComment(offset: number): number {
    commentAtLineEnd.lastIndex = offset;
    return commentAtLineEnd.test(this.text) ? commentAtLineEnd.lastIndex : offset;
  }

  private slotOf(span: Span): Slot {
    const start = span.start - this.breakAt(span).length;
    const top = this.afterComment(span.previousEnd);
    const above = this.text.slice(top, start);
    return { top: above.includes("<!--") && !holdsText(above) ? top : start, start, end: this.afterComment(span.end) };
  }

  private children(parent: Span, name: string, old: DataValue[], fresh: DataValue[]): void {
    const spans = parent.children.filter((child) => child.name === name);
    const neighbour = spans.at(-1) ?? parent.children.at(-1);
    const margin = neighbour ? this.breakAt(neighbour) : this.breakAt(parent).replace(/(?<=\n.*)$/, this.step);
    this.edit.list(old, fresh, {
      slots: spans.map((span) => this.slotOf(span)),
      emptyAt: neighbour
        ? this.afterComment(neighbour.end)
        : parent.innerStart + this.text.slice(parent.innerStart, parent.innerEnd).trimEnd().length,
      change: (from, to) => this.element(spans[from] as Span, old[from] ?? null, fresh[to] ?? null),
      write: (index) => this.written(name, fresh[index] ?? null, margin),
    });
  }
}

/** Changes the text of an XML file where its data changes, and nowhere else. */
export function editXml(text: string, old: DataValue, fresh: DataValue, settings: CodecSettings): string {
  const editor = new XmlEditor(text, settings);
  const edited = editor.edit.changed(0, text.length, () => editor.element(spansOf(text), old, fresh));
  // A file that declares another encoding would be misread with UTF-8 in it.
  const staysAscii = /^<\?xml[^>]*encoding=["'](?!utf)/i.test(text) && !/\P{ASCII}/u.test(text);
  return staysAscii ? edited.replace(/\P{ASCII}/gu, (char) => `&#${char.codePointAt(0)};`) : edited;
}

import type { CodecSettings } from "./codec.js";
import { applySplices, isSame, marginAt, type Splice, successors } from "./splices.js";
import type { DataValue, Mapping } from "./value.js";
import { attributeText, checkedName, elementXml, isAttribute, textOf } from "./xml-write.js";

interface Span {
  name: string;
  start: number;
  /** Between its tags. Both are the end of an element that closes itself. */
  innerStart: number;
  innerEnd: number;
  end: number;
  children: Span[];
}

const markup = /<!--[\s\S]*?-->|<!\[CDATA\[[\s\S]*?\]\]>|<[?!][^>]*>|<(\/?)([^\s/>]+)(?:[^>"']+|"[^"]*"|'[^']*')*>/g;

/** Where the elements are, in XML that is known to be well formed. */
function spansOf(text: string): Span {
  const open: Span[] = [{ name: "", start: 0, innerStart: 0, innerEnd: text.length, end: text.length, children: [] }];
  for (const { 0: tag, 1: slash, 2: name, index: start } of text.matchAll(markup)) {
    const end = start + tag.length;
    if (slash) Object.assign(open.pop() as Span, { innerEnd: start, end });
    else if (name) {
      const span = { name, start, innerStart: end, innerEnd: end, end, children: [] };
      open.at(-1)?.children.push(span);
      if (!tag.endsWith("/>")) open.push(span);
    }
  }
  return open[0] as Span;
}

const listOf = (value: DataValue | undefined): DataValue[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

/** Changes the text of an XML file where its data changes, and nowhere else. */
export function editXml(text: string, oldRoot: DataValue, freshRoot: DataValue, settings: CodecSettings): string {
  const { contentName, attributePrefix } = settings;
  const splices: Splice[] = [];
  const step = /\n([ \t]+)</.exec(text)?.[1] ?? "  ";
  const fieldsOf = (value: DataValue): Mapping =>
    value instanceof Map ? value : new Map(value === null ? [] : [[contentName, value]]);
  /** What goes before an element to stand where this one does. */
  const breakAt = (span: Span): string => marginAt(text, span.start)?.replace(/^/, "\n") ?? "";
  const written = (name: string, value: DataValue, margin: string): string =>
    elementXml(name, value, margin, margin && step, settings);

  const visit = (span: Span, oldValue: DataValue, freshValue: DataValue): void => {
    const [old, fresh] = [fieldsOf(oldValue), fieldsOf(freshValue)];
    const changed = [...new Set([...old.keys(), ...fresh.keys()])].filter(
      (key) => !isSame(old.get(key), fresh.get(key)),
    );
    const attributes = changed.filter((key) => isAttribute(key, fresh.get(key) ?? null, settings));
    const contents = changed.filter((key) => !attributes.includes(key));
    const last = span.children.at(-1);
    const isTextOnly = !last && span.innerEnd < span.end && contents.every((key) => key === contentName);
    if (contents.length > 0 && !isTextOnly && (!last || contents.includes(contentName))) {
      splices.push([span.start, span.end, written(span.name, freshValue, breakAt(span)).trimStart()]);
      return;
    }
    let tag = text.slice(span.start, span.innerStart);
    for (const key of attributes) {
      const name = checkedName(key.slice(attributePrefix.length));
      const value = fresh.get(key);
      const pair = value === undefined ? "" : `${name}="${attributeText(value)}"`;
      tag = old.has(key)
        ? tag.replace(/(\s+)([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g, (whole, gap, known) =>
            known === name ? pair && gap + pair : whole,
          )
        : tag.replace(/\s*\/?>$/, (end) => ` ${pair}${end}`);
    }
    splices.push([span.start, span.innerStart, tag]);
    for (const key of contents) {
      if (!last) splices.push([span.innerStart, span.innerEnd, textOf(fresh.get(key) ?? null)]);
      else
        visitChildren(
          span.children.filter(({ name }) => name === key),
          key,
          listOf(old.get(key)),
          listOf(fresh.get(key)),
          last,
        );
    }
  };
  const visitChildren = (spans: Span[], name: string, old: DataValue[], fresh: DataValue[], last: Span): void => {
    const next = successors(old, fresh);
    for (const [index, span] of spans.entries()) {
      const value = next[index];
      if (value === undefined) splices.push([span.start - breakAt(span).length, span.end, ""]);
      else visit(span, old[index] ?? null, value);
    }
    const neighbour = spans.at(-1) ?? last;
    splices.push([neighbour.end, neighbour.end, written(name, fresh.slice(old.length), breakAt(neighbour))]);
  };
  visit(spansOf(text), oldRoot, freshRoot);
  return applySplices(text, splices);
}

import type { CodecSettings } from "./codec.js";
import { JoinedText } from "./joined-text.js";
import { pairItems } from "./pair-items.js";
import { type DataValue, fromCompactJson, isScalar, type Mapping, type Scalar, scalarText, toJson } from "./value.js";
import type { Presentation, YamlEntry, YamlNode } from "./yaml-nodes.js";
import type { Origins } from "./yaml-origins.js";
import { blockString, inlineString, type ScalarPlace } from "./yaml-scalars.js";

/** The styles and comments that an expression set, as with `.a style="double"`, by path. */
export interface Restyling {
  presentation: Presentation;
  children: Map<string | number, Restyling>;
  /** The expression assigned to this value or to a part of it. */
  isAssigned?: boolean;
}

interface YamlOptions {
  origins?: Origins;
  /** Drop quotes and flow style, for `-P`. */
  isPretty?: boolean;
  /** Write out what aliases stand for. */
  explodes?: boolean;
  /** The input had no way to write null or to quote a date, so neither does the output. */
  isFromCells?: boolean;
  /** Strings to write without quotes. */
  numerals?: string[];
}

/** A value to write, where it was read from, and how it is to look. */
interface Item {
  value: DataValue;
  node: YamlNode | undefined;
  restyling: Restyling | undefined;
  presentation: Presentation;
  /** The key as it is written, in a map. */
  key?: string;
  /** Written in place of the value. */
  alias?: string;
}

const noPresentation: Presentation = {};

/** Writes one result as YAML, with the comments, quotes and anchors of the nodes that it came from. */
export class YamlWriter {
  private readonly lines = new JoinedText("\n");
  /** The anchors written so far, with the value that each has now. */
  private readonly anchors = new Map<string, { node: YamlNode | undefined; value: DataValue }>();
  private readonly step: number;
  private readonly compactSequences: boolean;
  private readonly options: YamlOptions;

  constructor({ indent, compactSequences }: CodecSettings, options: YamlOptions) {
    this.step = indent < 2 || indent > 9 ? 2 : indent;
    this.compactSequences = compactSequences;
    this.options = options;
  }

  write(value: DataValue, node?: YamlNode, restyling?: Restyling): string {
    this.block(this.item(value, node, restyling), "", -1);
    return `${this.lines}\n`;
  }

  private item(
    value: DataValue,
    known: YamlNode | undefined,
    restyling: Restyling | undefined,
    keyNode?: YamlNode,
  ): Item {
    const written = known ?? this.options.origins?.nodeOf(value);
    if (!written && !restyling) return { value, node: undefined, restyling, presentation: noPresentation };
    const node = written?.target ?? written;
    const sameKind = isScalar(value)
      ? node?.text !== undefined
      : (Array.isArray(value) ? node?.items : node?.entries) !== undefined;
    // Comments between brackets would not fit on one line.
    const keepsStyle =
      sameKind && !this.options.isPretty && !node?.holdsComments && node?.json !== "[]" && node?.json !== "{}";
    const presentation: Presentation = {
      style: keepsStyle ? node?.style : "",
      anchor: this.options.explodes ? undefined : written?.anchor,
      tag: sameKind && node && (!node.tag?.startsWith("!!") || toJson(value) === node.json) ? node.tag : undefined,
      // One line has room for one comment, so the key's goes above it if the value has its own.
      head:
        written?.line && keyNode?.line
          ? `${keyNode.head ?? ""}\n${keyNode.line}`.trimStart()
          : (keyNode ?? written)?.head,
      line: written?.line ?? keyNode?.line,
      foot: (keyNode ?? written)?.foot,
      ...restyling?.presentation,
    };
    return {
      value,
      node: sameKind ? node : undefined,
      restyling,
      presentation,
      alias: written && this.aliasOf(written, value, restyling),
    };
  }

  /** An alias stays one while its anchor is in the output, and the expression has given it no value of its own. */
  private aliasOf({ target, json }: YamlNode, value: DataValue, restyling: Restyling | undefined): string | undefined {
    const anchored = target && this.anchors.get(target.anchor as string);
    if (!anchored || anchored.node !== target) return undefined;
    const text = toJson(value);
    return (text === json && !restyling?.isAssigned) || text === toJson(anchored.value)
      ? `*${target.anchor}`
      : undefined;
  }

  /** Lazy, since an item may be an alias of the one before it. */
  private *children({ value, node, restyling }: Item, place: ScalarPlace): Iterable<Item> {
    if (Array.isArray(value)) {
      const paired =
        node?.items &&
        pairItems(
          node.items.map(({ json }) => json),
          value.map((child) => toJson(child)),
        );
      for (const [index, child] of value.entries())
        yield this.item(child, node?.items?.[paired?.[index] ?? -1], restyling?.children.get(index));
      return;
    }
    let merge = node && this.mergeOf(value as Mapping, node);
    const isMerging = merge !== undefined;
    const oldEntries = node?.entries?.entries();
    for (const [name, child] of value as Mapping) {
      const [oldName = name, inPlace]: [string?, YamlEntry?] = oldEntries?.next().value ?? [];
      const isRenamed =
        !node?.entries?.has(name) &&
        !(value as Mapping).has(oldName) &&
        !inPlace?.isMerged &&
        inPlace?.value.json === toJson(child);
      const entry =
        node?.entries?.get(name) ?? (isRenamed ? inPlace : undefined) ?? this.options.origins?.entryOf(name, child);
      if (merge && node?.merges?.some(({ target }) => target?.entries?.has(name))) {
        yield merge;
        merge = undefined;
      }
      const own = restyling?.children.get(name);
      const oldJson = own?.isAssigned ? undefined : entry?.value.json;
      if (isMerging && entry?.isMerged && this.isInherited(name, child, oldJson, node as YamlNode)) continue;
      const item = this.item(
        child,
        entry?.isMerged ? { ...entry.value, anchor: undefined } : entry?.value,
        own,
        entry?.key,
      );
      item.key = this.keyText(name, entry?.key, place);
      yield item;
    }
  }

  private keyText(name: string, key: YamlNode | undefined, place: ScalarPlace): string {
    if (key?.style === "" && key.text === name) return name;
    // A key that is a list or a map is named by its JSON.
    if ((key?.items || key?.entries) && key.json === name)
      return this.inline(this.item(fromCompactJson(name), key, undefined), { inFlow: true });
    return inlineString(name, this.options.isPretty ? "" : (key?.style ?? ""), { ...place, isKey: true });
  }

  /** The `<<` entry, unless its anchors are not in the output or a key that it brings in was deleted. */
  private mergeOf(value: Mapping, { merges, mergeEntry, entries }: YamlNode): Item | undefined {
    const aliases = merges?.map(({ target }) =>
      target && this.anchors.get(target.anchor as string)?.node === target ? `*${target.anchor}` : "",
    );
    if (!aliases?.every(Boolean) || [...(entries ?? [])].some(([name, { isMerged }]) => isMerged && !value.has(name)))
      return undefined;
    const alias = aliases.length === 1 ? aliases[0] : `[${aliases.join(", ")}]`;
    return {
      value: null,
      node: undefined,
      restyling: undefined,
      presentation: { head: mergeEntry?.key.head, line: mergeEntry?.value.line, foot: mergeEntry?.key.foot },
      key: "!!merge <<",
      alias,
    };
  }

  private isInherited(name: string, value: DataValue, oldJson: string | undefined, { merges = [] }: YamlNode): boolean {
    const source = merges.find(({ target }) => target?.entries?.has(name))?.target;
    const now = this.anchors.get(source?.anchor as string)?.value;
    const json = toJson(value);
    return json === oldJson || (now instanceof Map && now.has(name) && json === toJson(now.get(name) ?? null));
  }

  /** The anchor and tag, each with a space after it. */
  private properties({ presentation: { anchor, tag }, node, value }: Item): string {
    if (anchor) this.anchors.set(anchor, { node, value });
    return (anchor ? `&${anchor} ` : "") + (tag ? `${tag} ` : "");
  }

  private scalar(value: Scalar, { node, presentation, restyling }: Item, place: ScalarPlace): string {
    const style = presentation.style ?? "";
    const isAsRead = style === "" && node?.style === "" && toJson(value) === node.json && !node.text?.includes("\n");
    if (isAsRead && !(place.inFlow && /^$|[,[\]{}]/.test(node.text as string))) return node.text as string;
    if (style === "" && this.options.numerals?.includes(value as string)) return value as string;
    if (this.options.isFromCells && !place.inFlow && style === "") {
      if (value === null) return "";
      if (typeof value === "string" && /^\d{4}-\d\d-\d\d(?:[T ][\d:.]+Z?)?$/.test(value)) return value;
    }
    const isQuoted = restyling?.presentation.style === "double" || restyling?.presentation.style === "single";
    return typeof value === "string" || isQuoted ? inlineString(scalarText(value), style, place) : scalarText(value);
  }

  private inline(item: Item, place: ScalarPlace): string {
    if (item.alias) return item.alias;
    const { value } = item;
    const properties = this.properties(item);
    if (isScalar(value)) return properties + this.scalar(value, item, place);
    const inner = { inFlow: true };
    const parts = Array.from(
      this.children(item, inner),
      (child) => (child.key ? `${child.key}: ` : "") + this.inline(child, inner),
    );
    return properties + (Array.isArray(value) ? `[${parts.join(", ")}]` : `{${parts.join(", ")}}`);
  }

  private comment(text: string | undefined, column: number): void {
    if (text) for (const line of text.split("\n")) this.lines.add(line && " ".repeat(Math.max(0, column)) + line);
  }

  /** `lead` is the start of the line, such as `  key: ` or `- - `. `column` is where the item's key or dash is. */
  private block(item: Item, lead: string, column: number): void {
    const { value, presentation } = item;
    this.comment(presentation.head, lead.search(/\S/));
    const note = presentation.line ? ` ${presentation.line}` : "";
    const deeper =
      column < 0 ? 0 : item.key === undefined ? column + 2 : this.step * Math.floor(column / this.step + 1);
    const textColumn = deeper || this.step;
    const text =
      typeof value === "string" && !item.alias
        ? blockString(value, presentation.style ?? "", textColumn - Math.max(0, column))
        : undefined;
    if (text) {
      this.lines.add(lead + this.properties(item) + text[0] + note);
      for (const line of text[1]) this.lines.add(line && " ".repeat(textColumn) + line);
    } else if (
      item.alias ||
      isScalar(value) ||
      presentation.style === "flow" ||
      (Array.isArray(value) ? value.length : value.size) === 0
    ) {
      const written = this.inline(item, {});
      this.lines.add((written === "" || written.endsWith(" ") ? (lead + written).trimEnd() : lead + written) + note);
    } else {
      const opening = (lead + this.properties(item)).trimEnd() + note;
      const inner = Array.isArray(value) && item.key !== undefined && this.compactSequences ? deeper - 2 : deeper;
      const margin = " ".repeat(inner);
      const sharesLine = item.key === undefined && opening === lead.trimEnd();
      if (!sharesLine) this.lines.add(column < 0 ? opening.trimStart() : opening);
      let start = sharesLine ? lead : margin;
      for (const child of this.children(item, {})) {
        this.block(child, child.key === undefined ? `${start}- ` : `${start}${child.key}: `, inner);
        start = margin;
      }
    }
    this.comment(presentation.foot, column);
  }
}

import {
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from "js-yaml";
import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import { lineAt } from "./value.js";
import { CommentFinder } from "./yaml-comments.js";
import { eventsOf } from "./yaml-events.js";
import { collectionJson, keyName, mergeInto, type Style, scalarJson, type YamlNode } from "./yaml-nodes.js";

/** By js-yaml's `SCALAR_STYLE`. */
const styles: readonly Style[] = ["", "", "single", "double", "literal", "folded"];

/** Aliases may repeat this many characters, and ten times the length of the text. */
const aliasAllowance = 8 * 1024 * 1024;

export interface YamlDocument {
  root: YamlNode;
  /** The comments and `---` above the first document, as they were written. */
  preamble: string;
  /** The comments below the last value. */
  ending: string | undefined;
}

interface OpenCollection {
  node: YamlNode;
  /** The key that waits for its value. */
  key: YamlNode | undefined;
}

/** Builds nodes from the parser's events, which can come from several pieces of one text. */
export class YamlBuilder {
  readonly documents: YamlDocument[] = [];
  readonly open: OpenCollection[] = [];
  private readonly anchors = new Map<string, YamlNode>();
  private readonly text: string;
  /** Missing when only the data is wanted. A collection then keeps its JSON and drops its nodes, to save memory. */
  private readonly comments: CommentFinder | undefined;
  private aliasRoom: number;
  private source = "";
  private base = 0;
  private position = 0;

  constructor(text: string, keepsPresentation: boolean) {
    this.text = text;
    this.comments = keepsPresentation ? new CommentFinder(text) : undefined;
    this.aliasRoom = aliasAllowance + 10 * text.length;
  }

  /** Parses a part of the text. Its events are then handed to `add`. */
  parse(start: number, end: number): Event[] {
    this.source = this.text.slice(start, end);
    this.base = start;
    try {
      return eventsOf(this.source);
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      return this.fail(start + (error.mark?.position ?? 0), error.reason);
    }
  }

  add(event: Event): void {
    if (event.type === EVENT_ID.SCALAR) this.attach(this.scalar(event));
    else if (event.type === EVENT_ID.POP) this.close();
    else if (event.type === EVENT_ID.ALIAS) this.attach(this.alias(event.anchorStart, event.anchorEnd));
    else if (event.type !== EVENT_ID.DOCUMENT) {
      const node = this.start(event, event.start, event.style === COLLECTION_STYLE.FLOW ? "flow" : "");
      if (event.type === EVENT_ID.SEQUENCE) node.items = [];
      else node.entries = new Map();
      this.open.push({ node, key: undefined });
    }
  }

  /** Ends the innermost collection, or else the document. */
  close(): void {
    const node = this.open.pop()?.node;
    if (!node) {
      this.endDocument();
      return;
    }
    node.json = collectionJson(node);
    if (node.style === "flow" && this.comments) node.holdsComments = this.comments.endFlow(node);
    // `<<` needs the entries of an anchored map, and the items of the list that follows it.
    if (!this.comments && !node.anchor && this.open.at(-1)?.key?.text !== "<<") node.items = node.entries = undefined;
    this.attach(node);
  }

  private endDocument(): void {
    const document = this.documents.at(-1);
    if (!this.comments || !document) return;
    const marker = /^---(?!\S)|$(?![\s\S])/gm;
    marker.lastIndex = this.position + 1;
    document.ending = this.comments.endDocument(marker.exec(this.text)?.index ?? this.text.length);
  }

  private fail(offset: number, message: string, hint?: string): never {
    throw new ShellError(`line ${lineAt(this.text, offset)}: ${message}`, { hint });
  }

  private begin(start: number, style: Style): YamlNode {
    if (start >= 0) this.position = this.base + start;
    const node: YamlNode = {
      json: "",
      offset: this.position,
      style,
      text: undefined,
      items: undefined,
      entries: undefined,
    };
    const parent = this.open.at(-1);
    if (!parent && this.documents.length === 0) this.comments?.passed(undefined, preambleOf(this.text).length);
    // The comment after `|` is the scalar's own.
    if (style === "literal" || style === "folded") this.comments?.passed(node, 0);
    this.comments?.reach(node.offset);
    if (parent && !parent.key) this.comments?.startEntry(node, parent.node.style === "flow");
    return node;
  }

  private start(event: ScalarEvent | SequenceEvent | MappingEvent, start: number, style: Style): YamlNode {
    const node = this.begin(start, style);
    if (event.tagStart >= 0) node.tag = this.source.slice(event.tagStart, event.tagEnd);
    if (event.anchorStart >= 0) {
      node.anchor = this.source.slice(event.anchorStart, event.anchorEnd);
      this.anchors.set(node.anchor, node);
    }
    return node;
  }

  private scalar(event: ScalarEvent): YamlNode {
    const style = styles[event.style] as Style;
    const node = this.start(event, event.valueStart, style);
    node.text = getScalarValue(this.source, event);
    node.json = scalarJson(node.text, style, node.tag);
    this.comments?.passed(node, event.valueEnd);
    return node;
  }

  private alias(start: number, end: number): YamlNode {
    const node = this.begin(start, "");
    const name = this.source.slice(start, end);
    node.target =
      this.anchors.get(name) ??
      this.fail(node.offset, `the alias *${name} has no anchor`, "Quote text that starts with *.");
    node.json = node.target.json || this.fail(node.offset, `the alias *${name} is inside its own anchor`);
    this.aliasRoom -= node.json.length;
    if (this.aliasRoom < 0)
      this.fail(node.offset, "aliases repeat too much data: over 8 MB, and ten times the size of the text");
    this.comments?.passed(node, end);
    return node;
  }

  private attach(node: YamlNode): void {
    const parent = this.open.at(-1);
    if (!parent) {
      const preamble = this.comments && this.documents.length === 0 ? preambleOf(this.text) : "";
      this.documents.push({ root: node, preamble, ending: undefined });
    } else if (parent.node.items) parent.node.items.push(node);
    else if (!parent.key) parent.key = node;
    else {
      const { key, node: map } = parent;
      parent.key = undefined;
      const name = keyName(key);
      const earlier = map.entries?.get(name);
      if (name === "<<" && key.style === "") mergeInto(map, key, node);
      else if (earlier && !earlier.isMerged)
        this.fail(key.offset, `the key ${preview(name)} is repeated`, "Documents need a line of --- between them.");
      else {
        // A key that overrides a merged one stands where it is written.
        if (earlier) map.entries?.delete(name);
        map.entries?.set(name, { key, value: node });
      }
    }
  }
}

function preambleOf(text: string): string {
  const line = /(?:[ \t]*(?:#.*)?|---[ \t]*|%.*)\n/y;
  let end = 0;
  while (line.test(text)) end = line.lastIndex;
  return text.slice(0, end);
}

export function readYaml(text: string, keepsPresentation: boolean): YamlDocument[] {
  const builder = new YamlBuilder(text, keepsPresentation);
  for (const event of builder.parse(0, text.length)) builder.add(event);
  return builder.documents;
}

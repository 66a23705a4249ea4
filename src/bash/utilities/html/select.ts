import { selectAll } from "css-select";
import { type AnyNode, type Document, type Element, isTag } from "domhandler";
import { serializeOuter } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { messageOf, ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { declaredBase, resolveLink, textsIn, walk } from "./parse.js";
import { prettyHtml } from "./pretty.js";

export interface HtmlSelection {
  selector: string;
  removals: string[];
  attribute: string | undefined;
  isText: boolean;
  ignoresWhitespace: boolean;
  isPretty: boolean;
  base: string | undefined;
  detectsBase: boolean;
}

function matches(selector: string, root: Document): Element[] {
  try {
    return selectAll<AnyNode, Element>(selector, root);
  } catch (error) {
    throw new ShellError(`bad selector ${preview(selector)}: ${messageOf(error)}`, {
      hint: "For text use --text, and for an attribute --attribute NAME.",
    });
  }
}

/** htmlq prints attributes in the order of their names. */
const treeAdapter: typeof adapter = {
  ...adapter,
  getAttrList: (element) => adapter.getAttrList(element).sort((a, b) => (a.name < b.name ? -1 : 1)),
};

export function selectedText(document: Document, selection: HtmlSelection): string {
  const { attribute, ignoresWhitespace } = selection;
  const base = (selection.detectsBase ? declaredBase(document) : undefined) ?? selection.base;
  if (base) {
    walk(document, (node) => {
      if (isTag(node) && node.attribs.href !== undefined) node.attribs.href = resolveLink(node.attribs.href, base);
    });
  }
  const selected = matches(selection.selector, document);
  const removed = new Set(selection.removals.flatMap((selector) => matches(selector, document)));
  for (const parent of new Set(Array.from(removed, (element) => element.parent))) {
    if (parent) parent.children = parent.children.filter((child) => !removed.has(child as Element));
  }
  const printed = (element: Element): string => {
    if (attribute !== undefined)
      return Object.hasOwn(element.attribs, attribute) ? `${element.attribs[attribute]}\n` : "";
    if (selection.isText)
      return `${textsIn(element)
        .map((text) => (ignoresWhitespace ? text.trim() && `${text}\n` : text))
        .join("")}\n`;
    const outer = (node: AnyNode): string => serializeOuter(node, { treeAdapter });
    return selection.isPretty ? prettyHtml(element, outer) : `${outer(element)}\n`;
  };
  return selected.map((element) => (removed.has(element) ? "" : printed(element))).join("");
}

import { type AnyNode, type Document, Element, hasChildren, isTag, isText } from "domhandler";
import { html, parse } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { ShellError } from "../../runtime/errors.js";
import { flatten } from "../../text/text.js";

/** Browsers stop at the same depth. Parsing takes time by the square of it. */
const maxDepth = 512;

/** A prototype with no names such as `constructor`. V8 stores objects made from it compactly, unlike those with none. */
const bare = Object.create(null);

/** The adapter keeps three dictionaries for each element, which takes as long as parsing. Most need one. */
const createElement: typeof adapter.createElement = (name, namespace, attributes) => {
  if (namespace !== html.NS.HTML || name === "html" || name === "body")
    return adapter.createElement(name, namespace, attributes);
  const element = new Element(name, attributes.length === 0 ? bare : Object.create(bare), []);
  for (const attribute of attributes) element.attribs[attribute.name] = flatten(attribute.value);
  element.namespace = namespace;
  return element;
};

/** Builds the tree that a browser would, with the `tbody` and the end tags that pages leave out. */
export function parseHtml(text: string): Document {
  let depth = 0;
  const treeAdapter: typeof adapter = {
    ...adapter,
    onItemPush() {
      if (++depth > maxDepth) throw new ShellError(`elements are nested more than ${maxDepth} levels deep`);
    },
    onItemPop(parent) {
      depth--;
      // Arrays and strings that were built piece by piece take several times the memory of a copy.
      parent.children = parent.children.slice();
      for (const child of parent.children) if (isText(child)) flatten(child.data);
    },
    createElement,
  };
  // Rows that htmlq cut out of a table would lose their tags outside of one.
  const isRows = /^\s*<(?:tr|td|th|tbody|thead)[\s>]/i.test(text);
  return parse(isRows ? `<table>${text}` : text, { treeAdapter });
}

/** Visits a node and everything in it, in order. */
export function walk(node: AnyNode, visit: (node: AnyNode) => void): void {
  visit(node);
  if (hasChildren(node)) for (const child of node.children) walk(child, visit);
}

export function elementsNamed(root: AnyNode, name: string): Element[] {
  const found: Element[] = [];
  walk(root, (node) => isTag(node) && node.name === name && found.push(node));
  return found;
}

export function textsIn(root: AnyNode): string[] {
  const texts: string[] = [];
  walk(root, (node) => isText(node) && texts.push(node.data));
  return texts;
}

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** Elements that start a line of their own. */
export const blockNames = names(
  "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hr html legend li main menu nav ol option p pre section summary table tbody td tfoot th thead title tr ul",
);

const unseenNames = names("script style template noscript svg iframe");

export function isUnseen({ name, attribs }: Element): boolean {
  return unseenNames.has(name) || "hidden" in attribs || /display\s*:\s*none/i.test(attribs.style ?? "");
}

/** What goes before an element's text, so that `10<sup>6</sup>` does not become 106. */
export function exponentMark(element: Element): string {
  return element.name === "sup" && /^\s*[-+−]?\d/.test(textsIn(element).join("")) ? "^" : "";
}

/** The address that a page's links are relative to, if it names one. */
export function declaredBase(document: Document): string | undefined {
  const href = elementsNamed(document, "base")[0]?.attribs.href;
  return href && URL.canParse(href) ? href : undefined;
}

export function resolveLink(href: string, base: string | undefined): string {
  return base && URL.canParse(href, base) ? new URL(href, base).href : href;
}

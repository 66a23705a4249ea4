import { type AnyNode, cloneNode, type Element, isTag, isText } from "domhandler";

const inlineNames = new Set(
  (
    "a abbr acronym audio b bdi bdo big button canvas cite code data datalist del dfn em embed i iframe img input ins kbd label map " +
    "mark meter noscript object output picture progress q ruby s samp select slot small span strong sub sup svg template " +
    "textarea time u tt var video wbr"
  ).split(" "),
);

/** htmlq's `--pretty`: each block element on lines of its own. `outer` gives the HTML of a node. */
export function prettyHtml(root: Element, outer: (node: AnyNode) => string): string {
  let text = "";
  let followsBlock = false;
  const visit = (node: AnyNode, depth: number): void => {
    const newline = `\n${"  ".repeat(depth)}`;
    if (!isTag(node)) {
      if (isText(node) && node.data.trim() === "") return;
      text += (followsBlock && isText(node) ? newline : "") + outer(node);
      followsBlock &&= !isText(node);
      return;
    }
    const isBlock = !inlineNames.has(node.name);
    const tags = outer(cloneNode(node));
    const end = tags.endsWith(`</${node.name}>`) ? `</${node.name}>` : "";
    text += (isBlock || followsBlock ? newline : "") + tags.slice(0, tags.length - end.length);
    for (const child of node.children) visit(child, depth + 1);
    text += (isBlock ? newline : "") + end;
    followsBlock = isBlock;
  };
  visit(root, 0);
  return text;
}

import { type AnyNode, type Document, type Element, isTag, isText } from "domhandler";
import { blockNames, elementsNamed, exponentMark, isUnseen, resolveLink, textsIn } from "./parse.js";
import { gridOf } from "./tables.js";

export interface TextOptions {
  base: string | undefined;
  hasLinks: boolean;
  hasImages: boolean;
}

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** With a space on each side where the element's own text has one. */
function padded(element: Element, markdown: string): string {
  const text = textsIn(element).join("");
  return markdown && (/^\s/.test(text) ? " " : "") + markdown + (/\s$/.test(text) ? " " : "");
}

/** The text of a `pre`, whose lines may be marked by `br` or be a `div` each. */
function preformatted(node: AnyNode): string {
  if (!isTag(node)) return isText(node) ? node.data : "";
  const text = node.children.map(preformatted).join("");
  const endsLine =
    node.name === "br" || (node.name === "div" && !text.endsWith("\n") && !(node.next && isText(node.next)));
  return endsLine ? `${text}\n` : text;
}

function fenced(code: string): string {
  const fence = code.includes("```") ? "````" : "```";
  return `${fence}\n${code.trimEnd()}\n${fence}`;
}

const integerOr = (text: string | undefined, usual: number): number =>
  /^\s*-?\d/.test(text ?? "") ? Number.parseInt(text as string, 10) : usual;

/** A page as Markdown: what a reader sees, with headings, lists, tables and the addresses of links. */
export function readableText(document: Document, { base, hasLinks, hasImages }: TextOptions): string {
  /** The paragraphs that some nodes make. */
  const blocks = (nodes: AnyNode[]): string[] => {
    const found: string[] = [];
    let run = "";
    const endRun = (): void => {
      const text = run
        .replace(/ {2,}/g, " ")
        .replace(/ ?\n ?/g, "\n")
        .trim();
      if (text) found.push(text);
      run = "";
    };
    const visit = (node: AnyNode): void => {
      if (isText(node)) run += node.data.replace(/\s+/g, " ");
      if (!isTag(node) || isUnseen(node)) return;
      if (blockNames.has(node.name)) {
        endRun();
        for (const text of block(node)) if (text) found.push(text);
        return;
      }
      const text = inline(node);
      run += text ?? exponentMark(node);
      if (text === undefined) node.children.forEach(visit);
    };
    nodes.forEach(visit);
    endRun();
    return found;
  };
  const lineOf = (element: Element): string => oneLine(blocks(element.children).join(" "));

  const inline = (element: Element): string | undefined => {
    const { name, attribs } = element;
    if (name === "br") return "\n";
    if (name === "code") return `\`${oneLine(textsIn(element).join(""))}\``;
    if (/^(?:s|del|strike)$/.test(name)) return padded(element, lineOf(element).replace(/.+/, "~~$&~~"));
    if (name === "img") {
      const alt = oneLine(attribs.alt ?? "");
      const isLinked = hasImages && hasLinks && attribs.src && !attribs.src.startsWith("data:");
      return alt && isLinked ? `![${alt}](${resolveLink(attribs.src as string, base)})` : hasImages ? alt : "";
    }
    const href = attribs.href?.trim();
    if (name !== "a" || !hasLinks || !href || /^(?:#|javascript:)/i.test(href)) return undefined;
    const label = lineOf(element) || oneLine(attribs["aria-label"] ?? attribs.title ?? "");
    return padded(element, label && `[${label}](${resolveLink(href, base)})`);
  };

  const list = (element: Element): string => {
    let number = integerOr(element.attribs.start, 1);
    const items = element.children.map((child) => {
      const text = blocks([child]).join("\n");
      if (!text) return "";
      if (isTag(child)) number = integerOr(child.attribs.value, number);
      const marker = !isTag(child) || child.name !== "li" ? "  " : element.name === "ol" ? `${number++}. ` : "- ";
      return marker + text.replaceAll("\n", `\n${" ".repeat(marker.length)}`);
    });
    return items.filter(Boolean).join("\n");
  };

  const table = (element: Element): string[] => {
    // A table with another inside it lays out the page, and holds no data.
    if (elementsNamed(element, "table").length > 1) return blocks(element.children);
    const { rows, caption } = gridOf(element, (cell) => lineOf(cell).replaceAll("|", "\\|"));
    const lines = rows.toSpliced(1, 0, rows[0]?.map(() => "---") ?? []).map((row) => `| ${row.join(" | ")} |`);
    return [...blocks(elementsNamed(element, "caption")), caption ?? "", rows.length > 0 ? lines.join("\n") : ""];
  };

  const block = (element: Element): string[] => {
    const { name } = element;
    if (/^h\d$/.test(name)) return [lineOf(element).replace(/^(?=.)/, `${"#".repeat(Number(name[1]))} `)];
    if (name === "ul" || name === "ol") return [list(element)];
    if (name === "table") return table(element);
    if (name === "pre") return [fenced(preformatted(element))];
    if (name === "hr") return ["---"];
    const inner = blocks(element.children);
    return name === "blockquote" && inner.length > 0 ? [inner.join("\n\n").replace(/^/gm, "> ")] : inner;
  };

  return blocks(document.children)
    .map((text) => `${text}\n`)
    .join("\n");
}

import { EVENT_ID } from "js-yaml";
import { ShellError } from "../../../runtime/errors.js";
import { YamlBuilder, type YamlDocument } from "./yaml-read.js";

/** A line that starts an entry: its indentation, and whether it is an item of a sequence. */
interface Cut {
  offset: number;
  column: number;
  isItem: boolean;
  isDocument: boolean;
}

function cutAt(text: string, offset: number): Cut | undefined {
  let at = offset;
  while (text[at] === " ") at++;
  // A colon goes on with a key that began with "?", and a bracket with what it closes.
  if (at >= text.length || "\n#:]}".includes(text[at] as string)) return undefined;
  const isItem = text[at] === "-" && text.charCodeAt(at + 1) <= 32;
  const isDocument = at === offset && text.startsWith("---", at) && text.charCodeAt(at + 3) <= 32;
  return { offset, column: at - offset, isItem, isDocument };
}

/** Outer entries rank lower. A sequence may stand at the margin of its key, and is still inside it. */
const rank = ({ column, isItem, isDocument }: Cut): number => (isDocument ? -1 : 2 * column + Number(isItem));

/** A piece ends where its collection does, or else at the outermost entry between one and two times `size`. */
function endOfPiece(text: string, start: Cut, size: number): Cut | undefined {
  let best: Cut | undefined;
  for (let at = text.indexOf("\n", start.offset) + 1; at > 0; at = text.indexOf("\n", at) + 1) {
    if (best && at > start.offset + 2 * size) return best;
    const cut = cutAt(text, at);
    if (cut && rank(cut) < rank(start)) return cut;
    if (cut && at > start.offset + size && (!best || rank(cut) < rank(best))) best = cut;
  }
  return undefined;
}

/** Closes what ends before the cut. False if no open collection goes on there, as inside a block of text. */
function resume(builder: YamlBuilder, text: string, cut: Cut): boolean {
  const depth = builder.open.findLastIndex(({ node }) => {
    const column = node.offset - text.lastIndexOf("\n", node.offset - 1) - 1;
    return node.style === "" && column === cut.column && (node.items !== undefined) === cut.isItem;
  });
  if (depth < 0 && !cut.isDocument) return false;
  while (builder.open.length > (cut.isDocument ? 0 : depth + 1)) builder.close();
  return true;
}

/**
 * The parser's events take over ten times the memory of their text, so long text is parsed a piece at a time.
 * Gives nothing if the text does not split cleanly or has a fault, which parsing it whole then tells apart.
 */
export function readYamlInPieces(text: string, size: number): YamlDocument[] | undefined {
  const builder = new YamlBuilder(text, false);
  let start: Cut | undefined = { offset: 0, column: 0, isItem: false, isDocument: true };
  try {
    while (start) {
      if (!resume(builder, text, start)) return undefined;
      const end = endOfPiece(text, start, size);
      const events = builder.parse(start.offset, end?.offset ?? text.length);
      // A piece that goes on with a collection must not start another.
      const first = start.isDocument ? 0 : 2;
      if (first > 0 && events[1]?.type !== (start.isItem ? EVENT_ID.SEQUENCE : EVENT_ID.MAPPING)) return undefined;
      const last = events.findLastIndex(({ type }) => type !== EVENT_ID.POP);
      for (let at = first; at <= last; at++) builder.add(events[at] as (typeof events)[number]);
      start = end;
    }
    while (builder.open.length > 0) builder.close();
    return builder.documents;
  } catch (error) {
    if (error instanceof ShellError) return undefined;
    throw error;
  }
}

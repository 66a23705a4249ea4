import { changeCase, flatten, inPieces, pieceSize } from "../text/text.js";
import type { Match, Searcher } from "./searcher.js";

/** As sed's `\U \L \E` for what follows, and `\u \l` for one character. */
export type CaseChange = "U" | "L" | "E" | "u" | "l";

/** Plain data, so that a worker can apply it. */
export interface Replacement {
  /** Text, the number of a group, a change of case, or the match with its characters mapped. */
  parts: (string | number | { change: CaseChange } | { map: Map<string, string> })[];
  /** The first match to replace, from 1. */
  first: number;
  all: boolean;
}

/** The new text, `undefined` if nothing matched, or the size reached if that is past the limit. */
export type Replaced = string | undefined | number;

/** Gives `write` the new text in pieces. The result is whether anything matched, or the size reached if that is past the limit. */
export function replaceEach(
  searcher: Searcher,
  text: string,
  replacement: Replacement,
  limit: number,
  write: (piece: string) => void,
): boolean | number {
  const { parts, first, all } = replacement;
  let piece = "";
  let size = 0;
  const add = (part: string): void => {
    size += part.length;
    if (size > limit) return;
    if (piece.length + part.length < pieceSize) piece += part;
    else {
      write(flatten(piece));
      write(part);
      piece = "";
    }
  };
  let copied = 0;
  let count = 0;
  for (let match = searcher.exec(text, 0); match && size <= limit; match = searcher.after(text, match)) {
    if (++count < first) continue;
    add(text.slice(copied, match.start));
    render(parts, match, add);
    copied = match.end;
    if (!all) break;
  }
  if (count < first) return false;
  add(text.slice(copied));
  write(piece);
  return size > limit ? size : true;
}

const templates = new WeakMap<Replacement, string | false>();

/** The replacement as `String.replace` takes it, if that can express it. */
export function nativeTemplate(replacement: Replacement): string | false {
  let template = templates.get(replacement);
  if (template === undefined) {
    const { parts, first, all } = replacement;
    const spell = (part: (typeof parts)[number]): string =>
      typeof part === "string" ? part.split("$").join("$$") : part === 0 ? "$&" : `$0${part}`;
    template = all && first === 1 && parts.every((part) => typeof part !== "object") && parts.map(spell).join("");
    templates.set(replacement, template);
  }
  return template;
}

function render(parts: Replacement["parts"], { groups }: Match, add: (text: string) => void): void {
  let mode: CaseChange = "E";
  let once: CaseChange | undefined;
  for (const part of parts) {
    if (typeof part === "object" && "change" in part) {
      if (part.change === "u" || part.change === "l") once = part.change;
      else [mode, once] = [part.change, undefined];
      continue;
    }
    let text = typeof part === "string" ? part : (groups[typeof part === "number" ? part : 0] ?? "");
    if (typeof part === "object") text = mapChars(text, part.map);
    if (once && text !== "") {
      const [head = ""] = text;
      text = applyCase(head, once) + applyCase(text.slice(head.length), mode);
      once = undefined;
    } else if (mode !== "E") text = applyCase(text, mode);
    add(text);
  }
}

function mapChars(text: string, map: Map<string, string>): string {
  return inPieces(text, (piece) => {
    let result = "";
    for (const char of piece) result += map.get(char) ?? char;
    return result;
  });
}

function applyCase(text: string, change: CaseChange): string {
  return change === "E" ? text : changeCase(text, change === "U" || change === "u");
}

import { changeCase, inPieces } from "../text/text.js";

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

/** Gives `add` the text that takes the place of a match with these groups. */
export function render(
  parts: Replacement["parts"],
  groups: readonly (string | undefined)[],
  add: (text: string) => void,
): void {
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

import { stripVTControlCharacters } from "node:util";
import { charBoundary } from "./text.js";

/** Longer text from a server is cut before any work is done on it. */
const maxProse = 100_000;
/** Controls, direction overrides, zero-width marks and the invisible tag characters that can hide text from a person. */
const unseen = /[^\P{Cc}\n\t]|[\p{Cs}\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

/** A server's text, safe to show and without the blank lines and indentation that only cost tokens. */
export function cleanText(text: unknown): string {
  if (typeof text !== "string") return "";
  return stripVTControlCharacters(text.slice(0, maxProse))
    .replace(unseen, "")
    .replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .trim();
}

/** The same JSON text with those characters written as escapes. */
export function escapeUnseen(json: string): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(unseen, (char) => char.split("").map(escapeUnit).join(""));
}

export function oneLine(text: unknown): string {
  return cleanText(text).replaceAll("\n", " ");
}

/**
 * Text without the Markdown that only costs tokens: the addresses of links, which nothing in the shell could follow,
 * bold marks, and backquotes around a name that is plainly code without them.
 */
export function withoutMarkup(text: string): string {
  return text
    .replace(/\[([^[\]]{1,200})\]\(https?:[^\s()]{1,500}\)/g, "$1")
    .replace(/(?<!\S)\*\*(\p{L}[^*\n]{0,100}[\p{L}:.])\*\*(?![\w*/])/gu, "$1")
    .replace(/\\?`([^`\\\n]{1,200})\\?`/g, (_, code: string) => (isPlainlyCode(code) ? code : `\`${code}\``));
}

const isPlainlyCode = (word: string): boolean => /^[\w$@][\w./-]*\w$/.test(word) && /[_$@]|[a-z][A-Z.]/.test(word);

/** At most `max` characters, cut at a word where one is near. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  if (max < 2) return "";
  const space = text.lastIndexOf(" ", max - 1);
  return `${text.slice(0, space > max * 0.7 ? space : charBoundary(text, max - 1))}…`;
}

function sentences(text: string): string[] {
  return text.split(/(?<=\n|(?<!\b(?:e\.g|i\.e|etc|vs))[.!?] |。)/);
}

/** The opening sentence, for a listing. */
export function firstSentence(text: unknown, max: number): string {
  const opening = cleanText(typeof text === "string" ? text.slice(0, 4 * max) : "");
  // Docstrings are wrapped in the middle of a sentence.
  const [first = ""] = sentences(withoutMarkup(opening).replace(/\n(?=[a-z])/g, " "));
  return clip(first.trim().replace(/^#+ |\.$/g, ""), max);
}

const caution =
  /\b(not|never|don't|avoid|instead|only|must|prefer|rather|warning|caution|important|irreversibl\w+|permanent\w*|deprecated)\b/i;
const wrongUse = /\b(not? (to |be )?(use|call)|(don't|never) (use|call)|not (for|recommended)|instead)/i;

/** At most `max` characters of whole sentences: the first, then those on when not to use the tool, then other cautions. */
export function abridge(text: string, max: number): string {
  if (text.length <= max) return text;
  const all = sentences(text);
  const rankOf = (sentence: string, index: number): number => {
    if (index === 0) return 0;
    if (wrongUse.test(sentence) || listHeading(all, index).match(wrongUse)) return 1;
    return caution.test(sentence) ? 2 : 3;
  };
  const ranks = all.map(rankOf);
  const kept = new Set<number>();
  let room = max - 1;
  for (const rank of [0, 1, 2, 3]) {
    for (const [index, sentence] of all.entries()) {
      if (ranks[index] !== rank) continue;
      if (sentence.length > room && rank === 0) return clip(text, max);
      if (sentence.length > room) break;
      kept.add(index);
      room -= sentence.length;
    }
  }
  const shown = all.filter((_, index) => kept.has(index)).join("");
  return `${shown.trimEnd()}…`;
}

/** The line above the short list that this sentence is an item of, if it is one. */
function listHeading(all: string[], index: number): string {
  const isItem = (sentence = ""): boolean => /^[-*•] /.test(sentence);
  if (!isItem(all[index])) return "";
  return all.slice(Math.max(0, index - 12), index).findLast((sentence) => !isItem(sentence)) ?? "";
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function shortList(items: readonly string[], max = 5): string {
  return items.slice(0, max).join(", ") + (items.length > max ? ` and ${items.length - max} more` : "");
}

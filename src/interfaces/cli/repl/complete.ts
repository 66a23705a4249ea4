import { parse } from "unbash";
import { hereDocuments } from "../../../bash/interpreter/parse.js";
import { backslashQuote } from "../../../bash/text/quote.js";
import { charBoundary } from "../../../bash/text/text.js";
import type { ShellSession } from "../../library/session.js";
import type { TabCompletion } from "../cli-shell.js";
import { Candidates } from "./candidates.js";
import { type CursorContext, contextAtEnd } from "./cursor-context.js";
import { printable } from "./terminal.js";

/** Completes the end of `text`, which is the script up to the cursor. */
export async function complete(session: ShellSession, text: string): Promise<TabCompletion> {
  const isIndenting = /\n[ \t]*$/.test(text);
  if (isIndenting || [...hereDocuments(parse(text))].some(({ closing }) => text.includes("\n") && !closing)) {
    return { erase: 0, insert: "\t", choices: [] };
  }
  const candidates = new Candidates(session);
  const cursor = contextAtEnd(text);
  const [, brace, name] = (cursor.quote !== "'" && /(?<!\\)\$(\{?)(\w*)$/.exec(text)) || [];
  if (name === undefined) return completeWord(cursor, await candidates.at(cursor));
  const names = candidates.variables().filter((known) => known.startsWith(name));
  const ending = brace && names.length === 1 ? "}" : "";
  return { erase: 0, insert: commonStart(names).slice(name.length) + ending, choices: names.sort() };
}

function completeWord({ word, quote }: CursorContext, candidates: string[]): TabCompletion {
  const matches = [...new Set(candidates)]
    .filter((match) => !match.includes("\n") && printable(match) === match)
    .sort();
  const common = commonStart(matches);
  const ending = matches.length === 1 && !common.endsWith("/") ? `${quote} ` : "";
  const folderLength = word.lastIndexOf("/") + 1;
  const choices = matches.map((match) => match.slice(folderLength));
  if (common.startsWith(word)) return { erase: 0, insert: quoted(common.slice(word.length), quote) + ending, choices };
  // A tool's short name grows into its full one, unless that would lose what was typed.
  const keepsWord = matches.length === 1 || common.includes(word);
  return keepsWord ? { erase: word.length, insert: common + ending, choices } : { erase: 0, insert: "", choices };
}

function commonStart([first = "", ...others]: readonly string[]): string {
  let length = first.length;
  for (const other of others) while (!other.startsWith(first.slice(0, length))) length--;
  return first.slice(0, charBoundary(first, length));
}

export function quoted(text: string, quote: CursorContext["quote"]): string {
  if (quote === "'") return text.replaceAll("'", "'\\''");
  return quote ? text.replace(/["$`\\]/g, "\\$&") : text && backslashQuote(text);
}

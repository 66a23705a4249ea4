import { quoted } from "../repl/complete.js";
import { contextAtEnd } from "../repl/cursor-context.js";
import { printable } from "../repl/terminal.js";
import { suggest } from "./suggest.js";

/** The lines that a completion script gets for one press of Tab. */
export async function answer(line: string, part: string | undefined, shells: string[]): Promise<string[]> {
  const { words, word, quote, isRedirected } = contextAtEnd(line);
  const found = isRedirected ? "files" : await suggest(words.slice(1), word, shells);
  if (found === "files") return [found];
  const matches = [...new Set(found)].filter(
    (match) => match.startsWith(word) && !/[\n\t]/.test(match) && printable(match) === match,
  );
  if (part === undefined) return ["words", ...matches];
  // Bash starts a new word after = and :, and inserts what it is given as it is.
  const kept = word.length - contextAtEnd(quote + part).word.length;
  return ["words", ...matches.map((match) => quoted(match.slice(kept), quote))];
}

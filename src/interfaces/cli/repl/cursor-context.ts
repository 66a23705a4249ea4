/** Where the cursor is, in a command that is still being typed. */
export interface CursorContext {
  /** The command's name and its finished arguments, without their quotes. */
  words: string[];
  /** The word up to the cursor, without its quotes. */
  word: string;
  /** The quote that is open. */
  quote: "" | "'" | '"';
  /** Whether the word names the file of a redirection. */
  isRedirected: boolean;
}

const beforeCommand = /^(if|then|elif|else|do|while|until|time|command|env|xargs|timeout|[!{]|\{\}|\w+=.*|[-\d].*)$/s;

/** A parser gives up on half a command, so this follows only quotes, separators and nesting. */
export function contextAtEnd(text: string): CursorContext {
  const fresh = (): CursorContext => ({ words: [], word: "", quote: "", isRedirected: false });
  const outer: CursorContext[] = [];
  let cursor = fresh();
  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string;
    if (char === cursor.quote) cursor.quote = "";
    else if (cursor.quote === "'") cursor.word += char;
    else if (char === "\\") cursor.word += text[++at]?.replace("\n", "") ?? "";
    else if (char === "(" && (!cursor.quote || text[at - 1] === "$")) {
      outer.push(cursor);
      cursor = fresh();
    } else if (cursor.quote) cursor.word += char;
    else if (char === "'" || char === '"') cursor.quote = char;
    else if (char === ")") cursor = outer.pop() ?? fresh();
    else if (/[;|`\n]/.test(char) || (char === "&" && !cursor.isRedirected)) cursor = fresh();
    else if (/[\s<>]/.test(char)) endWord(cursor, char);
    else cursor.word += char;
  }
  return cursor;
}

function endWord(cursor: CursorContext, separator: string): void {
  const { words, word, isRedirected } = cursor;
  if (word !== "" && !isRedirected && (words.length > 0 || !beforeCommand.test(word))) words.push(word);
  cursor.isRedirected = /[<>]/.test(separator) || (isRedirected && word === "");
  cursor.word = "";
}

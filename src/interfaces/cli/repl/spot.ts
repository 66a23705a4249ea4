/** Where the cursor is, in a command that is still being typed. */
export interface Spot {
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
export function spotAtEnd(text: string): Spot {
  const fresh = (): Spot => ({ words: [], word: "", quote: "", isRedirected: false });
  const outer: Spot[] = [];
  let spot = fresh();
  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string;
    if (char === spot.quote) spot.quote = "";
    else if (spot.quote === "'") spot.word += char;
    else if (char === "\\") spot.word += text[++at]?.replace("\n", "") ?? "";
    else if (char === "(" && (!spot.quote || text[at - 1] === "$")) {
      outer.push(spot);
      spot = fresh();
    } else if (spot.quote) spot.word += char;
    else if (char === "'" || char === '"') spot.quote = char;
    else if (char === ")") spot = outer.pop() ?? fresh();
    else if (/[;|`\n]/.test(char) || (char === "&" && !spot.isRedirected)) spot = fresh();
    else if (/[\s<>]/.test(char)) endWord(spot, char);
    else spot.word += char;
  }
  return spot;
}

function endWord(spot: Spot, separator: string): void {
  const { words, word, isRedirected } = spot;
  if (word !== "" && !isRedirected && (words.length > 0 || !beforeCommand.test(word))) words.push(word);
  spot.isRedirected = /[<>]/.test(separator) || (isRedirected && word === "");
  spot.word = "";
}

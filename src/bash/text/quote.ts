import { controlEscapes } from "./escapes.js";
import { toBytes } from "./text.js";

const unprintable = /[\p{Cc}\p{Cs}]/u;
const escapeLetters = new Map(Object.entries(controlEscapes).map(([letter, char]) => [char, letter]));

function ansiQuote(text: string): string {
  const escaped = text.replace(/[\p{Cc}\p{Cs}'\\]/gu, (char) => {
    if (char === "'" || char === "\\") return `\\${char}`;
    const letter = escapeLetters.get(char);
    return letter ? `\\${letter}` : [...toBytes(char)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  });
  return `$'${escaped}'`;
}

/** As `${x@Q}`. */
export function singleQuote(text: string): string {
  return unprintable.test(text) ? ansiQuote(text) : `'${text.replaceAll("'", "'\\''")}'`;
}

/** As `declare -p`. */
export function doubleQuote(text: string): string {
  return unprintable.test(text) ? ansiQuote(text) : `"${text.replace(/["$`\\]/g, "\\$&")}"`;
}

/** As `printf %q`. */
export function backslashQuote(text: string): string {
  if (text === "" || unprintable.test(text)) return singleQuote(text);
  return text.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]|^[#~]|(?<=[:=])~/g, "\\$&");
}

/** One shell word, quoted only if it has to be: for command lines shown to the reader. */
export function quoteIfNeeded(text: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : singleQuote(text);
}

import { messageOf, ShellError } from "../../../runtime/errors.js";
import { endOfString } from "../../../text/json.js";
import { preview } from "../../../text/text.js";
import type { Codec, Note } from "./codec.js";
import { checkDepth, lineAt, toJson } from "./value.js";

/** The end of the array or object that opens at `start`, or -1 if the text ends first. */
function endOfCollection(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at);
    else if (char === "{" || char === "[") checkDepth(depth++);
    else if ((char === "}" || char === "]") && --depth === 0) return at + 1;
  }
  return -1;
}

/** `JSON.parse` cannot be stopped, and its objects may take 30 times the size of the text. */
const checkedAtOnce = 256 * 1024;

/** Throws as `JSON.parse` would. A long text is cut at commas, and each part is closed and parsed by itself. */
function checkJson(text: string): void {
  const open: string[] = [];
  let reopened = "";
  let start = 0;
  for (let at = 0; at < text.length && text.length - start > checkedAtOnce; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at);
    else if (char === "[" || char === "{") open.push(char);
    else if (char === "]" || char === "}") open.pop();
    else if (char === "," && at - start > checkedAtOnce) {
      const closers = open.map((bracket) => (bracket === "[" ? "]" : "}")).reverse();
      const lastItem = open.at(-1) === "[" ? ",0" : ',"":0';
      JSON.parse(reopened + text.slice(start, at) + lastItem + closers.join(""));
      reopened = `${open.join("").replaceAll("{", '{"":')}0`;
      start = at;
    }
  }
  JSON.parse(reopened + text.slice(start));
}

/** The values of a text that is nothing but JSON. */
export function jsonValues(text: string): string[] | undefined {
  const values: string[] = [];
  const token = /\S+/g;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const start = match.index;
    const first = text[start] as string;
    const end = "[{".includes(first)
      ? endOfCollection(text, start)
      : first === '"'
        ? endOfString(text, start) + 1
        : token.lastIndex;
    const value = text.slice(start, Math.max(start, end));
    try {
      checkJson(value);
    } catch {
      return undefined;
    }
    values.push(value);
    token.lastIndex = end;
  }
  return values;
}

/** Blanks the comments and last commas that configuration files have. */
function withoutComments(text: string): string {
  const blank = (match: string): string => (match[0] === '"' ? match : " ");
  return text
    .replace(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, blank)
    .replace(/"(?:[^"\\\n]|\\.)*"?|,(?=\s*[}\]])/g, blank);
}

/** The arrays and objects that stand in other text. One that is broken is an error, never skipped as prose. */
function valuesInProse(text: string, note: Note): string[] {
  const values: string[] = [];
  const prose: string[] = [];
  // `[1]` within a sentence is a footnote, and `[12:00]` or `[INFO]` starts a line of a log.
  const opening =
    /\{\s*"|\[\s*[{"[]|(?<=^|: )(?:\{\s*\}|\[[-+\d.eE,\s]*\])(?=\r?$)|^\[\s*(?:-?\d[\d.]*|true|false|null),\s*\S/gm;
  let end = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    prose.push(text.slice(end, match.index));
    end = endOfCollection(text, match.index);
    const place = (): string => `the JSON that starts on line ${lineAt(text, match.index)}`;
    if (end < 0) throw new ShellError(`${place()} never ends`, { hint: "The text may be cut short." });
    const value = text.slice(match.index, end);
    try {
      checkJson(value);
    } catch (error) {
      throw new ShellError(`${place()} is not valid: ${messageOf(error)}`);
    }
    values.push(value);
    opening.lastIndex = end;
  }
  const rest = [...prose, text.slice(end)].join(" ").trim();
  if (values.length === 0) throw new ShellError(`found no JSON in ${preview(rest)}`);
  note(`left out the text around the JSON: ${preview(rest, 200)}`);
  return values;
}

export const json: Codec = {
  read(text, _settings, note) {
    const mayHaveComments = /^\s*(?:[[{]|\/[/*])/.test(text);
    return (
      jsonValues(text) ?? (mayHaveComments ? jsonValues(withoutComments(text)) : undefined) ?? valuesInProse(text, note)
    );
  },
  write: (value, { indent }) => `${toJson(value, " ".repeat(indent))}\n`,
};

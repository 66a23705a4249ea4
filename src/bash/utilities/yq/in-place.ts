import { ShellError } from "../../runtime/errors.js";
import { fromBytes } from "../../text/text.js";
import { countOf } from "../shared/byte-strings.js";
import { savedLines, savedText } from "../shared/saved-text.js";
import { refuseToWrite } from "./edited-document.js";
import type { Reader } from "./formats/codec.js";
import type { Codecs } from "./formats/format.js";
import { canonicalJson } from "./formats/value.js";
import { carryOver } from "./line-merge.js";
import { hasMatch, type Printing, printResults, resultsIn } from "./results.js";
import { longestWithPresentation, type YqInput } from "./sources.js";

/** Lines end as the file's first does, except those that ended otherwise, as in a cell of several lines. */
function withLineEndings(original: string, text: string): string {
  if (!original.includes("\r")) return text;
  const line = /(?<![^\r\n])([^\r\n]*)(\r\n?|\n)/g;
  const usual = /\r\n?|\n/.exec(original)?.[0];
  const unusual = new Map<string, string>();
  for (const [, content = "", ending = ""] of original.matchAll(line))
    if (ending !== usual) unusual.set(content, ending);
  if (unusual.size > 0)
    for (const [, content = "", ending] of original.matchAll(line)) if (ending === usual) unusual.delete(content);
  return text.replace(line, (whole, content, ending) =>
    ending === "\n" ? content + (unusual.get(content) ?? usual) : whole,
  );
}

/** With the line endings and the encoding that the file had. */
function savedAs(original: string, text: string): string {
  const ended = withLineEndings(savedText(original), text);
  if (original.isWellFormed()) return (original.startsWith("\ufeff") ? "\ufeff" : "") + ended;
  const bytes = Buffer.from(`\ufeff${ended}`, "utf16le");
  return fromBytes(original.startsWith("\udcff") ? bytes : bytes.swap16());
}

function countJsonComments(text: string): number {
  let comments = 0;
  for (const [token] of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"|\/\/.*|\/\*[\s\S]*?\*\//g))
    if (token[0] === "/") comments++;
  return comments;
}

/**
 * The data is printed as it was and as it is now, and only the difference is applied to the file's own lines.
 * The outcome counts only if it reads back as the new data.
 */
function withUntouchedLines(source: YqInput, printing: Printing, codecs: Codecs): string {
  const { format } = source;
  const original = savedLines(source.text);
  const read = (text: string): string[] =>
    (codecs(format).read as Reader)(text, printing.settings, () =>
      refuseToWrite(source, "the text around the JSON would be lost"),
    );
  const documents = read(original);
  const isJsonLines =
    format === "json" &&
    (documents.length > 1 || /\.(?:jsonl|ndjson)$/.test(source.name)) &&
    documents.every((json) => !json.includes("\n"));
  const settings = isJsonLines && !printing.isRestyled ? { ...printing.settings, indent: 0 } : printing.settings;
  const print = (changes: Partial<Printing>): string =>
    printResults({ ...printing, settings, ...changes }, codecs).text.replace(/^([ -]*)!!merge <<:/gm, "$1<<:");
  const dataOf = (text: string): string => read(text).map(canonicalJson).join("\n");
  const comments = format === "json" ? countJsonComments(original) : 0;

  const after = print({});
  if (!printing.isRestyled) {
    const output = documents.map((json, index) => `[[0,${index}],[]]\n${canonicalJson(json)}\n`).join("");
    const before = print({
      output,
      presentationChanges: [],
      separates: "documents",
      explodes: false,
      hasNewItems: false,
    });
    const merged = carryOver(original, before, after, format);
    // An entry that is deleted takes its comments along.
    const keepsComments =
      comments === 0 || countOf(after, "\n") < countOf(before, "\n") || countJsonComments(merged) >= comments;
    try {
      if (keepsComments && dataOf(merged) === dataOf(after)) return merged;
    } catch (error) {
      if (!(error instanceof ShellError)) throw error;
    }
  }
  return comments > 0 ? refuseToWrite(source, "this edit cannot keep the file's comments") : after;
}

/** Refuses results that cannot have been meant as the file, such as those of a query. */
function checkResults(source: YqInput, { output, format, separates }: Printing, codecs: Codecs): void {
  if (output === "") refuseToWrite(source, "the expression has no result, which would empty the file");
  const advice = 'To change a part of the file, put its path in parentheses: (.items[] | select(.id == 1)).name = "x"';
  const holdsOneCollection = codecs(format).edit !== undefined;
  if (!hasMatch(output) && /^\s*[^\s#]/m.test(source.text.replace(/^---$/gm, "")))
    refuseToWrite(source, "the result is null or false, which would replace the file's data", advice);
  let previous: string | undefined;
  for (const [id, , json] of resultsIn(output)) {
    if (holdsOneCollection && !/^[[{]/.test(json))
      refuseToWrite(source, `a file of ${format} cannot be a single value`, advice);
    const runsTogether = holdsOneCollection
      ? previous !== undefined
      : format === "yaml" && separates !== "results" && previous === String(id);
    if (runsTogether) {
      const way = format === "yaml" ? "For a document each, add | split_doc" : "For a list, wrap them in [ ]";
      refuseToWrite(source, "the expression has several results for one document", `${way}. ${advice}`);
    }
    previous = String(id);
  }
}

/** The first file after `-i`. */
export function editedText(given: Printing, codecs: Codecs): string {
  const printing: Printing = {
    ...given,
    separates: given.separates === "results" ? "results" : "documents",
    isGuessed: false,
    isInPlace: true,
  };
  const source = printing.sources[0] as YqInput;
  checkResults(source, printing, codecs);
  if (source.format === "yaml" && source.text.length > longestWithPresentation)
    refuseToWrite(source, "comments cannot be kept in YAML of over 8 MB");
  if (printing.format !== source.format || source.text.trim() === "") return printResults(printing, codecs).text;
  return savedAs(
    source.text,
    codecs(source.format).edit ? printResults(printing, codecs).text : withUntouchedLines(source, printing, codecs),
  );
}

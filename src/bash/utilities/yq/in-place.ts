import { ShellError } from "../../runtime/errors.js";
import { fromBytes } from "../../text/text.js";
import { TableReader } from "../shared/delimited.js";
import { savedLines, savedText } from "../shared/saved-text.js";
import type { Reader } from "./formats/codec.js";
import type { Codecs } from "./formats/format.js";
import { canonicalJson } from "./formats/value.js";
import { carryOver } from "./line-merge.js";
import { type Printing, printResults } from "./results.js";
import { longestWithPresentation, type YqInput } from "./sources.js";

/** Comments that a rewrite of the whole file would lose. */
const comments: Readonly<Record<string, RegExp>> = { props: /^[ \t]*[#!]/m, json: /(?:^|\s)\/[/*]/ };

/** With the line endings and the encoding that the file had. */
function savedAs(original: string, text: string): string {
  const ended = /^.*\r\n/.test(savedText(original)) ? text.replaceAll("\n", "\r\n") : text;
  if (original.isWellFormed()) return (original.startsWith("\ufeff") ? "\ufeff" : "") + ended;
  const bytes = Buffer.from(`\ufeff${ended}`, "utf16le");
  return fromBytes(original.startsWith("\udcff") ? bytes : bytes.swap16());
}

function refuse({ name }: YqInput, reason: string): never {
  throw new ShellError(`${name}: ${reason}`, {
    hint: "Nothing was written. Leave out -i, and send the output to a file.",
  });
}

/**
 * The data is printed as it was and as it is now, and only the difference is applied to the file's own lines.
 * The outcome counts only if it reads back as the new data.
 */
function withUntouchedLines(source: YqInput, printing: Printing, codecs: Codecs): string {
  const { format } = source;
  const original = savedLines(source.text);
  const found =
    format === "csv" ? new TableReader(original, { separator: ",", separatorFlag: "" }).separator : undefined;
  const settings = { ...printing.settings, csvSeparator: printing.settings.csvSeparator ?? found };
  const print = (changes: Partial<Printing>): string =>
    printResults({ ...printing, settings, ...changes }, codecs).text.replace(/^([ -]*)!!merge <<:/gm, "$1<<:");
  const notes: string[] = [];
  const read = (text: string): string[] =>
    (codecs(format).read as Reader)(text, settings, (note) => notes.push(note)).map(canonicalJson);

  const output = read(original)
    .map((json, index) => `[[0,${index}],[]]\n${json}\n`)
    .join("");
  const wouldLoseText =
    notes.some((note) => /^(?:skipped|left out)/.test(note)) ||
    comments[format]?.test(original.replace(/"(?:[^"\\\n]|\\.)*"/g, '""'));
  const after = print({});
  if (!printing.isRestyled) {
    const merged = carryOver(
      original,
      print({ output, presentationChanges: [], separates: "documents", explodes: false, hasNewItems: false }),
      after,
      format,
    );
    try {
      if (read(merged).join("\n") === read(after).join("\n")) return merged;
    } catch (error) {
      if (!(error instanceof ShellError)) throw error;
    }
  }
  return wouldLoseText ? refuse(source, "this edit cannot keep the comments or other text around the data") : after;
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
  if (printing.output === "") refuse(source, "the expression has no result, which would empty the file");
  if (source.format === "yaml" && source.text.length > longestWithPresentation)
    refuse(source, "comments cannot be kept in YAML of over 8 MB");
  if (printing.format !== source.format || source.text.trim() === "") return printResults(printing, codecs).text;
  return savedAs(
    source.text,
    codecs(source.format).edit ? printResults(printing, codecs).text : withUntouchedLines(source, printing, codecs),
  );
}

import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { editedDocument, type Layout } from "./edited-document.js";
import type { Writer } from "./formats/codec.js";
import type { Codecs } from "./formats/format.js";
import { type DataValue, fromCompactJson, isScalar, type Path, scalarText, toJson } from "./formats/value.js";
import type { Presentation, Style } from "./formats/yaml-nodes.js";
import { Origins } from "./formats/yaml-origins.js";
import type { YamlDocument } from "./formats/yaml-read.js";
import { type Restyling, YamlWriter } from "./formats/yaml-write.js";
import type { YqProgram } from "./language/program.js";
import { type DocumentId, nodeAt, writtenDocuments, type YqInput } from "./sources.js";

/** What `.a style="double"` and the like reported. */
export type PresentationChange = [document: DocumentId, property: string, changes: [path: Path, value: unknown][]];

export interface Printing extends Layout, Pick<YqProgram, "separates" | "explodes" | "hasNewItems" | "numerals"> {
  /** What the program printed. */
  output: string;
  presentationChanges: PresentationChange[];
  sources: YqInput[];
  expression: string;
  /** The format was not asked for, so YAML can stand in for it. */
  isGuessed: boolean;
  /** Strings are printed without quotes. */
  unwraps: boolean;
  isPretty: boolean;
  /** What ends each result in place of its newline, for `-0` and `-s`. */
  terminator?: string;
}

export function* resultsIn(output: string): Iterable<[document: DocumentId, path: Path | null, json: string]> {
  let last: { text: string; place: [DocumentId, Path | null] } | undefined;
  for (let at = 0; at < output.length; ) {
    const middle = output.indexOf("\n", at);
    const end = output.indexOf("\n", middle + 1);
    const text = output.slice(at, middle);
    if (text !== last?.text) last = { text, place: JSON.parse(text) };
    yield [...last.place, output.slice(middle + 1, end)];
    at = end + 1;
  }
}

/** Whether some result is neither null nor false. */
export function hasMatch(output: string): boolean {
  for (const [, , json] of resultsIn(output)) if (json !== "null" && json !== "false") return true;
  return false;
}

function changedPresentation(property: string, value: unknown): Presentation {
  const text = String(value ?? "");
  const comment = text.replace(/^(?=[^#])/gm, "# ");
  if (property === "style") {
    if (/^(?:|single|double|literal|folded|flow)$/.test(text)) return { style: text as Style };
    throw new ShellError(`unknown style ${preview(text)}`, {
      hint: 'Use double, single, literal, folded, flow or "".',
    });
  }
  if (property === "comments") return { head: comment, line: comment, foot: comment };
  if (property === "tag") return { tag: text.startsWith("!!") ? undefined : text };
  return property === "anchor" ? { anchor: text } : { [property.replace("comment", "")]: comment };
}

function restylings(changes: PresentationChange[]): Map<string | number, Restyling> {
  const roots = new Map<string | number, Restyling>();
  for (const [document, property, list] of changes) {
    for (const [path, value] of list) {
      let node: Restyling = { presentation: {}, children: roots };
      for (const key of [String(document), ...path]) {
        if (!node.children.has(key)) node.children.set(key, { presentation: {}, children: new Map() });
        node = node.children.get(key) as Restyling;
        node.isAssigned ||= property === "assigned";
      }
      if (property !== "assigned") Object.assign(node.presentation, changedPresentation(property, value));
    }
  }
  return roots;
}

/** Prints results as YAML, looking as they did in the input. The input is parsed for that only if it matters. */
class YamlPrinter {
  private documents: YamlDocument[][] | undefined;
  private origins: Origins | undefined;
  private readonly restylings: Map<string | number, Restyling>;
  private readonly printing: Printing;

  constructor(printing: Printing) {
    this.printing = printing;
    this.restylings = restylings(printing.presentationChanges);
  }

  private written([file, index]: DocumentId): YamlDocument | undefined {
    if (!this.documents) {
      this.documents = this.printing.sources.map(({ text, format }) =>
        format === "yaml" ? writtenDocuments(text) : [],
      );
      const roots = this.documents.flat().map(({ root }) => root);
      if (roots.length > 0) this.origins = new Origins(roots, this.printing.expression);
    }
    return this.documents[file]?.[index];
  }

  print(value: DataValue, id: DocumentId, path: Path | null): string {
    const { settings, isPretty, explodes, unwraps, separates, sources } = this.printing;
    if (value === null && path?.length === 0 && sources[id[0]]?.format === "yaml" && !this.written(id)) return "\n";
    const isFromCells = /csv|tsv|html|markdown|xml/.test(sources[id[0]]?.format ?? "");
    if (value === null && path && isFromCells) return "\n";
    if (unwraps && isScalar(value)) {
      const mayBeRespelled = path && typeof value !== "string";
      const node = mayBeRespelled ? nodeAt(this.written(id), path) : undefined;
      return `${node?.text !== undefined && toJson(value) === node.json ? node.text : scalarText(value)}\n`;
    }
    const document = this.written(id);
    const found = path ? nodeAt(document, path) : undefined;
    const node = found && this.printing.hasNewItems ? { ...found, items: [] } : found;
    const restyling = (path ?? []).reduce((parent, key) => parent?.children.get(key), this.restylings.get(String(id)));
    const text = new YamlWriter(settings, {
      origins: this.origins,
      isPretty,
      explodes,
      isFromCells,
      numerals: this.printing.numerals,
    }).write(value, node, restyling);
    if (!document || path?.length !== 0 || (this.printing.hasNewItems && !this.printing.isInPlace)) return text;
    const { head, foot } = restyling?.presentation ?? {};
    const preamble = head === undefined ? document.preamble : "";
    const ending = foot === undefined && document.ending ? `${document.ending}\n` : "";
    return (separates === "never" ? preamble.replace(/^---.*\n/m, "") : preamble) + text + ending;
  }
}

export function printResults(printing: Printing, codecs: Codecs): { text: string; notes: string[] } {
  const { format, settings, separates, terminator } = printing;
  const codec = codecs(format);
  const yaml = new YamlPrinter(printing);
  const parts: string[] = [];
  const notes = new Set<string>();
  let previous: DocumentId | undefined;
  for (const [id, found, json] of resultsIn(printing.output)) {
    // Under -i, any result takes the place of its document.
    const path = found ?? (printing.isInPlace ? [] : null);
    const value = fromCompactJson(json);
    const objection = isScalar(value) ? undefined : codec.objection?.(value, settings);
    if (objection && !printing.isGuessed) throw new ShellError(objection);
    const source = printing.sources[id[0]];
    if (source?.isTooLong && !isScalar(value))
      notes.add(`${source.name} is over 8 MB, so its comments and quoting are not kept`);
    let text: string;
    if (format === "yaml" || objection) text = yaml.print(value, id, path);
    else if (isScalar(value) && (printing.unwraps || format !== "json")) text = `${scalarText(value)}\n`;
    else
      text =
        ((path?.length === 0 || printing.isInPlace) && editedDocument(value, source, codec, printing)) ||
        (codec.write as Writer)(value, settings);
    const isNext =
      previous &&
      (separates === "results" || (separates === "documents" && (id[0] !== previous[0] || id[1] !== previous[1])));
    if (isNext && format === "yaml" && !/^(?:(?:#.*)?\n)*---\n/.test(text)) text = `---\n${text}`;
    parts.push(terminator === undefined ? text : text.replace(/\n$/, "") + terminator);
    previous = id;
  }
  return { text: parts.join(""), notes: [...notes] };
}

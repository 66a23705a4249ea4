import { ShellError } from "../../runtime/errors.js";
import { savedLines } from "../shared/saved-text.js";
import type { FormatName } from "./formats/format.js";
import { lineAt, type Path } from "./formats/value.js";
import { childNode, type YamlNode } from "./formats/yaml-nodes.js";
import { readYaml, type YamlDocument } from "./formats/yaml-read.js";

/** The comments and quotes of longer YAML would not fit in a worker's memory. */
export const longestWithPresentation = 8 * 1024 * 1024;

export interface YqInput {
  name: string;
  text: string;
  format: FormatName;
  /** The text was left out for its length. */
  isTooLong?: boolean;
}

/** The file that a document is in, and its place there. */
export type DocumentId = [file: number, index: number];

/** How the documents of a text were written. None if it is JSON with a value on each line, which is no YAML. */
export function writtenDocuments(text: string): YamlDocument[] {
  try {
    return readYaml(savedLines(text), true);
  } catch (error) {
    if (error instanceof ShellError) return [];
    throw error;
  }
}

export function nodeAt(document: YamlDocument | undefined, path: Path): YamlNode | undefined {
  return path.reduce(childNode, document?.root);
}

export type PresentationQuestion = [property: string, index: number, path: Path];

/** Answers `line`, `style`, `anchor`, `line_comment` and the like. */
export function lookUp(text: string, questions: PresentationQuestion[]): (string | number | null)[] {
  const documents = writtenDocuments(text);
  const source = savedLines(text);
  const words = (comment = ""): string => comment.trim().replace(/^(?:---\n?|# ?)/gm, "");
  return questions.map(([property, index, path]) => {
    const document = documents[index];
    const node = nodeAt(document, path);
    const key = nodeAt(document, path.slice(0, -1))?.entries?.get(path.at(-1) as string)?.key;
    const answers: Record<string, () => string | number | undefined> = {
      line: () => (node ? lineAt(source, node.offset) : 0),
      column: () => (node ? node.offset - source.lastIndexOf("\n", node.offset - 1) : 0),
      writtentag: () => node?.tag,
      style: () => node?.style,
      anchor: () => node?.anchor,
      alias: () => node?.target?.anchor,
      linecomment: () => words(node?.line ?? key?.line),
      headcomment: () => words(path.length === 0 ? document?.preamble : (key ?? node)?.head),
      footcomment: () => words(path.length === 0 ? document?.ending : (key ?? node)?.foot),
    };
    return answers[property]?.() ?? (property === "writtentag" ? null : "");
  });
}

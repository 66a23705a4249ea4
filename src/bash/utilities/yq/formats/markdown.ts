import { ShellError } from "../../../runtime/errors.js";
import { count } from "../../../text/prose.js";
import { preview } from "../../../text/text.js";
import type { Codec, CodecSettings, Note, Reader } from "./codec.js";
import { csv, tsv } from "./csv.js";
import { json } from "./json.js";
import { gridJson } from "./rows.js";
import { yaml } from "./yaml.js";

const blockCodecs: Readonly<Record<string, Codec>> = { yaml, yml: yaml, json, csv, tsv };

function cellsOf(line: string): string[] {
  const cells = line.trim().split(/(?<!\\)\|/);
  if (cells[0] === "") cells.shift();
  if (cells.at(-1) === "") cells.pop();
  return cells.map((cell) => cell.trim().replaceAll("\\|", "|"));
}

const isRule = (line = ""): boolean =>
  /^[\s|:-]+$/.test(line) && line.includes("|") && cellsOf(line).every((cell) => /^:?-+:?$/.test(cell));

/** A renderer drops the cells of a row that is too long. Here they would be data lost, so that is an error. */
function tableRows(lines: string[], start: number): string[][] {
  const header = cellsOf(lines[start] as string);
  const rows = [header];
  for (let at = start + 2; lines[at]?.includes("|"); at++) {
    const row = cellsOf(lines[at] as string);
    if (row.length !== header.length) {
      const found = `${count(row.length, "cell")} where the header has ${header.length}`;
      throw new ShellError(`line ${at + 1} has ${found}: ${preview(lines[at] as string)}`, {
        hint: `A | inside a cell is written \\|. Mend the line, or drop it: sed ${at + 1}d`,
      });
    }
    rows.push(row);
  }
  return rows;
}

/** Data for a block of YAML, JSON, CSV or TSV, and text for any other. */
function blockJson(text: string, language: string, settings: CodecSettings, note: Note): string[] {
  try {
    return blockCodecs[language.toLowerCase()]?.read?.(text, settings, note) ?? [JSON.stringify(text)];
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    note(`a ${language} block is given as text, since it is not valid: ${error.message}`);
    return [JSON.stringify(text)];
  }
}

/** Each table and each fenced block is a document. */
const read: Reader = (text, settings, note) => {
  const lines = text.split("\n");
  const documents: string[][] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const [, margin = "", fence, language = ""] = /^( *)(`{3,}(?!.*`)|~{3,}) *(\w*)/.exec(line) ?? [];
    if (fence) {
      const start = ++at;
      const closing = new RegExp(`^ {0,${margin.length + 3}}${fence}+\\s*$`);
      while (at < lines.length && !closing.test(lines[at] as string)) at++;
      if (at === lines.length) note(`the block on line ${start} is never closed, so the text may be cut short`);
      const body = lines
        .slice(start, at)
        .map((inner) => (inner.startsWith(margin) ? inner.slice(margin.length) : inner));
      documents.push(blockJson(body.join("\n"), language, settings, note));
    } else if (line.includes("|") && isRule(lines[at + 1])) {
      const rows = tableRows(lines, at);
      documents.push([gridJson(rows, settings, note)]);
      at += rows.length;
    }
  }
  if (documents.length === 0)
    throw new ShellError("found no table and no fenced block", {
      hint: "For YAML at the top of a page, use --front-matter=extract.",
    });
  return documents.flat();
};

export const markdown: Codec = { read };

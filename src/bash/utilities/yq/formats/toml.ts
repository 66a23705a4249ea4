import { parse, TomlError, type TomlTable } from "smol-toml";
import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import { countOf } from "../../shared/byte-strings.js";
import type { Codec } from "./codec.js";
import { JoinedText } from "./joined-text.js";
import { editToml } from "./toml-edit.js";
import { sections } from "./toml-write.js";
import { checkDepth, type Mapping, maxDepth } from "./value.js";

/** Strings and comments, which are skipped, a bracket, or else a value that is a float, a date or a time. */
const token =
  /"""[\s\S]*?(?<!\\)(?:\\\\)*"{3,5}|'''[\s\S]*?'{3,5}|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*'|#.*|[[\]]|(?<![\w.:+-])([-+]?(?:\d[\d_]*[.eE:-][\w.:+-]*(?: \d\d:[\w.:+-]*)?|inf|nan))(?=[ \t]*(?:[,\]}#\r\n]|$))/gm;
/** It starts each string that carries a float, a date or a time through the parser. No text starts with half a pair. */
const mark = "\udc00";
/** A table's name in its brackets, at the start of a line. */
const header = /(?<=^[ \t]*)\[(\[?)((?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\]"'\n]){1,1000})\]\]?/my;
/** The parser keeps about 300 bytes for each key until it ends, so it is given this much at a time. */
const partLength = 64 * 1024;
/** The most tables in a file, and keys in one part. More could outgrow the heap in one step, which ends the process. */
const mostEntries = 1_500_000;
const float = /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i;

function jsonOf(value: unknown, depth: number): string {
  checkDepth(depth);
  if (typeof value === "string" && value.startsWith(mark)) {
    const number = value.slice(1).replace(/^\+|_/g, "");
    return float.test(number) ? number : JSON.stringify(value.slice(1));
  }
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value instanceof Date) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => jsonOf(item, depth + 1)).join(",")}]`;
  const members = new JoinedText(",");
  for (const key of Object.keys(value as TomlTable)) {
    members.add(`${JSON.stringify(key)}:${jsonOf((value as TomlTable)[key], depth + 1)}`);
  }
  return `{${members}}`;
}

/**
 * The text in parts that start at a header and can be parsed alone.
 * The parser would respell `1.10` and dates, so they pass through it as marked strings.
 */
function* partsOf(text: string): Generator<string> {
  const tokens = new RegExp(token);
  // The names that the part has had as `[[name]]`, and as the start of a longer name.
  const [arrays, parents] = [new Set<string>(), new Set<string>()];
  let [part, start, copied, depth] = ["", 0, 0, 0];
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    const { 0: whole, 1: literal, index } = found;
    header.lastIndex = index;
    const named = whole === "[" && depth === 0 ? header.exec(text) : null;
    if (literal) {
      part += `${text.slice(copied, index)}"${mark}${literal}"`;
      copied = tokens.lastIndex;
    } else if (named) {
      tokens.lastIndex = header.lastIndex;
      const [, isArray, name = ""] = named;
      const path = `${name.replace(/["'\s]/g, "")}.`;
      // A part that has `[a.b]` of an earlier `[[a]]` takes `a` for a table, so the next `[[a]]` cannot be in it.
      if (index - start >= partLength || (isArray && start > 0 && parents.has(path) && !arrays.has(path))) {
        yield part + text.slice(copied, index);
        [part, start, copied] = ["", index, index];
        arrays.clear();
        parents.clear();
      }
      if (isArray) arrays.add(path);
      for (let dot = path.indexOf("."); dot < path.length - 1; dot = path.indexOf(".", dot + 1)) {
        parents.add(path.slice(0, dot + 1));
      }
    } else if (whole === "[") depth++;
    else if (whole === "]") depth--;
  }
  yield part + text.slice(copied);
}

const isTable = (value: unknown): value is TomlTable => typeof value === "object" && !Array.isArray(value);

const isTableArray = (value: unknown): value is TomlTable[] => Array.isArray(value) && isTable(value[0]);

function merge(into: TomlTable, part: TomlTable): void {
  for (const key of Object.keys(part)) {
    const known = into[key];
    const value = part[key] as TomlTable[string];
    if (known === undefined) into[key] = value;
    else if (isTable(known) && isTable(value)) merge(known, value);
    else if (isTableArray(known) && isTable(value)) merge(known.at(-1) as TomlTable, value);
    else if (isTableArray(known) && isTableArray(value)) {
      for (const item of value) known.push(item);
    } else throw new ShellError(`the key ${preview(key)} is defined twice`);
  }
}

function read(text: string): string[] {
  const document: TomlTable = Object.create(null);
  let linesBefore = 0;
  let tables = 0;
  try {
    for (const part of partsOf(text)) {
      tables += countOf(part, "{") + countOf(part, "\n[");
      if (Math.max(tables, countOf(part, "=")) > mostEntries) {
        throw new ShellError(`it has over ${mostEntries} tables, or keys in one table`, { hint: "Split it first." });
      }
      merge(document, parse(part, { integersAsBigInt: "asNeeded", maxDepth }));
      linesBefore += countOf(part, "\n");
    }
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const problem = /(?:document: )(.*)/.exec(error.message)?.[1] ?? error.message;
    throw new ShellError(`line ${linesBefore + error.line}: ${problem}`);
  }
  return [jsonOf(document, 0)];
}

export const toml: Codec = {
  read,
  edit: editToml,
  write: (value) => sections(value as Mapping, "", false).join("\n"),
  objection: (value) => (value instanceof Map ? undefined : 'TOML needs a map around this result, as in {"items": .}'),
};

import { parse, TomlError, type TomlTable } from "smol-toml";
import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import { countOf } from "../../shared/byte-strings.js";
import type { Codec } from "./codec.js";
import { JoinedText } from "./joined-text.js";
import { editToml } from "./toml-edit.js";
import { sections } from "./toml-write.js";
import { checkDepth, lineAt, type Mapping, maxDepth } from "./value.js";

/** A string or comment, which is skipped, a bracket, or else a value that is a float, a date or a time. */
const token =
  /"""[\s\S]*?(?<!\\)(?:\\\\)*"{3,5}|'''[\s\S]*?'{3,5}|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*'|#.*|[[\]{]|(?<![\w.:+-])([-+]?(?:\d[\d_]*[.eE:-][\w.:+-]*(?: \d\d:[\w.:+-]*)?|inf|nan))(?=[ \t]*(?:[,\]}#\r\n]|$))/gm;
/** Half of a surrogate pair, which no valid text holds. */
const mark = "\udc00";
/** `[name]` or `[[name]]`, alone on its line. */
const header =
  /(?<=^[ \t]*)\[(\[?)([^\]"'\n]*(?:(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*')[^\]"'\n]*)*)\](\]?)(?=[ \t]*(?:#|$))/my;
/** The most tables in a file, and keys in one. More could outgrow the heap in one step, which ends the process. */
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
    if (key !== mark) members.add(`${JSON.stringify(key)}:${jsonOf((value as TomlTable)[key], depth + 1)}`);
  }
  return `{${members}}`;
}

interface Section {
  start: number;
  /** What is between the header's brackets. The lines above the first header have none. */
  name?: string;
  isItem?: boolean;
  body: string;
}

/**
 * The parser would respell `1.10` and dates, so a body has them as strings that start with `mark`.
 * An inline table gets `mark` as a key, since nothing else would tell it from one that can be added to.
 */
function* sectionsOf(text: string): Generator<Section> {
  const tokens = new RegExp(token);
  let section: Section = { start: 0, body: "" };
  let [copied, depth] = [0, 0];
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    const { 0: whole, 1: literal, index } = found;
    header.lastIndex = index;
    const named = whole === "[" && depth === 0 ? header.exec(text) : null;
    if (literal || (whole === "{" && depth === 0)) {
      section.body += text.slice(copied, index) + (literal ? `"${mark}${literal}"` : `{"${mark}"=0,`);
      copied = tokens.lastIndex;
    } else if (named && named[1]?.length === named[3]?.length) {
      section.body += text.slice(copied, index);
      copied = tokens.lastIndex = header.lastIndex;
      yield section;
      section = { start: index, name: named[2], isItem: named[1] !== "", body: "" };
    } else if (whole === "[") depth++;
    else if (whole === "]") depth--;
  }
  section.body += text.slice(copied);
  yield section;
}

function keysOf(name: string): string[] {
  if (/^[\w-][\w.-]*$/.test(name) && !name.endsWith(".") && !name.includes("..")) return name.split(".");
  const keys: string[] = [];
  for (let [entry] = Object.entries(parse(`[${name}]`)); entry; [entry] = Object.entries(entry[1])) keys.push(entry[0]);
  return keys;
}

const isOpenTable = (value: unknown): value is TomlTable =>
  typeof value === "object" && !Array.isArray(value) && !(mark in (value as TomlTable));

function definedTwice(key: string): never {
  throw new ShellError(`the key ${preview(key)} is defined twice`);
}

/** Puts tables in their places, by TOML's rules on what may be added to. */
class TableTree {
  readonly root: TomlTable = Object.create(null);
  /** Tables such as `a` after `[a.b]`, which may still be defined. */
  private readonly implied = new Set<unknown>();
  /** The arrays that `[[name]]` made. */
  private readonly arrays = new Set<unknown>();

  add(keys: string[], isItem: boolean | undefined, table: TomlTable): void {
    checkDepth(keys.length);
    const last = keys.pop() as string;
    const parent = keys.reduce((outer, key) => this.enter(outer, key), this.root);
    if (!isItem) this.define(parent, last, table);
    else if (this.arrays.has(parent[last])) (parent[last] as TomlTable[]).push(table);
    else {
      this.define(parent, last, [table]);
      this.arrays.add(parent[last]);
    }
  }

  private enter(parent: TomlTable, key: string): TomlTable {
    if (parent[key] === undefined) {
      parent[key] = Object.create(null);
      this.implied.add(parent[key]);
    }
    const known = parent[key];
    if (isOpenTable(known)) return known;
    return this.arrays.has(known) ? ((known as TomlTable[]).at(-1) as TomlTable) : definedTwice(key);
  }

  private define(parent: TomlTable, key: string, value: TomlTable[string]): void {
    const known = parent[key];
    if (known === undefined) parent[key] = value;
    else if (isOpenTable(value) && this.implied.delete(known)) {
      for (const [inner, item] of Object.entries(value)) this.define(known as TomlTable, inner, item);
    } else definedTwice(key);
  }
}

/** The parser keeps about 300 bytes for each key until it ends, so it is given one table at a time. */
function read(text: string): string[] {
  const tree = new TableTree();
  let tables = 0;
  for (const { start, name, isItem, body } of sectionsOf(text)) {
    tables += 1 + countOf(body, "{");
    if (tables > mostEntries || (body.length > mostEntries && countOf(body, "=") > mostEntries)) {
      throw new ShellError(`it has over ${mostEntries} tables, or keys in one table`, { hint: "Split it first." });
    }
    try {
      const table = parse(body, { integersAsBigInt: "asNeeded", maxDepth });
      if (name === undefined) Object.assign(tree.root, table);
      else tree.add(keysOf(name), isItem, table);
    } catch (error) {
      if (!(error instanceof TomlError || error instanceof ShellError)) throw error;
      const line = lineAt(text, start) + (error instanceof TomlError ? error.line - 1 : 0);
      throw new ShellError(`line ${line}: ${/document: (.*)/.exec(error.message)?.[1] ?? error.message}`);
    }
  }
  return [jsonOf(tree.root, 0)];
}

export const toml: Codec = {
  read,
  edit: editToml,
  write: (value) => sections(value as Mapping, "", false).join("\n"),
  objection: (value) => (value instanceof Map ? undefined : 'TOML needs a map around this result, as in {"items": .}'),
};

import { parse, TomlError } from "smol-toml";
import { ShellError } from "../../../runtime/errors.js";
import type { Codec } from "./codec.js";
import { editToml } from "./toml-edit.js";
import { sections } from "./toml-write.js";
import { checkDepth, type Mapping, maxDepth } from "./value.js";

/** Strings and comments, which are skipped, or else a value that is a float, a date or a time. */
const token =
  /"""[\s\S]*?(?<!\\)(?:\\\\)*"{3,5}|'''[\s\S]*?'{3,5}|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*'|#.*|^[ \t]*\[+[\d.-]+\]+[ \t]*$|(?<![\w.:+-])([-+]?(?:\d[\d_]*[.eE:-][\w.:+-]*(?: \d\d:[\w.:+-]*)?|inf|nan))(?=[ \t]*(?:[,\]}#\r\n]|$))/gm;
/** Starts a string that stands for such a value. */
const mark = "\uf8fe";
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
  return `{${Object.entries(value as object)
    .map(([key, item]) => `${JSON.stringify(key.replace(mark, ""))}:${jsonOf(item, depth + 1)}`)
    .join(",")}}`;
}

/** The parser would respell `1.10` and dates, so they pass through it as marked strings. */
function read(text: string): string[] {
  const marked = text.replace(token, (whole, literal) => (literal ? `"${mark}${literal}"` : whole));
  try {
    return [jsonOf(parse(marked, { integersAsBigInt: "asNeeded", maxDepth }), 0)];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new ShellError(`line ${error.line}: ${/(?:document: )(.*)/.exec(error.message)?.[1] ?? error.message}`);
  }
}

export const toml: Codec = {
  read,
  edit: editToml,
  write: (value) => sections(value as Mapping, "", false).join("\n"),
  objection: (value) => (value instanceof Map ? undefined : 'TOML needs a map around this result, as in {"items": .}'),
};

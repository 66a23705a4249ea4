import { isDeepStrictEqual } from "node:util";
import { isObject, listOf, valueAt } from "../../../bash/text/json.js";
import { isToml, parseDocument } from "../document.js";
import { ConfigError } from "../errors.js";
import { editJson } from "./json.js";
import { withValueAt } from "./splice.js";
import { editToml } from "./toml.js";

/** Sets the key to `value`, or removes it if there is none. Or else adds an item to the list there, or drops one. */
export interface KeyChange {
  key: string[];
  value?: unknown;
  add?: unknown;
  drop?: unknown;
  /** A value that is already there stays. */
  unlessSet?: boolean;
}

export interface Edit extends KeyChange {
  path: string;
}

function valueAfter(old: unknown, { value, add, drop, unlessSet }: KeyChange): unknown {
  if (unlessSet && old !== undefined) return old;
  const items = listOf(old);
  if (add !== undefined) return items.some((item) => isSame(item, add)) ? old : [...items, add];
  return drop === undefined ? value : old && items.filter((item) => !isSame(item, drop));
}

/** Parsers differ in their objects' prototypes, and a TOML table that loses its last key may vanish. */
function isSame(one: unknown, other: unknown): boolean {
  const isEmpty = (item: unknown): boolean =>
    item === undefined || (isObject(item) && Object.values(item).every(isEmpty));
  const plain = (value: unknown): unknown =>
    JSON.parse(JSON.stringify([value], (_, item) => (isEmpty(item) ? undefined : item)));
  return isDeepStrictEqual(one, other) || isDeepStrictEqual(plain(one), plain(other));
}

/**
 * Changes the text of a JSON, JSONC or TOML file, and leaves its comments and layout alone.
 * Gives the new text, and the changes that would take it back.
 */
export async function editText(
  path: string,
  before: string,
  changes: KeyChange[],
): Promise<{ text: string; undo: KeyChange[] }> {
  const mark = before.startsWith("\uFEFF") ? "\uFEFF" : "";
  const newline = before.includes("\r\n") ? "\r\n" : "\n";
  const undo: KeyChange[] = [];
  let text = before.slice(mark.length);
  let document: unknown = await parseDocument(path, text);
  for (const change of changes) {
    const { key, add } = change;
    const old = valueAt(document, key);
    const value = valueAfter(old, change);
    if (isSame(old, value)) continue;
    text = (isToml(path) ? editToml : editJson)(text, key, value, newline);
    document = withValueAt(document, key, value);
    undo.unshift(add === undefined ? { key, value: old, unlessSet: value === undefined } : { key, drop: add });
  }
  if (undo.length > 0 && !isSame(await parseDocument(path, text).catch(() => undefined), document)) {
    const keys = [...new Set(undo.map(({ key }) => key.join(".")))].join(", ");
    throw new ConfigError(`it is written in a way that mcpsh cannot change safely. Edit these by hand: ${keys}.`);
  }
  return { text: mark + text, undo };
}

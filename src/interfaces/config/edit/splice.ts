import { isObject, valueAt } from "../../../bash/text/json.js";

/** Removes part of a text, and with it the line if nothing else stands there. */
export function cut(text: string, start: number, end: number): string {
  const lineStart = text.lastIndexOf("\n", start - 1) + 1;
  const rest = /^[ \t]*(\r?\n|$)/.exec(text.slice(end));
  const isAlone = rest && text.slice(lineStart, start).trim() === "";
  return isAlone ? text.slice(0, lineStart) + text.slice(end + rest[0].length) : text.slice(0, start) + text.slice(end);
}

/** A copy of `outer` that has the value under these keys. */
export function withValueAt(outer: unknown, [name, ...rest]: readonly string[], value: unknown): unknown {
  if (name === undefined) return value;
  return { ...(isObject(outer) && outer), [name]: withValueAt(valueAt(outer, [name]), rest, value) };
}

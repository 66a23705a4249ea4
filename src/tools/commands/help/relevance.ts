import type { Shape } from "../schema/shape.js";

const saysReadOnly = /(^|[.(] ?)(read[- ]?only|output only)\b(?! (mode|access|if|when))/i;
const timestamp = /^(created|updated|(last_?)?modified)_?(at|on|by|date|time|date_?time)$/i;

export function wordsOf(text: string): string[] {
  return text
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u);
}

/** Generated schemas use one type for what a server takes and what it gives back. */
export function isSetByServer(name: string, field: Shape): boolean {
  const description = String(field.keyword("description")).slice(0, 2000);
  return field.keyword("readOnly") === true || timestamp.test(name) || saysReadOnly.test(description);
}

/** How well an optional field suits an example. From 2 up, it is worth adding to one that is valid without it. */
export function appealOf(name: string, field: Shape, holder: Shape, mentioned: ReadonlySet<string>): number {
  if (name === "id" || isSetByServer(name, field)) return -1;
  const isHeadline = /^(display_?)?(name|title|subject|text)$/i.test(name);
  // Switches and choices are plain from their own lines, and a part of a large object is seldom a valid one.
  if (mentioned.size === 0 || field.types.has("boolean") || field.keyword("enum") || !isSmall(field, 2))
    return Number(isHeadline);
  const words = wordsOf(name).filter((word) => word.length > 2);
  const isMentioned = words.length > 0 && words.every((word) => mentioned.has(word));
  const isPair = holder.properties.size === 2;
  return isHeadline && !isPair ? 3 : isMentioned || (isPair && field.is("string") && !isHeadline) ? 2 : 0;
}

function isSmall(shape: Shape, depth: number): boolean {
  const { properties } = shape.is("array") ? shape.items : shape;
  return properties.size <= 4 && (depth === 1 || [...properties.values()].every((field) => isSmall(field, depth - 1)));
}

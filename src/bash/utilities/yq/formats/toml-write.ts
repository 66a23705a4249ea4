import { ShellError } from "../../../runtime/errors.js";
import { type DataValue, isScalar, type Mapping, scalarText } from "./value.js";

export const keyText = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));

export function inline(value: DataValue): string {
  if (value === null)
    throw new ShellError("TOML has no null", { hint: "Drop those first: del(.. | select(. == null))" });
  if (isScalar(value)) return typeof value === "string" ? JSON.stringify(value) : scalarText(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  return value.size === 0
    ? "{}"
    : `{ ${Array.from(value, ([key, item]) => `${keyText(key)} = ${inline(item)}`).join(", ")} }`;
}

export const isTables = (value: DataValue | undefined): value is Mapping[] =>
  Array.isArray(value) && value.length > 0 && value.every((item) => item instanceof Map);

/** A table's own values come before the tables inside it, or they would be read as part of the last of those. */
export function sections(table: Mapping, name: string, isItem: boolean): string[] {
  let own = "";
  const inner: string[][] = [];
  for (const [key, value] of table) {
    const path = (name && `${name}.`) + keyText(key);
    if (value instanceof Map) inner.push(sections(value, path, false));
    else if (isTables(value)) inner.push(value.flatMap((item) => sections(item, path, true)));
    else own += `${keyText(key)} = ${inline(value)}\n`;
  }
  const heading = isItem ? `[[${name}]]\n` : name && (own || inner.length === 0) ? `[${name}]\n` : "";
  return [heading + own, ...inner.flat()].filter(Boolean);
}

import { clip, firstSentence } from "../../../bash/text/prose.js";
import type { CatalogTool } from "../../catalog/names.js";
import { flagFor } from "../arguments/names.js";
import { outline, typeText } from "../schema/notation.js";
import { type Shape, shapeOf } from "../schema/shape.js";

const maxSummary = 100;
const maxInline = 70;

export function summaryOf({ definition }: CatalogTool, max = maxSummary): string {
  return firstSentence(definition.description, max) || firstSentence(definition.title, max);
}

/** Whether the flag's value has to be written as JSON. */
export function takesJson(shape: Shape): boolean {
  if (shape.isAny) return false;
  const { items, tuple } = shape;
  const hasNestedItems = tuple.length > 0 || (!items.isAny && (items.types.has("object") || items.types.has("array")));
  return shape.types.has("object") || (shape.types.has("array") && hasNestedItems);
}

/** What stands for a flag's value in a usage line. */
function placeholder(shape: Shape, withFields: boolean): string {
  if (takesJson(shape)) {
    const fields = withFields ? [2, 1].map((depth) => outline(shape, depth)) : [];
    return fields.find((text) => text.includes("{") && text.length <= maxInline) ?? "JSON";
  }
  // Not `STR...`, which readers take for several words after one flag.
  if (shape.is("array")) return `'[${placeholder(shape.items, false).replace("JSON", "VALUE")},…]'`;
  const type = typeText(shape, 8).replace(/\|null$/, "");
  const names: Record<string, string> = { string: "STR", integer: "INT", number: "NUM", boolean: "true|false" };
  if (Object.hasOwn(names, type)) return names[type] as string;
  return !shape.isAny && type.length <= maxInline ? type : "VALUE";
}

/** The command with its required flags. */
export function usageOf(tool: CatalogTool, withFields: boolean): string {
  const shape = shapeOf(tool.definition.inputSchema);
  const flags = shape.required.map(
    (name) => `${flagFor(shape, name)} ${placeholder(shape.properties.get(name) as Shape, withFields)}`,
  );
  return [tool.name, ...flags].join(" ");
}

export function listingLine(tool: CatalogTool): string {
  return `${tool.name}  ${summaryOf(tool, 80)}`.trimEnd();
}

/** Enough to call a simple tool: its required flags, the names of a few others, and what it does. */
export function callableLine(tool: CatalogTool): string {
  const shape = shapeOf(tool.definition.inputSchema);
  const optional = [...shape.properties.keys()].filter((name) => !shape.required.includes(name));
  const named = optional.slice(0, 5).map((name) => flagFor(shape, name));
  const others =
    optional.length > 0 ? ` [${clip(named.join(" "), 90)}${optional.length > named.length ? " …" : ""}]` : "";
  return `${clip(usageOf(tool, true), tool.name.length + 300)}${others}  ${summaryOf(tool)}`.trimEnd();
}

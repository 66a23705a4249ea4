import { clip, firstSentence } from "../../../bash/text/prose.js";
import type { CatalogTool } from "../../catalog/names.js";
import { flagFor } from "../arguments/names.js";
import { outline, typeText } from "../schema/notation.js";
import { type Shape, shapeOf } from "../schema/shape.js";

const maxSummary = 100;
const maxInline = 70;
const maxChoicesChars = 45;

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

/** An optional flag, with what a reader could not guess: its few choices, or a limit that holds unasked. */
function optionalFlag(root: Shape, name: string): string {
  const field = root.properties.get(name) as Shape;
  const flag = flagFor(root, name);
  const preset = field.keyword("default");
  if (typeof preset === "number" && preset > 1) return `${flag}=${preset}`;
  const choices = field.keyword("enum") ? placeholder(field, false) : "";
  return choices.includes("|") && choices.length <= maxChoicesChars ? `${flag} ${choices}` : flag;
}

/** Enough to call most tools: the required flags, the optional ones that fit, and what it does. The limits are in characters. */
export function callableLine(tool: CatalogTool, { summary = maxSummary, optional = 100 } = {}): string {
  const shape = shapeOf(tool.definition.inputSchema);
  const flags: string[] = [];
  let room = optional;
  for (const name of shape.properties.keys()) {
    if (shape.required.includes(name)) continue;
    const flag = optionalFlag(shape, name);
    room -= flag.length + 1;
    flags.push(room < 0 ? "…" : flag);
    if (room < 0) break;
  }
  const others = flags.length > 0 ? ` [${flags.join(" ")}]` : "";
  return `${clip(usageOf(tool, true), tool.name.length + 300)}${others}  ${summaryOf(tool, summary)}`.trimEnd();
}

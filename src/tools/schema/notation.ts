import type { JsonSchema } from "../../catalog/source.js";
import type { JsonType } from "../json.js";
import { clip, oneLine } from "../prose.js";
import { choicesOf, type Shape, typesOf } from "./shape.js";

const maxNesting = 3;

/** A value from a schema, bare where that cannot mislead. */
export function literal(value: unknown): string {
  const isBare = typeof value === "string" && /^[\p{L}\p{N}_$@*+:./-]+$/u.test(value) && !isTypeName(value);
  return isBare ? value : oneLine(JSON.stringify(value));
}

const isTypeName = (word: string): boolean => /^(string|number|integer|boolean|null|object|any|true|false)$/.test(word);

export function choiceList(choices: readonly unknown[], max: number): string {
  const rest = choices.length - max;
  return rest > 1 ? `${choices.slice(0, max).map(literal).join("|")}|…${rest} more` : choices.map(literal).join("|");
}

/** Such as `string`, `open|closed`, `integer[]` or `[number,number]`. */
export function typeText(shape: Shape, maxChoices: number, nesting = 0): string {
  if (shape.isAny) return "any";
  const choices = [...new Set(shape.branches.flatMap((branch) => choicesOf(branch) ?? []))];
  const names = shape.variants.slice(0, 50).flatMap((variant) => {
    const branch = variant.branches[0] as JsonSchema;
    return choicesOf(branch) ? [] : typesOf(branch).map((type) => typeName(type, variant, maxChoices, nesting));
  });
  const listed = choices.length > 0 ? [choiceList(choices, maxChoices)] : [];
  return [...listed, ...new Set(names)].join("|") || "never";
}

function typeName(type: JsonType, variant: Shape, maxChoices: number, nesting: number): string {
  if (type === "number") return [variant.keyword("type")].flat().includes("number") ? "number" : "integer";
  if (nesting >= maxNesting) return type;
  const inner = (shape: Shape): string => typeText(shape, maxChoices, nesting + 1);
  if (type === "array") {
    if (variant.tuple.length > 0) return `[${variant.tuple.map(inner).join(",")}]`;
    const items = inner(variant.items);
    return items.includes("|") ? `(${items})[]` : `${items}[]`;
  }
  const isMap = type === "object" && variant.properties.size === 0 && !variant.extra.isAny;
  return isMap && variant.extra.types.size > 0 ? `{KEY:${inner(variant.extra)}}` : type;
}

/** Generators write the limits of the number type itself as bounds, which says nothing. */
const isTelling = (bound: unknown): bound is number =>
  typeof bound === "number" && Math.abs(bound) < Number.MAX_SAFE_INTEGER;

function range(low: unknown, high: unknown, unit = ""): string | undefined {
  if (isTelling(low) && isTelling(high)) return low === high ? `${low}${unit}` : `${low}..${high}${unit}`;
  return isTelling(low) ? `>=${low}${unit}` : isTelling(high) ? `<=${high}${unit}` : undefined;
}

/** The format, bounds and pattern of a value, and of its items. */
export function constraints(shape: Shape, maxPattern: number): string[] {
  const own = (from: Shape): (string | false | undefined)[] => {
    const get = (name: string): unknown => from.keyword(name);
    const [format, pattern] = [oneLine(get("format")), oneLine(get("pattern"))];
    return [
      clip(format, 30),
      range(get("minimum"), get("maximum")),
      isTelling(get("exclusiveMinimum")) && `>${get("exclusiveMinimum")}`,
      isTelling(get("exclusiveMaximum")) && `<${get("exclusiveMaximum")}`,
      isTelling(get("multipleOf")) && `multiple of ${get("multipleOf")}`,
      range(get("minLength") || undefined, get("maxLength"), " chars"),
      range(get("minItems") || undefined, get("maxItems"), " items"),
      get("uniqueItems") === true && "unique",
      // A long pattern beside a format only spells the format out.
      pattern && pattern.length <= (format ? 40 : maxPattern) && `/${pattern}/`,
    ];
  };
  const ofItems = shape.types.has("array") && !shape.isAny ? own(shape.items).filter(Boolean).join(" ") : "";
  return [...own(shape), ofItems && `each ${ofItems}`].filter((text): text is string => Boolean(text));
}

/** The fields of a value on one line, such as `{id,tags:[],owner:{name}}`. */
export function outline(shape: Shape, depth: number): string {
  if (shape.isAny) return "";
  if (shape.properties.size === 0)
    return shape.types.has("array")
      ? `[${depth > 0 ? outline(shape.items, shape.items.properties.size > 0 ? depth : depth - 1) : ""}]`
      : "";
  if (depth === 0) return "{…}";
  const fields = [...shape.properties].slice(0, 40).map(([name, field]) => {
    const inner = outline(field, depth - 1);
    return inner ? `${literal(name)}:${inner}` : literal(name);
  });
  return `{${fields.join(",")}${shape.properties.size > fields.length ? ",…" : ""}}`;
}

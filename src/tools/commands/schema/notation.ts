import type { JsonType } from "../../../bash/text/json.js";
import { clip, oneLine } from "../../../bash/text/prose.js";
import type { JsonSchema } from "../../protocol/source.js";
import { choicesOf, type Shape, typesOf } from "./shape.js";

const maxNesting = 3;
const maxOutlined = 30;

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
  if (type === "number") return /number|float/i.test(String(variant.keyword("type"))) ? "number" : "integer";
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
const isTelling = (bound: unknown): bound is number => typeof bound === "number" && Math.abs(bound) < 2 ** 31 - 1;

function range(low: unknown, high: unknown, unit = ""): string | undefined {
  if (isTelling(low) && isTelling(high)) return low === high ? `${low}${unit}` : `${low}..${high}${unit}`;
  return isTelling(low) ? `>=${low}${unit}` : isTelling(high) ? `<=${high}${unit}` : undefined;
}

const exclusive = (sign: string, bound: unknown): string | false => isTelling(bound) && `${sign}${bound}`;

/** The format, bounds and pattern of a value, and of its items. */
export function constraints(shape: Shape, maxPattern: number): string[] {
  const own = (from: Shape): (string | false | undefined)[] => {
    const get = (name: string): unknown => from.keyword(name);
    const [format, pattern] = [oneLine(get("format")), oneLine(get("pattern"))];
    // In draft-04 these are switches on `minimum` and `maximum`.
    const [above, below] = [get("exclusiveMinimum"), get("exclusiveMaximum")];
    return [
      clip(format, 30),
      range(above === true ? undefined : get("minimum"), below === true ? undefined : get("maximum")),
      exclusive(">", above === true ? get("minimum") : above),
      exclusive("<", below === true ? get("maximum") : below),
      isTelling(get("multipleOf")) && `multiple of ${get("multipleOf")}`,
      range(Number(get("minLength")) > 1 ? get("minLength") : undefined, get("maxLength"), " chars"),
      range(get("minItems") || undefined, get("maxItems"), " items"),
      get("uniqueItems") === true && "unique",
      // A long pattern beside a format only spells the format out.
      pattern && pattern.length <= (format ? 40 : maxPattern) && `/${pattern}/`,
    ];
  };
  const ofItems = shape.types.has("array") && !shape.isAny ? own(shape.items).filter(Boolean).join(" ") : "";
  return [...own(shape), ofItems && `each ${ofItems}`].filter((text): text is string => Boolean(text));
}

/** The patterns that the keys of an object may match, each as `/PATTERN/`. */
export function keyPatterns(shape: Shape): string[] {
  return Object.keys(shape.keyword("patternProperties") ?? {}).map((pattern) => `/${oneLine(pattern)}/`);
}

/** The fields of a value on one line, such as `{id,tags?:[],owner:{name}}`. Plain values give nothing. */
export function outline(shape: Shape, depth: number, marksOptional = true): string {
  if (shape.isAny) return "";
  const forms = shape.variants.filter((variant) => variant.properties.size > 0);
  if (forms.length === 0) {
    if (!shape.types.has("array") || shape.types.has("string")) return "";
    const { items } = shape;
    return `[${items.properties.size > 0 ? outline(items, depth, marksOptional) : ""}]`;
  }
  if (depth === 0) return "{…}";
  const fieldsOf = ({ properties, required }: Shape): string => {
    const fields = [...properties].slice(0, maxOutlined).map(([name, field]) => {
      const choices = field.branches.flatMap(choicesOf);
      const inner =
        choices.length === 1 && choices[0] !== undefined
          ? literal(choices[0])
          : outline(field, depth - 1, marksOptional);
      return `${literal(name)}${marksOptional && !required.includes(name) ? "?" : ""}${inner && `:${inner}`}`;
    });
    return `{${fields.join(",")}${properties.size > fields.length ? ",…" : ""}}`;
  };
  return `${forms.slice(0, 3).map(fieldsOf).join("|")}${forms.length > 3 ? "|…" : ""}`;
}

import type { JsonSchema } from "../../catalog/source.js";
import { isObject, listOf } from "../json.js";
import { choicesOf, type Shape } from "../schema/shape.js";

const maxDepth = 8;
const maxParts = 300;

const formats = new Map([
  ["date", "2030-01-31"],
  ["date-time", "2030-01-31T09:00:00Z"],
  ["time", "09:00:00Z"],
  ["email", "a@example.com"],
  ["uri", "https://example.com"],
  ["uuid", "123e4567-e89b-42d3-a456-426614174000"],
  ["json", "{}"],
]);

/** Which optional field makes the most natural example. */
const appeal = (name: string): number =>
  /^(display_?)?(name|title|subject|text)$/i.test(name) ? 1 : name === "id" ? -1 : 0;

/** A small value that fits the shape, or `undefined` if none is sure to, as where a `pattern` has to be met. */
export function exampleOf(shape: Shape): unknown {
  let parts = 0;

  const sample = (of: Shape, depth: number): unknown => {
    if (depth > maxDepth || ++parts > maxParts) return undefined;
    const isStructured = ({ types, isAny }: Shape): number =>
      Number(!isAny && (types.has("object") || types.has("array")));
    const variants = of.variants.toSorted((left, right) =>
      depth === 0 ? isStructured(right) - isStructured(left) : 0,
    );
    for (const variant of variants) {
      const value = sampleVariant(variant, depth);
      if (value !== undefined) return value;
    }
    return undefined;
  };

  const sampleVariant = (variant: Shape, depth: number): unknown => {
    const branch = variant.branches[0] as JsonSchema;
    const { types } = variant;
    const choices = choicesOf(branch);
    if (choices) return choices[0];
    if (branch.not || branch.if || branch.contains || branch.dependentRequired) return undefined;
    if (types.has("string")) return sampleString(branch);
    if (types.has("number")) return sampleNumber(branch);
    if (types.has("boolean")) return true;
    if (types.has("array")) return sampleArray(variant, branch, depth);
    return types.has("object") ? sampleObject(variant, branch, depth) : null;
  };

  const sampleArray = (variant: Shape, { minItems = 0, uniqueItems }: JsonSchema, depth: number): unknown => {
    const { tuple, items } = variant;
    const length = Math.max(Number(minItems), tuple.length, 1);
    if (length > 10 || (uniqueItems && length > 1)) return undefined;
    const values = Array.from({ length }, (_, at) => sample(tuple[at] ?? items, depth + 1));
    return values.includes(undefined) ? undefined : values;
  };

  const sampleObject = (variant: Shape, branch: JsonSchema, depth: number): unknown => {
    const entryFor = (name: string): [string, unknown] => [
      name,
      sample(variant.properties.get(name) as Shape, depth + 1),
    ];
    const entries = variant.required.map(entryFor);
    if (entries.some(([, value]) => value === undefined)) return undefined;
    const wanted = Math.max(Number(branch.minProperties ?? 0), depth < 3 ? 1 : 0);
    for (const [name, field] of [...variant.properties].sort(([left], [right]) => appeal(right) - appeal(left))) {
      const isOffered = !variant.required.includes(name) && field.keyword("readOnly") !== true;
      const entry = entries.length < wanted && isOffered ? entryFor(name) : undefined;
      if (entry?.[1] !== undefined) entries.push(entry);
    }
    const takesAnyKey =
      !branch.patternProperties && !(isObject(branch.propertyNames) && branch.propertyNames.type !== "string");
    const extra = variant.properties.size === 0 && takesAnyKey ? sample(variant.extra, depth + 1) : undefined;
    if (extra !== undefined) entries.push(["key", extra]);
    return entries.length >= Number(branch.minProperties ?? 0) ? Object.fromEntries(entries) : undefined;
  };

  return sample(shape, 0);
}

function sampleString(branch: JsonSchema): string | undefined {
  const given = [...listOf(branch.examples), branch.default].find((value) => typeof value === "string" && value !== "");
  const known = (given as string | undefined) ?? formats.get(branch.format as string);
  if (known !== undefined || branch.pattern) return known;
  const length = Math.max(1, Number(branch.minLength ?? 1));
  return length <= 40 ? "x".repeat(length) : undefined;
}

function sampleNumber(branch: JsonSchema): number | undefined {
  const bound = (name: string, absent: number): number => (typeof branch[name] === "number" ? branch[name] : absent);
  const step = bound("multipleOf", 1);
  const [min, above] = [bound("minimum", -Infinity), bound("exclusiveMinimum", -Infinity)];
  const [max, below] = [bound("maximum", Infinity), bound("exclusiveMaximum", Infinity)];
  return [step, Math.ceil(min / step) * step, (Math.floor(above / step) + 1) * step, 0, -step].find(
    (value) => value >= min && value > above && value <= max && value < below,
  );
}

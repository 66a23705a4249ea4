import { isObject, listOf } from "../../../bash/text/json.js";
import type { JsonSchema } from "../../protocol/source.js";
import { choicesOf, type Shape } from "../schema/shape.js";
import { type DescribedField, excludeEachOther } from "./exclusions.js";
import { appealOf, wordsOf } from "./relevance.js";

const maxDepth = 8;
const maxParts = 300;
const maxFields = 5;
const maxProse = 4000;
const interlocking = ["maxProperties", "dependencies", "dependentSchemas"];

const formats = new Map([
  ["date", "2030-01-31"],
  ["date-time", "2030-01-31T09:00:00Z"],
  ["time", "09:00:00Z"],
  ["email", "a@example.com"],
  ["uri", "https://example.com"],
  ["uuid", "123e4567-e89b-42d3-a456-426614174000"],
  ["json", "{}"],
]);

/** For strings without a format, by the end of their path. */
const formatsByName: [RegExp, string][] = [
  [/date_?time$/i, "2030-01-31T09:00:00"],
  [/time_?zone$/i, "UTC"],
  [/email(_?address)?(\.address)?$/i, "a@example.com"],
];

/**
 * A small value that fits the shape, or `undefined` if none is sure to, as where a `pattern` has to be met.
 * It includes optional fields that `about`, the tool's description, speaks of.
 */
export function exampleOf(shape: Shape, about: string): unknown {
  const mentioned = new Set(wordsOf(about).filter(Boolean));
  let parts = 0;

  const sample = (of: Shape, path: string[]): unknown => {
    if (path.length > maxDepth || ++parts > maxParts) return undefined;
    const isStructured = ({ types, isAny }: Shape): number =>
      Number(!isAny && (types.has("object") || types.has("array")));
    const variants = of.variants.toSorted((left, right) =>
      path.length === 0 ? isStructured(right) - isStructured(left) : 0,
    );
    for (const variant of variants) {
      const value = sampleVariant(variant, path, variants.length === 1);
      if (value !== undefined) return value;
    }
    return undefined;
  };

  const sampleVariant = (variant: Shape, path: string[], isPlain: boolean): unknown => {
    const branch = variant.branches[0] as JsonSchema;
    const { types } = variant;
    const choices = choicesOf(branch);
    if (choices) return choices[0];
    if (branch.not || branch.if || branch.contains || branch.dependentRequired) return undefined;
    if (types.has("string")) return sampleString(branch, path);
    if (types.has("number")) return sampleNumber(branch);
    if (types.has("boolean")) return true;
    if (types.has("array")) return sampleArray(variant, branch, path);
    return types.has("object") ? sampleObject(variant, branch, path, isPlain) : null;
  };

  const sampleArray = (variant: Shape, { minItems = 0, uniqueItems }: JsonSchema, path: string[]): unknown => {
    const { tuple, items } = variant;
    const length = Math.max(Number(minItems), tuple.length, 1);
    if (length > 10 || (uniqueItems && length > 1)) return undefined;
    const values = Array.from({ length }, (_, at) => sample(tuple[at] ?? items, [...path, ""]));
    return values.includes(undefined) ? undefined : values;
  };

  const sampleObject = (variant: Shape, branch: JsonSchema, path: string[], isPlain: boolean): unknown => {
    const entryFor = (name: string): [string, unknown] => [
      name,
      sample(variant.properties.get(name) as Shape, [...path, name]),
    ];
    const entries = variant.required.map(entryFor);
    if (entries.some(([, value]) => value === undefined)) return undefined;
    const least = Math.max(Number(branch.minProperties ?? 0), path.length < 4 ? 1 : 0);
    // Where fields depend on one another, each one more could break the example.
    const most = !isPlain || interlocking.some((keyword) => keyword in branch) ? least : maxFields;
    const offered = [...variant.properties]
      .slice(0, maxParts)
      .filter(([name]) => !variant.required.includes(name))
      .map(([name, field]) => ({ name, appeal: appealOf(name, field, variant, mentioned) }))
      .sort((left, right) => right.appeal - left.appeal);
    const described = (name: string): DescribedField => ({
      name,
      description: proseOf(variant.properties.get(name) as Shape),
    });
    const prose = [about.slice(0, maxProse), proseOf(shape), proseOf(variant)].join("\n\n");
    const clashes = (name: string): boolean =>
      entries.some(([other]) => excludeEachOther(described(name), described(other), prose));
    for (const { name, appeal } of offered) {
      const entry = entries.length < (appeal > 1 ? most : least) && !clashes(name) ? entryFor(name) : undefined;
      if (entry?.[1] !== undefined) entries.push(entry);
    }
    const takesAnyKey =
      !branch.patternProperties && !(isObject(branch.propertyNames) && branch.propertyNames.type !== "string");
    const extra = variant.properties.size === 0 && takesAnyKey ? sample(variant.extra, [...path, "key"]) : undefined;
    if (extra !== undefined) entries.push(["key", extra]);
    return entries.length >= Number(branch.minProperties ?? 0) ? Object.fromEntries(entries) : undefined;
  };

  return sample(shape, []);
}

const proseOf = (shape: Shape): string => String(shape.keyword("description") ?? "").slice(0, maxProse);

function sampleString(branch: JsonSchema, path: string[]): string | undefined {
  const given = [...listOf(branch.examples), branch.default].find((value) => typeof value === "string" && value !== "");
  const known = (given as string | undefined) ?? formats.get(branch.format as string);
  if (known !== undefined || branch.pattern) return known;
  const byName = formatsByName.find(([ending]) => ending.test(path.join(".")))?.[1];
  if (byName && !branch.minLength && !branch.maxLength) return byName;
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

import { isObject, type JsonObject, typeOf } from "../../../bash/text/json.js";

type Test = (rule: unknown, value: unknown, schema: JsonObject, depth: number) => boolean;

const deepest = 4;
const always: Test = () => true;
const bound =
  (measure: (value: unknown) => number | false, holds: (size: number, limit: number) => boolean): Test =>
  (limit, value) => {
    const size = measure(value);
    return size === false || (typeof limit === "number" && holds(size, limit));
  };
const atLeast = (size: number, limit: number): boolean => size >= limit;
const atMost = (size: number, limit: number): boolean => size <= limit;
const amount = (value: unknown): number | false => typeof value === "number" && value;
const items = (value: unknown): number | false => Array.isArray(value) && value.length;
const hasType = (name: unknown, value: unknown): boolean =>
  name === "integer" ? Number.isInteger(value) : name === typeOf(value);

const tests = new Map<string, Test>([
  ...["$schema", "title", "description", "default", "examples", "format"].map((name): [string, Test] => [name, always]),
  ["type", (type, value) => (Array.isArray(type) ? type.some((name) => hasType(name, value)) : hasType(type, value))],
  ["enum", (choices, value) => Array.isArray(choices) && choices.includes(value)],
  ["minimum", bound(amount, atLeast)],
  ["maximum", bound(amount, atMost)],
  ["minItems", bound(items, atLeast)],
  ["maxItems", bound(items, atMost)],
  // A character may take two units.
  ["minLength", bound((value) => typeof value === "string" && Math.ceil(value.length / 2), atLeast)],
  ["maxLength", bound((value) => typeof value === "string" && value.length, atMost)],
  ["anyOf", (all, value, _, depth) => Array.isArray(all) && all.some((one) => surelyFits(one, value, depth + 1))],
  [
    "items",
    (item, value, _, depth) => !Array.isArray(value) || value.every((each) => surelyFits(item, each, depth + 1)),
  ],
  [
    "required",
    (names, value) => !isObject(value) || (Array.isArray(names) && names.every((name) => Object.hasOwn(value, name))),
  ],
  [
    "properties",
    (properties, value, _, depth) =>
      !isObject(value) ||
      (isObject(properties) &&
        Object.keys(value).every(
          (key) => Object.hasOwn(properties, key) && surelyFits(properties[key], value[key], depth + 1),
        )),
  ],
  // The test of `properties` lets no other key through.
  ["additionalProperties", (_, __, schema) => "properties" in schema],
]);

/**
 * Whether a value is plainly valid. False means only that a validator must look. Most calls are plain,
 * and loading the validator and compiling a schema takes longer than hundreds of them.
 */
export function surelyFits(schema: unknown, value: unknown, depth = 0): boolean {
  if (!isObject(schema) || depth > deepest) return false;
  for (const keyword in schema) if (!tests.get(keyword)?.(schema[keyword], value, schema, depth)) return false;
  return true;
}

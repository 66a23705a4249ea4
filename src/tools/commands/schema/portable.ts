import { isObject, type JsonObject, setOwn } from "../../../bash/text/json.js";
import type { JsonSchema } from "../../protocol/source.js";
import { resolveRef } from "./branches.js";

const typeNames = ["string", "number", "integer", "boolean", "null", "array", "object"];
const words = (text: string): Set<string> => new Set(text.split(" "));

const schemaMaps = words("properties patternProperties dependentSchemas");
const schemaLists = words("allOf anyOf oneOf prefixItems");
const subschemas = words(
  "items unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames not if then else",
);
const numeric = words(
  "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains",
);

const isNames = (value: unknown): boolean => Array.isArray(value) && value.every((name) => typeof name === "string");

/** The keywords that are copied as they are, with the test that their value must pass. */
const plain = new Map<string, (value: unknown) => boolean>([
  ["type", (value) => [value].flat().every((type) => typeNames.includes(type as string))],
  ["enum", (value) => Array.isArray(value) && value.length > 0],
  ["const", () => true],
  ["required", isNames],
  ["dependentRequired", isObject],
  ["dependencies", (value) => isObject(value) && Object.values(value).every(isNames)],
  ["uniqueItems", (value) => value === true],
  ["pattern", (value) => typeof value === "string"],
  ["description", (value) => typeof value === "string"],
]);

/**
 * A copy of a schema of any dialect as well-formed JSON Schema 2020-12, in which every `$ref` is `#/$defs/NAME`.
 * What is malformed, unknown or outside the schema is left out, so the rest can still be checked.
 */
export function portable(root: JsonSchema): JsonSchema {
  const names = new Map<unknown, string>();
  const taken = new Set<string>();

  const refTo = (ref: string): string | undefined => {
    const target = resolveRef(root, ref);
    if (!isObject(target)) return undefined;
    if (!names.has(target)) {
      const stem = /[A-Za-z]\w*$/.exec(ref.slice(-60))?.[0] ?? "Part";
      const name = taken.has(stem) ? `${stem}_${names.size}` : stem;
      names.set(target, name);
      taken.add(name);
    }
    return `#/$defs/${names.get(target)}`;
  };

  const convert = (keyword: string, value: unknown): unknown => {
    if (keyword === "$ref") return typeof value === "string" ? refTo(value) : undefined;
    if (subschemas.has(keyword)) return value === undefined ? undefined : copy(value);
    if (schemaLists.has(keyword)) return Array.isArray(value) && value.length > 0 ? value.map(copy) : undefined;
    if (schemaMaps.has(keyword) && isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([name, schema]) => [name, copy(schema)]));
    }
    return (numeric.has(keyword) ? typeof value === "number" : plain.get(keyword)?.(value)) ? value : undefined;
  };

  const copy = (schema: unknown): JsonSchema | boolean => {
    if (!isObject(schema)) return schema !== false;
    const result: JsonObject = {};
    for (const [keyword, value] of Object.entries(modernised(schema))) {
      const converted = convert(keyword, value);
      if (converted !== undefined) result[keyword] = converted;
    }
    return schema.nullable === true ? { anyOf: [result, { type: "null" }] } : result;
  };

  const result = copy(root) as JsonSchema;
  const $defs: JsonObject = {};
  // The loop also meets the targets that are found while it runs.
  for (const [target, name] of names) setOwn($defs, name, copy(target));
  return names.size > 0 ? { ...result, $defs } : result;
}

/** Turns the tuples of draft-07 and the exclusive bounds of draft-04 into today's. */
function modernised(schema: JsonSchema): JsonSchema {
  const { additionalItems, ...modern } = schema;
  if (Array.isArray(schema.items)) Object.assign(modern, { prefixItems: schema.items, items: additionalItems });
  if (schema.exclusiveMinimum === true) modern.exclusiveMinimum = schema.minimum;
  if (schema.exclusiveMaximum === true) modern.exclusiveMaximum = schema.maximum;
  return modern;
}

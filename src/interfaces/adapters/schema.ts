import { Ajv2020 } from "ajv/dist/2020.js";
import { Budget } from "../../bash/runtime/budget.js";
import { fieldsOf, isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { Brancher, resolveRef } from "../../tools/commands/schema/branches.js";
import { portable } from "../../tools/commands/schema/portable.js";
import { validate } from "../../tools/commands/schema/validate.js";
import { mapLongIntegers } from "../../tools/protocol/exact-numbers.js";
import type { JsonSchema } from "../../tools/protocol/source.js";
import { propertyNameRule, safeNames } from "./names.js";

export interface ObjectSchema {
  type: "object";
  properties: JsonObject;
  [keyword: string]: unknown;
}

export interface RepairedSchema {
  schema: ObjectSchema;
  /** The arguments as the tool takes them, or what is wrong with them. */
  restore(args: JsonObject): Promise<JsonObject | string>;
}

/** One of these at the root fails the whole request, at Anthropic or at OpenAI. */
const refusedAtRoot = ["$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const"];
const schemaMaps = ["properties", "patternProperties", "$defs", "definitions"];
const schemaHolders = ["items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf"];
const maxFaults = 5;
const ajv = new Ajv2020();

/** A schema that every provider takes. Where it has to admit more than the tool's own, `restore` applies the tool's own. */
export function repairSchema(original: JsonSchema): RepairedSchema {
  const { $schema: _, ...given } = structuredClone(original);
  const isComposite = refusedAtRoot.some((keyword) => keyword in given);
  const hasSafeNames = [...namesIn(given)].every(([name, safe]) => name === safe);
  // `portable` drops hints such as `default` and `format`, so it is applied only to a schema that needs it.
  const sound = !isComposite && hasSafeNames && isSound(given) ? given : portable(original);
  const flat = isComposite ? flatten(sound) : sound;
  for (const part of partsOf(flat)) if ([part.type].flat().includes("array")) part.items ??= {};

  const names = namesIn(flat);
  const ownNames = new Map([...names].map(([name, safe]) => [safe, name]));
  const required = listOf(flat.required).map((name) => names.get(name as string) ?? name);
  const properties = withKeys(fieldsOf(flat.properties), names);
  return {
    schema: { ...flat, type: "object", properties, ...(required.length > 0 && { required }) },
    async restore(args) {
      const restored = withKeys(args, ownNames);
      if (Object.keys(restored).length < Object.keys(args).length) return "a property is given under two names";
      return (isComposite && (await faultsIn(restored, original))) || restored;
    },
  };
}

function namesIn(schema: JsonSchema): Map<string, string> {
  return safeNames(Object.keys(fieldsOf(schema.properties)), propertyNameRule);
}

function withKeys(object: JsonObject, keys: Map<string, string>): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [keys.get(key) ?? key, value]));
}

function* partsOf(schema: JsonSchema): Generator<JsonSchema> {
  const pending = [schema];
  for (const part of pending) {
    yield part;
    const named = schemaMaps.map((keyword) => part[keyword]).filter(isObject);
    const inner = [...named.flatMap(Object.values), ...schemaHolders.flatMap((keyword) => part[keyword])];
    for (const child of inner) if (isObject(child)) pending.push(child);
  }
}

function isSound(schema: JsonSchema): boolean {
  const resolves = ({ $ref }: JsonSchema): boolean => typeof $ref !== "string" || isObject(resolveRef(schema, $ref));
  return ajv.validateSchema(schema) === true && [...partsOf(schema)].every(resolves);
}

/** One object with the properties of all the alternatives. Its description says which go together. */
function flatten(schema: JsonSchema): JsonSchema {
  const isForObjects = ({ type = "object" }: JsonSchema): boolean => [type].flat().includes("object");
  const branches = new Brancher(schema).branchesOf(schema).filter(isForObjects);
  const choices = new Map<string, Map<string, unknown>>();
  for (const [name, property] of branches.flatMap((branch) => Object.entries(fieldsOf(branch.properties)))) {
    choices.set(name, (choices.get(name) ?? new Map()).set(JSON.stringify(property), property));
  }
  const properties = [...choices].map(([name, forms]) => {
    const anyOf = [...forms.values()];
    return [name, anyOf.length === 1 ? anyOf[0] : { anyOf }];
  });
  const needs = branches.map((branch) => [...new Set(listOf(branch.required))]);
  const required = (needs[0] ?? []).filter((name) => needs.every((names) => names.includes(name)));
  const groups = new Set(needs.map((names) => `(${names.join(", ")})`));
  const advice = groups.size > 1 && `Give one of these sets of properties: ${[...groups].join(" or ")}.`;
  const description = [schema.description, advice].filter(Boolean).join(" ");
  return {
    ...(description && { description }),
    properties: Object.fromEntries(properties),
    required,
    ...(isObject(schema.$defs) && { $defs: schema.$defs }),
  };
}

async function faultsIn(args: JsonObject, schema: JsonSchema): Promise<string | undefined> {
  const violations = await validate(schema, mapLongIntegers(args, Number), JSON.stringify(args).length, new Budget());
  const lines = violations?.map(({ instancePath, message }) => `arguments${instancePath} ${message}`);
  return [...new Set(lines)].slice(0, maxFaults).join("; ");
}

import { getOwn, isObject, listOf, pointerKeys, setOwn } from "../../../bash/text/json.js";
import type { JsonSchema } from "../../protocol/source.js";

const maxBranches = 200;
const maxNesting = 40;
const combining = new Set(
  "$ref $dynamicRef allOf anyOf oneOf then else dependentSchemas dependencies nullable".split(" "),
);

/** What a `$ref` points to within the same schema. Files and URLs are never read. */
export function resolveRef(root: JsonSchema, ref: string): unknown {
  const [base, fragment = ""] = ref.split("#");
  if ((base !== "" && base !== root.$id) || !/^(\/|$)/.test(fragment)) return findNamed(root, ref);
  try {
    return pointerKeys(decodeURIComponent(fragment)).reduce<unknown>((node, key) => getOwn(node as object, key), root);
  } catch {
    return undefined;
  }
}

/** A definition that has named itself with `$id` or `$anchor`. */
function findNamed(root: JsonSchema, ref: string): unknown {
  return [root, ...[root.$defs, root.definitions, root.properties].filter(isObject).flatMap(Object.values)]
    .filter(isObject)
    .find(({ $id, $anchor, $dynamicAnchor }) => $id === ref || `#${$anchor ?? $dynamicAnchor}` === ref);
}

/** Rewrites the parts of one schema as lists of plain alternatives, free of `$ref`, `allOf`, `anyOf` and `oneOf`. */
export class Brancher {
  private readonly root: JsonSchema;
  private readonly known = new WeakMap<JsonSchema, JsonSchema[]>();

  constructor(root: JsonSchema) {
    this.root = root;
  }

  branchesOf(schema: unknown, nesting = 0): JsonSchema[] {
    if (schema === false) return [];
    if (!isObject(schema) || nesting > maxNesting) return [{}];
    if (!Object.keys(schema).some((keyword) => combining.has(keyword))) return [schema];
    const known = this.known.get(schema);
    if (known) return known;
    // A schema that is one of its own alternatives adds nothing to them.
    this.known.set(schema, [{}]);
    const branches = this.expand(schema, (part) => this.branchesOf(part, nesting + 1));
    this.known.set(schema, branches);
    return branches;
  }

  private expand(schema: JsonSchema, branchesOf: (part: unknown) => JsonSchema[]): JsonSchema[] {
    const { $dynamicRef, $ref = $dynamicRef, allOf, anyOf, oneOf, ...own } = schema;
    const factors = [
      ...(typeof $ref === "string" ? [branchesOf(resolveRef(this.root, $ref))] : []),
      ...listOf(allOf).map(branchesOf),
      ...[anyOf, oneOf].filter(Array.isArray).map((choices) => [...new Set(choices.flatMap(branchesOf))]),
    ];
    let branches = [own];
    for (const factor of factors) {
      const left = branches;
      // Past the limit, every alternative of each side is still kept once, so that no property is lost.
      const pairs =
        left.length * factor.length <= maxBranches || left.length === 1
          ? left.flatMap((outer) => factor.map((inner) => merge(outer, inner)))
          : [...left, ...factor];
      branches = pairs.slice(0, 5 * maxBranches);
    }
    const conditional = [
      own.then,
      own.else,
      ...[own.dependentSchemas, own.dependencies].filter(isObject).flatMap(Object.values),
    ];
    const optional = conditional.filter(isObject).flatMap(branchesOf);
    if (optional.length > 0) branches = branches.map((branch) => optional.reduce(withPropertiesOf, branch));
    return own.nullable === true ? [...branches, { type: "null" }] : branches;
  }
}

/** Both schemas at once. The outer one has the last word on descriptions and defaults. */
function merge(outer: JsonSchema, inner: JsonSchema): JsonSchema {
  const merged = { ...inner, ...outer };
  if (outer.type && inner.type) {
    const widened = [inner.type].flat().flatMap((type) => (type === "number" ? [type, "integer"] : [type]));
    const shared = [outer.type].flat().filter((type) => widened.includes(type));
    merged.type = shared.length > 0 ? shared : inner.type;
  }
  if (outer.required && inner.required) merged.required = [...listOf(outer.required), ...listOf(inner.required)];
  if (isObject(outer.items) && isObject(inner.items)) merged.items = { allOf: [outer.items, inner.items] };
  if (isObject(outer.properties) && isObject(inner.properties)) {
    const properties = { ...outer.properties };
    for (const [name, schema] of Object.entries(inner.properties)) {
      setOwn(properties, name, Object.hasOwn(properties, name) ? { allOf: [properties[name], schema] } : schema);
    }
    merged.properties = properties;
  }
  return merged;
}

function withPropertiesOf(branch: JsonSchema, { properties }: JsonSchema): JsonSchema {
  if (!isObject(properties)) return branch;
  const own = branch.properties as JsonSchema | undefined;
  return { ...branch, properties: { ...own, ...properties, ...own } };
}

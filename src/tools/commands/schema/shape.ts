import { isDeepStrictEqual } from "node:util";
import { fieldsOf, isObject, type JsonType, listOf, typeOf } from "../../../bash/text/json.js";
import type { JsonSchema } from "../../protocol/source.js";
import { Brancher } from "./branches.js";

const allTypes: readonly JsonType[] = ["string", "number", "boolean", "null", "array", "object"];
/** Hand-written schemas also use the names of their own language. */
const typesByName = new Map<string, JsonType[]>([
  ...allTypes.map((type): [string, JsonType[]] => [type, [type]]),
  ["integer", ["number"]],
  ["int", ["number"]],
  ["float", ["number"]],
  ["str", ["string"]],
  ["bool", ["boolean"]],
  ["list", ["array"]],
  ["dict", ["object"]],
]);
const shapes = new WeakMap<JsonSchema, Shape>();

export function shapeOf(schema: JsonSchema): Shape {
  let shape = shapes.get(schema);
  if (!shape) {
    const brancher = new Brancher(schema);
    shape = new Shape(brancher.branchesOf(schema), brancher);
    shapes.set(schema, shape);
  }
  return shape;
}

/** The values that one alternative lists, if it lists them. */
export function choicesOf(branch: JsonSchema): unknown[] | undefined {
  return "const" in branch ? [branch.const] : listOf(branch.enum).length > 0 ? listOf(branch.enum) : undefined;
}

export function typesOf(branch: JsonSchema): readonly JsonType[] {
  const named = (name: unknown): JsonType[] => typesByName.get(String(name).toLowerCase()) ?? [];
  const declared = Array.isArray(branch.type) ? branch.type.flatMap(named) : named(branch.type);
  if (declared.length > 0) return allTypes.filter((type) => declared.includes(type));
  const listed = choicesOf(branch)?.map(typeOf);
  if (listed) return allTypes.filter((type) => listed.includes(type));
  if (branch.properties || branch.additionalProperties) return ["object"];
  return branch.items || branch.prefixItems ? ["array"] : allTypes;
}

const tupleOf = (branch: JsonSchema): unknown[] => listOf(branch.prefixItems ?? branch.items);

/** What a value may be, as flags and help need to know it. Parts are worked out on first use, so it may be recursive. */
export class Shape {
  readonly branches: readonly JsonSchema[];
  private readonly brancher: Brancher;
  private knownTypes: Set<JsonType> | undefined;
  private knownProperties: Map<string, Shape> | undefined;
  private knownRequired: string[] | undefined;
  private knownDefaults: Map<string, unknown> | undefined;
  private knownItems: Shape | undefined;

  constructor(branches: readonly JsonSchema[], brancher: Brancher) {
    this.branches = branches;
    this.brancher = brancher;
  }

  get types(): ReadonlySet<JsonType> {
    this.knownTypes ??= new Set(this.branches.flatMap(typesOf));
    return this.knownTypes;
  }

  get isAny(): boolean {
    return this.types.size === allTypes.length;
  }

  /** Whether it is this type alone, or null. */
  is(type: JsonType): boolean {
    return this.types.has(type) && this.types.size === (this.types.has("null") && type !== "null" ? 2 : 1);
  }

  /** A keyword's value in the first alternative that has it. */
  keyword(name: string): unknown {
    return this.branches.find((branch) => branch[name] !== undefined)?.[name];
  }

  /** Each alternative by itself. */
  get variants(): Shape[] {
    return this.branches.length === 1 ? [this] : this.branches.map((branch) => new Shape([branch], this.brancher));
  }

  /** Only the alternatives that pass the test, unless none does. */
  keeping(test: (variant: Shape) => boolean): Shape {
    const kept = this.variants.filter(test).flatMap((variant) => variant.branches);
    return kept.length === 0 || kept.length === this.branches.length ? this : new Shape(kept, this.brancher);
  }

  /** The named properties of all alternatives. */
  get properties(): ReadonlyMap<string, Shape> {
    if (this.knownProperties) return this.knownProperties;
    const schemas = new Map<string, unknown[]>();
    const objects = this.branchesFor("object");
    for (const { properties } of objects) {
      for (const [name, schema] of Object.entries(fieldsOf(properties))) {
        schemas.set(name, [...(schemas.get(name) ?? []), schema]);
      }
    }
    for (const name of objects.flatMap(requiredOf)) if (!schemas.has(name)) schemas.set(name, this.extraSchemas());
    this.knownProperties = new Map([...schemas].map(([name, choices]) => [name, this.anyOf(choices)]));
    return this.knownProperties;
  }

  /** The properties that a caller must give, whichever alternative is meant. */
  get required(): readonly string[] {
    this.knownRequired ??= this.alwaysRequired().filter((name) => !this.defaults.has(name));
    return this.knownRequired;
  }

  /** The properties that every alternative requires, and that can be filled in from their default. */
  get defaults(): ReadonlyMap<string, unknown> {
    if (this.knownDefaults) return this.knownDefaults;
    this.knownDefaults = new Map();
    for (const name of this.alwaysRequired()) {
      const field = this.properties.get(name) as Shape;
      const value = field.keyword("default");
      const isAgreed = field.branches.every((branch) => isDeepStrictEqual(branch.default, value));
      const fits = field.branches.some(
        (branch) => typesOf(branch).includes(typeOf(value)) && choicesOf(branch)?.includes(value) !== false,
      );
      if (isAgreed && fits) this.knownDefaults.set(name, value);
    }
    return this.knownDefaults;
  }

  /** The value of a property that is not named. */
  get extra(): Shape {
    return this.anyOf(this.extraSchemas());
  }

  /** The leading items, where each position has its own schema. */
  get tuple(): Shape[] {
    return tupleOf(this.branchesFor("array")[0] ?? {}).map((schema) => this.anyOf([schema]));
  }

  /** The items after the tuple, if any. */
  get items(): Shape {
    this.knownItems ??= this.anyOf(
      this.branchesFor("array").map(({ items, additionalItems }) => (Array.isArray(items) ? additionalItems : items)),
    );
    return this.knownItems;
  }

  private alwaysRequired(): string[] {
    const [first = [], ...others] = this.branchesFor("object").map(requiredOf);
    return [...new Set(first)].filter((name) => others.every((names) => names.includes(name)));
  }

  private branchesFor(type: JsonType): JsonSchema[] {
    return this.branches.filter((branch) => typesOf(branch).includes(type));
  }

  private extraSchemas(): unknown[] {
    return this.branchesFor("object").flatMap(({ additionalProperties, patternProperties }) =>
      isObject(patternProperties)
        ? [...Object.values(patternProperties), additionalProperties ?? false]
        : [additionalProperties],
    );
  }

  private anyOf(schemas: unknown[]): Shape {
    const { brancher } = this;
    if (schemas.length === 1) return new Shape(brancher.branchesOf(schemas[0]), brancher);
    return new Shape([...new Set(schemas.flatMap((schema) => brancher.branchesOf(schema)))], brancher);
  }
}

function requiredOf(branch: JsonSchema): string[] {
  return listOf(branch.required).filter((name) => typeof name === "string");
}

import { isObject, listOf } from "../../../bash/text/json.js";
import { Checker } from "../../../tools/commands/schema/checker.js";
import { constraints, typeText } from "../../../tools/commands/schema/notation.js";
import { type Shape, shapeOf } from "../../../tools/commands/schema/shape.js";
import type { Answer, JsonSchema } from "../../../tools/protocol/source.js";

export type FieldValue = NonNullable<Answer["content"]>[string];

const maxChoices = 50;
const maxPattern = 80;

export function yesOrNo(line = ""): boolean | undefined {
  return /^\s*(y|yes|true)\s*$/i.test(line) ? true : /^\s*(n|no|false)\s*$/i.test(line) ? false : undefined;
}

/** One field of a server's form. */
export class FormField {
  readonly label: string;
  readonly description: string;
  private readonly schema: JsonSchema;
  private readonly shape: Shape;
  private readonly isRequired: boolean;
  private readonly kind: string;
  private readonly checker: Checker;

  constructor(name: string, schema: JsonSchema, isRequired: boolean) {
    this.schema = schema;
    this.isRequired = isRequired;
    this.shape = shapeOf(schema);
    const type = this.shape.is("boolean") ? "y/n" : typeText(this.shape, maxChoices);
    this.kind = [type, ...constraints(this.shape, maxPattern)].join(", ");
    const fallback = "default" in schema ? ` [${schema.default}]` : "";
    this.label = `${schema.title ?? name} (${this.kind}${isRequired || fallback ? "" : ", optional"})${fallback}`;
    this.description = [schema.description, ...choiceTitles(schema)].join("\n");
    // A pattern is left to the server, since one could take for ever to match.
    this.checker = new Checker(
      JSON.parse(JSON.stringify(schema, (key, value) => (key === "pattern" ? undefined : value))),
    );
  }

  /** An empty line takes the default, or leaves an optional field out. */
  read(line: string): { value?: FieldValue } | { fault: string } {
    if (line === "" && "default" in this.schema) return { value: this.schema.default as FieldValue };
    if (line === "") return this.isRequired ? { fault: "This field is required. Ctrl-D cancels the form." } : {};
    const value = this.parse(line);
    return value !== undefined && this.checker.check(value).length === 0
      ? { value }
      : { fault: `Expected: ${this.kind}` };
  }

  private parse(line: string): FieldValue | undefined {
    if (this.shape.is("boolean")) return yesOrNo(line);
    if (this.shape.is("array")) return line.split(",").map((item) => item.trim());
    if (!this.shape.is("number")) return line;
    return /\d/.test(line) && Math.abs(Number(line)) <= Number.MAX_SAFE_INTEGER ? Number(line) : undefined;
  }
}

/** What each choice stands for, in either of the ways that MCP has to say so. */
function choiceTitles(schema: JsonSchema): string[] {
  if (isObject(schema.items)) return choiceTitles(schema.items);
  const titled = listOf(schema.oneOf ?? schema.anyOf).filter(isObject);
  return [
    ...titled.filter(({ title }) => title).map((choice) => `${choice.const}: ${choice.title}`),
    ...listOf(schema.enumNames).map((title, index) => `${listOf(schema.enum)[index]}: ${title}`),
  ];
}

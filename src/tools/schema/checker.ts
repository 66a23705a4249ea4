import { Ajv2020, type ErrorObject } from "ajv/dist/2020.js";
import type { JsonSchema } from "../../catalog/source.js";
import { isObject } from "../json.js";

/** One way in which a value breaks its schema. */
export type Violation = Pick<ErrorObject, "keyword" | "instancePath" | "params" | "message">;
export type Checker = (value: unknown) => Violation[];

const maxViolations = 2000;

/** Patterns come from many languages. One that JavaScript cannot read is left to the server. */
function lenientRegExp(pattern: string): { test(text: string): boolean } {
  for (const flags of ["u", ""]) {
    // Without `u`, the `\A` or `\p{...}` of another dialect would be read as plain letters.
    if (flags === "" && /\\[AZzpPhQ]|\[:\w+:\]/.test(pattern)) break;
    try {
      return new RegExp(pattern, flags);
    } catch {}
  }
  return /(?:)/;
}

/** Ajv passes over a property named `__proto__`, but not over a pattern that matches it. */
function exposeProto(_key: string, value: unknown): unknown {
  if (isObject(value) && isObject(value.properties) && Object.hasOwn(value.properties, "__proto__")) {
    const schema = Object.getOwnPropertyDescriptor(value.properties, "__proto__")?.value;
    value.patternProperties = { ...(value.patternProperties as object), "^__proto__$": schema };
  }
  return value;
}

/** Takes the JSON text of a portable schema. Formats are not checked: servers disagree on what they allow. */
export function compileChecker(schemaText: string): Checker {
  const ajv = new Ajv2020({
    strict: false,
    allErrors: true,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    inlineRefs: false,
    multipleOfPrecision: 9,
    logger: false,
    code: { optimize: false, regExp: Object.assign(lenientRegExp, { code: "lenientRegExp" }) },
  });
  const validate = ajv.compile(JSON.parse(schemaText, exposeProto) as JsonSchema);
  return (value) => (validate(value) ? [] : (validate.errors ?? []).slice(0, maxViolations));
}

import { compile } from "json-schema-to-typescript-lite";
import { isObject } from "../../../bash/text/json.js";
import { escapeUnseen, oneLine } from "../../../bash/text/prose.js";
import type { JsonSchema } from "../../protocol/source.js";
import { portable } from "../schema/portable.js";

/** The generator knows only the tuples of draft-07, and must be told which objects are free-form. */
function forGenerator(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  if (typeof value.description === "string") value.description = oneLine(value.description).replaceAll("*/", "* /");
  if (value.type === "object" && !value.properties) value.additionalProperties ??= true;
  if (!Array.isArray(value.prefixItems)) return value;
  const { prefixItems, items, ...rest } = value;
  return { ...rest, items: prefixItems, additionalItems: items, minItems: rest.minItems ?? prefixItems.length };
}

/** TypeScript declarations for a schema, the first of them named `name`. */
export async function typeScriptOf(schema: JsonSchema, name: string): Promise<string> {
  const text = await compile(JSON.parse(JSON.stringify(portable(schema)), forGenerator), name, {
    $refOptions: { resolve: { file: false, http: false } },
    additionalProperties: false,
    ignoreMinAndMaxItems: true,
  });
  return `${escapeUnseen(text.replace(/\/\*\*\s+\* (.*)\s+\*\//g, "/** $1 */")).trim()}\n`;
}

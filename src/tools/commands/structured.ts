import type { Budget } from "../../bash/runtime/budget.js";
import { after, each, type Maybe } from "../../bash/runtime/maybe.js";
import { getOwn, isObject, tryJson } from "../../bash/text/json.js";
import { exactJsonOf, structuredJson } from "../protocol/exact-numbers.js";
import type { JsonSchema, ToolResult } from "../protocol/source.js";
import { type Shape, shapeOf } from "./schema/shape.js";

const wrapper = "result";
/** Comparing a longer text with the data would stall the host. One that starts as JSON is taken for its copy. */
const longestCompared = 2 * 1024 * 1024;
const deepest = 100;
const mostCopies = 50;

/** What a result with structured content prints. */
export interface StructuredOutput {
  /** For stdout. */
  data: string;
  /** The texts that say something that the data does not. */
  remarks: string[];
}

/** Python's SDKs wrap any value that is not an object as `{"result": value}`. This is the shape of that value. */
export function wrappedShape(outputSchema: JsonSchema): Shape | undefined {
  const { properties } = shapeOf(outputSchema);
  return properties.size === 1 ? properties.get(wrapper) : undefined;
}

/** The schema of what the command prints. */
export function printedSchema(outputSchema: JsonSchema): JsonSchema {
  const { properties, $defs, definitions } = outputSchema;
  const inner = wrappedShape(outputSchema) && isObject(properties) && properties[wrapper];
  return isObject(inner) ? { ...inner, $defs, definitions } : outputSchema;
}

/** Whether all that `part` says is in `whole`. Servers differ on writing nulls. */
function covers(whole: unknown, part: unknown, depth = 0): boolean {
  if (typeof part !== "object" || part === null) return (whole ?? null) === part;
  if (depth > deepest || typeof whole !== "object" || whole === null) return false;
  if (Array.isArray(part) !== Array.isArray(whole)) return false;
  return Object.entries(part).every(([key, value]) => covers(getOwn(whole, key), value, depth + 1));
}

/** The text without the data that it repeats. */
function remarkIn(text: string, copies: readonly unknown[]): string {
  if (copies.includes(text)) return "";
  if (text.length > longestCompared) return /^\s*[[{]/.test(text) ? "" : text;
  const isCopy = (json: string): boolean => {
    const value = tryJson(json);
    return value !== undefined && copies.some((copy) => covers(copy, value));
  };
  if (isCopy(text)) return "";
  // As in "Found 2 orders:" and then the orders.
  const start = text.search(/[[{]/);
  const end = Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1;
  if (start < 0 || !isCopy(text.slice(start, end))) return text;
  return `${text.slice(0, start).replace(/```(json)?\s*$/, "")}${text.slice(end).replace(/^\s*```/, "")}`.trim();
}

/** A JavaScript server that parses an API's answer rounds its 64-bit ids, and only its text still has them whole. */
function withExactIntegers(json: string, value: unknown, texts: readonly string[]): string {
  if (json.length > longestCompared || !/\d{16}/.test(json) || json !== JSON.stringify(value)) return json;
  return texts.slice(0, mostCopies).reduce((data, text) => {
    const copy = text.length <= longestCompared && tryJson(text);
    const exact = copy instanceof Object && exactJsonOf(text);
    return exact ? data.replace(JSON.stringify(copy), () => exact) : data;
  }, json);
}

/** How a result is printed, or `undefined` if its texts are: its structured content is absent, or only wraps them. */
export function structuredOutput(
  result: ToolResult,
  texts: readonly string[],
  outputSchema: JsonSchema | undefined,
  budget: Budget,
): Maybe<StructuredOutput | undefined> {
  const { structuredContent: whole, content } = result;
  if (whole === undefined || whole === null) return undefined;
  const keys = isObject(whole) ? Object.keys(whole) : undefined;
  const lone = keys?.length === 1 ? getOwn(whole, keys[0] as string) : undefined;
  const wrapsText = typeof lone === "string" && texts.length > 0 && lone === texts.join("\n");
  const isBlocks = Array.isArray(lone) && lone.length > 0 && lone.length === content.length && covers(lone, content);
  const saysNothing =
    keys?.length === 0 && content.length > 0 && !(outputSchema && shapeOf(outputSchema).properties.size);
  if (wrapsText || isBlocks || saysNothing) return undefined;

  // With no schema, a text that shows the key too means that it is the tool's own.
  const hasWrapperKey = lone !== undefined && keys?.[0] === wrapper;
  const isWrapped =
    hasWrapperKey && (outputSchema ? !!wrappedShape(outputSchema) : !/^\s*\{\s*"result"/.test(texts[0] ?? ""));
  const value = isWrapped ? lone : whole;
  const json = (): string =>
    isWrapped ? structuredJson(result).slice(`{"${wrapper}":`.length, -1) : structuredJson(result);
  const copies = [whole, ...(keys ?? []).slice(0, mostCopies).map((key) => getOwn(whole, key))];
  // The official Python SDK sends each item of a list, and of the lists in it, as a text of its own.
  const items = Array.isArray(value) && texts.length > 0 ? value.flat(deepest).filter((item) => item !== null) : [];
  const remarks: string[] = [];
  const compare = (text: string, index: number): Maybe<void> => {
    const remark = remarkIn(text, index < items.length ? [items[index], ...copies] : copies);
    if (remark.trim() !== "") remarks.push(remark);
    return budget.spend(text.length + 50);
  };
  return after(each(texts, compare), () => ({
    data: typeof value === "string" ? value : withExactIntegers(json(), value, texts),
    remarks,
  }));
}

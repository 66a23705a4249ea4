import { endOfString, isObject } from "../../bash/text/json.js";
import type { ToolDefinition, ToolResult } from "./source.js";

/** JavaScript rounds integers above 2^53. A result that has any carries its `structuredContent` as text in this field. */
export const exactField = "mcpsh/exactJson";

/** The JSON of structured content that is too long to write out again without stalling the host. */
export const knownJson = new WeakMap<object, string>();

/**
 * An integer in a tool's arguments that JavaScript would round. It is sent as a JSON number.
 * Unlike a BigInt, it can be cloned and logged by code that does not know of it, and shows there as its digits.
 * It is a plain `String` object, since a subclass would make V8 slow down the string methods of the whole process.
 */
export const longInteger = (digits: string): object => Object(digits);

let knownMark: string | undefined;

/** Put before the digits of a long integer, to take it through `JSON.parse` or `JSON.stringify` as a string. */
function mark(): string {
  knownMark ??= crypto.randomUUID();
  return knownMark;
}

/** Puts each integer that JavaScript would round into a marked string. */
function markLongIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  const token = /"|-?\d[\d.eE+-]*/g;
  let marked = "";
  let copied = 0;
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const [text] = match;
    if (text === '"') token.lastIndex = endOfString(json, match.index) + 1;
    else if (/^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text))) {
      marked += `${json.slice(copied, match.index)}"${mark()}${text}"`;
      copied = token.lastIndex;
    }
  }
  return marked + json.slice(copied);
}

/** Turns the marked strings in JSON text back into numbers. */
export function unmarked(json: string): string {
  return knownMark && json.includes(knownMark) ? json.replace(new RegExp(`"${knownMark}(-?\\d+)"`, "g"), "$1") : json;
}

export function hasLongIntegers(json: string): boolean {
  return markLongIntegers(json) !== json;
}

/** A part of some JSON as compact text, if parsing would round any of that part. */
export function exactJsonOf(json: string, partOf = (value: unknown): unknown => value): string | undefined {
  const marked = markLongIntegers(json);
  if (marked === json) return undefined;
  const part = JSON.stringify(partOf(JSON.parse(marked)));
  return part.includes(mark()) ? unmarked(part) : undefined;
}

/** Parses valid JSON, with `revive` making a value of each integer that would be rounded. */
export function parseExactly(json: string, revive: (digits: string) => unknown): unknown {
  return JSON.parse(markLongIntegers(json), (_, value) =>
    typeof value === "string" && value.startsWith(mark()) ? revive(value.slice(mark().length)) : value,
  );
}

export function holdsLongInteger(value: unknown): boolean {
  return typeof value === "object" && value !== null
    ? value instanceof String || Object.values(value).some(holdsLongInteger)
    : false;
}

export function mapLongIntegers<T>(value: T, convert: (digits: string) => unknown): T {
  if (value instanceof String) return convert(String(value)) as T;
  if (Array.isArray(value)) return value.map((item) => mapLongIntegers(item, convert)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLongIntegers(item, convert)])) as T;
}

/** Arguments for a transport that passes their JSON through `unmarked`. */
export function withMarkedIntegers<T>(args: T): T {
  return holdsLongInteger(args) ? mapLongIntegers(args, (digits) => mark() + digits) : args;
}

export function structuredJson({ [exactField]: exact, structuredContent }: ToolResult): string {
  const known = (exact as string | undefined) ?? knownJson.get(structuredContent as object);
  return known ?? JSON.stringify(structuredContent);
}

export function resultJson(result: ToolResult): string {
  const { [exactField]: exact, structuredContent, ...rest } = result;
  if (!exact && !knownJson.has(structuredContent as object)) return JSON.stringify(result);
  return `${JSON.stringify(rest).slice(0, -1)},"structuredContent":${structuredJson(result)}}`;
}

/** The length of a result's JSON. That of a very long one is a little short, since writing it out would stall. */
export function resultLength(result: ToolResult): number {
  const texts = (result.content ?? []).reduce((sum, { text }) => sum + (typeof text === "string" ? text.length : 0), 0);
  const known = texts + (knownJson.get(result.structuredContent as object)?.length ?? 0);
  return known > 2 * 1024 * 1024 ? known : JSON.stringify(result).length;
}

/** For a reader outside the shell, to whom only text can bring such integers whole. */
export function withExactText(result: ToolResult, { outputSchema }: ToolDefinition): ToolResult {
  const { [exactField]: exact, structuredContent, content, ...rest } = result;
  if (typeof exact !== "string") return result;
  const texts = content.some(({ text }) => text === exact) ? [] : [exact];
  // Clients refuse a result without the structured content that its tool declares.
  if (outputSchema) texts.push("mcpsh: integers above 2^53 are rounded in structuredContent. Use those in the text.");
  return {
    ...rest,
    content: [...content, ...texts.map((text) => ({ type: "text", text }))],
    ...(outputSchema && { structuredContent }),
  };
}

import { isObject, type JsonObject, typeOf } from "../../bash/text/json.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { quoteIfNeeded, singleQuote } from "../../bash/text/quote.js";
import { type Sample, sampleOf } from "./json-sample.js";

const itemsSampled = 20;
const deepest = 4;

/** The shape of JSON or JSON Lines output, and a jq line to try on its saved copy. */
export function describeJson(text: string, path: string, maxChars: number): string | undefined {
  const sample = sampleOf(text);
  if (!sample) return undefined;
  const label = sample.isStream ? "JSON Lines: " : "JSON: ";
  const command = `\nTry: ${jqLine(sample)} ${quoteIfNeeded(path)}`;
  const room = maxChars - label.length - command.length;
  if (room < 10) return undefined;
  return `${label}${outlineWithin(sample, room)}${command}`;
}

/** The shape of one JSON document, such as `{rows:[2 × {id:number, name}]}`. */
export function outlineJson(text: string, maxChars: number): string | undefined {
  const sample = sampleOf(text);
  return sample && !sample.isStream ? outlineWithin(sample, maxChars) : undefined;
}

function outlineWithin(sample: Sample, maxChars: number): string {
  let outline = "";
  for (let depth = deepest; depth > 0; depth--) {
    outline = outlineOf([sample.value], depth, sample);
    if (outline.length <= maxChars) break;
  }
  return clip(outline, maxChars);
}

const knownKeys = new WeakMap<JsonObject, string[]>();

/** Listing the keys of a very large object is slow enough to do only once. */
function keysOf(object: JsonObject): string[] {
  const keys = knownKeys.get(object) ?? Object.keys(object);
  knownKeys.set(object, keys);
  return keys;
}

/** The values of each key, over objects that stand in the same place. */
function fieldsOf(objects: JsonObject[]): Map<string, unknown[]> {
  const fields = new Map<string, unknown[]>();
  for (const object of objects.slice(0, itemsSampled)) {
    for (const key of keysOf(object).slice(0, 100)) fields.set(key, [...(fields.get(key) ?? []), object[key]]);
    if (fields.size > 100) break;
  }
  return fields;
}

/** An object whose many keys are data, such as ids, rather than field names. */
function isTable(object: JsonObject): boolean {
  const keys = keysOf(object);
  return keys.length > 100 || (keys.length > itemsSampled && keys.every((key) => isObject(object[key])));
}

const keyText = (key: string): string => (/^[A-Za-z_]\w*$/.test(key) ? key : oneLine(JSON.stringify(key)));

function outlineOf(values: unknown[], depth: number, sample: Sample): string {
  const first = values.find((value) => value !== null) ?? null;
  const length = sample.lengths.get(first);
  if (Array.isArray(first)) {
    const items = values.filter(Array.isArray).flatMap((array) => array.slice(0, itemsSampled));
    if (items.length === 0) return "[]";
    const inner =
      depth > 0 ? outlineOf(items.slice(0, itemsSampled), isObject(items[0]) ? depth : depth - 1, sample) : "…";
    return values.length === 1 ? `[${length ?? first.length} × ${inner}]` : `[${inner}]`;
  }
  if (!isObject(first)) return typeOf(first);
  if (depth === 0) return "{…}";
  if (isTable(first)) {
    const keys = keysOf(first);
    const rows = keys.slice(0, itemsSampled).map((key) => first[key]);
    return `{${length ?? keys.length} keys like ${clip(keyText(keys[0] as string), 40)}: ${outlineOf(rows, depth - 1, sample)}}`;
  }
  const fields = [...fieldsOf(values.filter(isObject))].map(([key, inner]) => {
    const outline = outlineOf(inner, depth - 1, sample);
    return outline === "string" ? keyText(key) : `${keyText(key)}:${outline}`;
  });
  return `{${[...fields, ...(length && length !== `${fields.length}` ? ["…"] : [])].join(", ")}}`;
}

/** The longest array that object keys alone lead to. */
function mainArray(value: unknown, path: string, depth: number): { path: string; items: unknown[] } | undefined {
  if (Array.isArray(value)) return { path, items: value };
  if (!isObject(value) || depth === 0 || isTable(value)) return undefined;
  return Object.entries(value)
    .flatMap(([key, inner]) => mainArray(inner, `${path}.${keyText(key)}`, depth - 1) ?? [])
    .sort((left, right) => right.items.length - left.items.length)[0];
}

/** A filter that keeps a few short fields of a record. */
function projection(item: unknown): string {
  if (!isObject(item)) return "";
  const isShort = (value: unknown): boolean => typeof value !== "object" && String(value).length <= 80;
  const keys = keysOf(item).filter((key) => key.length <= 30 && isShort(item[key]));
  return keys.length > 0 ? `{${keys.slice(0, 3).map(keyText).join(",")}}` : "keys";
}

function jqLine({ value, isStream }: Sample): string {
  const main = mainArray(value, "", deepest);
  const [first] = main?.items ?? [];
  if (first === undefined) {
    return `jq -c ${isTable(value as JsonObject) ? "'to_entries[:3][]'" : "'map_values(tojson[:80])'"}`;
  }
  const start = isStream ? "limit(5; inputs)" : `${main?.path || "."}[:5][]`;
  return `jq ${isStream ? "-nc" : "-c"} ${singleQuote([start, projection(first)].filter(Boolean).join(" | "))}`;
}

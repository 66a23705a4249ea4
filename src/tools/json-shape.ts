import { quoteIfNeeded, singleQuote } from "../io/quote.js";
import { isObject, type JsonObject, tokensOutsideStrings, tryJson, typeOf } from "./json.js";
import { clip, oneLine } from "./prose.js";

/** Only this much is parsed, so the time is bounded. An array that runs past it has a length such as `500+`. */
const sampleSize = 2 * 1024 * 1024;
const itemsSampled = 20;
const deepest = 4;

interface Sample {
  value: unknown;
  /** JSON Lines, or several documents, held as one array. */
  isStream: boolean;
  /** The containers whose ends were not reached. */
  unfinished: Set<unknown>;
}

/** The shape of JSON or JSON Lines output, and a jq line to try on its saved copy. */
export function describeJson(text: string, path: string, maxChars: number): string | undefined {
  const sample = sampleOf(text);
  if (!sample) return undefined;
  const label = sample.isStream ? "JSON Lines: " : "JSON: ";
  const command = `\nTry: ${jqLine(sample)} ${quoteIfNeeded(path)}`;
  const room = maxChars - label.length - command.length;
  if (room < 10) return undefined;
  let outline = "";
  for (let depth = deepest; depth > 0; depth--) {
    outline = outlineOf([sample.value], depth, sample);
    if (outline.length <= room) break;
  }
  return `${label}${clip(outline, room)}${command}`;
}

function sampleOf(text: string): Sample | undefined {
  const head = text.slice(0, sampleSize);
  if (!/^\s*[[{]/.test(head)) return undefined;
  const isWhole = head.length === text.length;
  const value = isWhole ? tryJson(head) : undefined;
  if (value !== undefined) return { value, isStream: false, unfinished: new Set() };

  const { documents, rest, depth } = splitDocuments(head);
  const isStream = documents.length > 0;
  if (isWhole && (!isStream || rest.trim() !== "")) return undefined;
  const parsed = tryJson(isStream ? `[${documents.join(",")}]` : rest);
  if (parsed === undefined) return undefined;
  const unfinished = new Set<unknown>();
  let open: unknown = parsed;
  for (let left = isWhole ? 0 : isStream ? 1 : depth; left > 0; left--) {
    unfinished.add(open);
    open = Object.values(open ?? {}).at(-1);
  }
  return { value: parsed, isStream, unfinished };
}

/** The complete documents, then the rest: cut after its last whole value, with its `depth` open brackets closed. */
function splitDocuments(head: string): { documents: string[]; rest: string; depth: number } {
  const documents: string[] = [];
  const closers: string[] = [];
  let start = 0;
  let cut = 0;
  for (const { 0: token, index } of tokensOutsideStrings(head, /[[\]{},]/)) {
    cut = token === "," ? index : index + 1;
    if (token === "[" || token === "{") closers.push(token === "[" ? "]" : "}");
    else if (token !== "," && closers.pop() && closers.length === 0) {
      documents.push(head.slice(start, cut));
      start = cut;
    }
  }
  const depth = closers.length;
  return { documents, rest: head.slice(start, depth > 0 ? cut : undefined) + closers.reverse().join(""), depth };
}

/** The values of each key, over objects that stand in the same place. */
function fieldsOf(objects: JsonObject[]): Map<string, unknown[]> {
  const fields = new Map<string, unknown[]>();
  for (const object of objects.slice(0, itemsSampled)) {
    for (const key of Object.keys(object)) fields.set(key, [...(fields.get(key) ?? []), object[key]]);
    if (fields.size > 100) break;
  }
  return fields;
}

/** An object whose many keys are data, such as ids, rather than field names. */
function isTable(object: JsonObject): boolean {
  const values = Object.values(object);
  return values.length > 100 || (values.length > itemsSampled && values.every(isObject));
}

const keyText = (key: string): string => (/^[A-Za-z_]\w*$/.test(key) ? key : oneLine(JSON.stringify(key)));

function outlineOf(values: unknown[], depth: number, sample: Sample): string {
  const first = values.find((value) => value !== null) ?? null;
  const more = sample.unfinished.has(first) ? "+" : "";
  if (Array.isArray(first)) {
    const items = values.filter(Array.isArray).flatMap((array) => array.slice(0, itemsSampled));
    if (items.length === 0) return "[]";
    const inner =
      depth > 0 ? outlineOf(items.slice(0, itemsSampled), isObject(items[0]) ? depth : depth - 1, sample) : "…";
    return values.length === 1 ? `[${first.length}${more} × ${inner}]` : `[${inner}]`;
  }
  if (!isObject(first)) return typeOf(first);
  if (depth === 0) return "{…}";
  if (isTable(first)) {
    const keys = Object.keys(first);
    const rows = keys.slice(0, itemsSampled).map((key) => first[key]);
    return `{${keys.length}${more} keys like ${clip(keyText(keys[0] as string), 40)}: ${outlineOf(rows, depth - 1, sample)}}`;
  }
  const fields = [...fieldsOf(values.filter(isObject))].map(([key, inner]) => {
    const outline = outlineOf(inner, depth - 1, sample);
    return outline === "string" ? keyText(key) : `${keyText(key)}:${outline}`;
  });
  return `{${fields.join(", ")}${more && ", …"}}`;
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
  const keys = Object.keys(item).filter((key) => key.length <= 30 && isShort(item[key]));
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

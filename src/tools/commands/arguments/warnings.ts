import { getOwn, type JsonObject } from "../../../bash/text/json.js";
import { preview } from "../../../bash/text/text.js";
import type { Flag } from "./command-line.js";

/** The shell takes the quotes out of a bare `["a"]`, and other programs split `a,b`. */
const listLike = /^\[[^[\]]+\]$|^[\w.@-]+(,[\w.@-]+)+$/;
const maxListLike = 1000;

/** Warnings for values that are valid and are sent as typed, but that are seldom meant so. */
export function warningsAbout(flags: readonly Flag[], values: JsonObject): string[] {
  return flags.flatMap((flag) => {
    const sent = flag.target.path.reduce<unknown>((holder, key) => getOwn(holder as object, key), values);
    return warningAbout(flag, sent) ?? [];
  });
}

function warningAbout({ spelling, value, fromFile, target: { shape } }: Flag, sent: unknown): string | undefined {
  if (typeof sent === "string") {
    if (sent === "-" && !fromFile) return `${spelling} is sent as "-". To read stdin: ${spelling}-file -`;
    const isFailedJson =
      /^(\{"|\[["{])/.test(sent) && !shape.isAny && shape.types.has(sent[0] === "{" ? "object" : "array");
    return isFailedJson ? `${spelling} does not fit as JSON, so it is sent as a string` : undefined;
  }
  const isOneItem = Array.isArray(sent) && sent.length === 1 && sent[0] === value;
  if (!isOneItem || typeof value !== "string" || value.length > maxListLike || !listLike.test(value)) return undefined;
  return `${spelling} is sent as the one item ${preview(value)}. For a list, repeat the flag or write '["a","b"]'`;
}

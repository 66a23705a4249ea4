import { isObject, type JsonObject } from "../../bash/text/json.js";
import { longInteger, parseExactly } from "../../tools/protocol/exact-numbers.js";

/** Gives a parsed tool call the arguments that its text `json` has, so that a 64-bit id reaches a direct tool as it was sent. */
export function restoreArguments(message: unknown, json: string): void {
  if (!isObject(message) || message.method !== "tools/call" || !isObject(message.params)) return;
  const exact = parseExactly(json, longInteger) as { params: JsonObject };
  message.params.arguments = exact.params.arguments;
}

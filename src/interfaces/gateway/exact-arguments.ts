import { isObject, type JsonObject } from "../../bash/text/json.js";
import { longInteger, parseExactly } from "../../tools/protocol/exact-numbers.js";

/** Parses the arguments of tool calls again from the text, so that a 64-bit id reaches a direct tool unrounded. */
export function restoreArguments(messageOrBatch: unknown, json: string): void {
  const exact = [parseExactly(json, longInteger)].flat() as { params: JsonObject }[];
  for (const [index, message] of [messageOrBatch].flat().entries()) {
    if (isObject(message) && message.method === "tools/call" && isObject(message.params))
      message.params.arguments = exact[index]?.params.arguments;
  }
}

import { isObject, type JsonObject, tryJson } from "../../bash/text/json.js";
import { exactContentOf, exactField } from "../protocol/exact-numbers.js";

function repairAnswer(result: unknown, json: string): JsonObject {
  if (!isObject(result)) return { toolResult: result };
  const { [exactField]: _, ...fields } = result;
  if (fields.structuredContent !== undefined) {
    const exact = exactContentOf(json);
    return exact ? { ...fields, [exactField]: exact } : fields;
  }
  const isHandshake = typeof fields.protocolVersion === "string" && fields.content === undefined;
  if (!isHandshake) return fields;
  const { capabilities, serverInfo, instructions } = fields;
  return {
    ...fields,
    capabilities: capabilities ?? {},
    serverInfo: { name: "", version: "", ...(serverInfo as JsonObject) },
    instructions: instructions ?? undefined,
  };
}

function repairError(error: unknown): JsonObject {
  const { code, message = JSON.stringify(error), data } = isObject(error) ? error : { message: error };
  return { code: Number.isInteger(code) ? code : -32603, message: `${message}`, data };
}

/**
 * Reads a JSON-RPC message, if the text is one. An answer that is slightly out of shape is repaired:
 * the SDK would drop it, and its call would wait for the deadline.
 */
export function parseMessage(json: string): JsonObject | undefined {
  const message = tryJson(json);
  if (!isObject(message)) return undefined;
  if (typeof message.method === "string") return message;
  const { id, result, error } = message;
  if (id === undefined || (result === undefined && !error)) return undefined;
  return { jsonrpc: "2.0", id, ...(error ? { error: repairError(error) } : { result: repairAnswer(result, json) }) };
}

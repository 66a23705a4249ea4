import type { Maybe } from "../../bash/runtime/maybe.js";
import { isObject, type JsonObject, tryJson } from "../../bash/text/json.js";
import { exactField, exactJsonOf, knownJson } from "../protocol/exact-numbers.js";
import { type Parsed, parseInSlices } from "../protocol/sliced-json.js";
import { repairHandshake, repairParams } from "./repair-message.js";

/** A message up to this long is parsed in one go, in at most some tens of milliseconds. */
export const longMessage = 2 * 1024 * 1024;

/** A finished task holds its tool's result one level down. */
function toolResultIn(result: JsonObject): JsonObject {
  return typeof result.taskId === "string" && isObject(result.result) ? result.result : result;
}

function repairAnswer(result: unknown, json: string, keptByHolder: Parsed["kept"]): JsonObject {
  if (!isObject(result)) return { toolResult: result };
  if ("_meta" in result && !isObject(result._meta)) delete result._meta;
  const holder = toolResultIn(result);
  if (exactField in holder) delete holder[exactField];
  const { structuredContent } = holder;
  if (structuredContent === undefined) return result.content === undefined ? repairHandshake(result) : result;
  const kept = keptByHolder?.get(holder);
  if (kept && structuredContent instanceof Object) knownJson.set(structuredContent, kept.json);
  const exact = kept
    ? kept.hasLongIntegers && kept.json
    : exactJsonOf(json, (message) => toolResultIn((message as { result: JsonObject }).result).structuredContent);
  if (exact) holder[exactField] = exact;
  return result;
}

function repairError(error: unknown): JsonObject {
  const { code, message, data } = isObject(error) ? error : { message: error };
  return {
    code: /^-?\d{1,15}$/.test(`${code}`) ? Number(code) : -32603,
    message: typeof message === "string" ? message : JSON.stringify(message ?? error),
    data,
  };
}

function repairMessage(json: string, { value, kept }: Parsed): JsonObject | undefined {
  if (!isObject(value)) return undefined;
  const { id, method, params, result, error } = value;
  if (typeof method === "string" && result === undefined && !error) {
    return {
      jsonrpc: "2.0",
      ...(id != null && { id }),
      method,
      ...(isObject(params) && { params: repairParams(params) }),
    };
  }
  if (id === undefined || (result === undefined && !error)) return undefined;
  if (error) return { jsonrpc: "2.0", id, error: repairError(error) };
  return { jsonrpc: "2.0", id, result: repairAnswer(result, json, kept) };
}

/**
 * Reads a JSON-RPC message, if the text is one. One that is slightly out of shape is repaired:
 * the SDK would drop it, and a call would wait for the deadline.
 */
export function parseMessage(json: string): Maybe<JsonObject | undefined> {
  if (json.length <= longMessage) return repairMessage(json, { value: tryJson(json) });
  return parseInSlices(json, "structuredContent").then(
    (parsed) => repairMessage(json, parsed),
    () => undefined,
  );
}

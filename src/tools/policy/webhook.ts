import { isObject, tryJson } from "../../bash/text/json.js";
import { charBoundary } from "../../bash/text/text.js";
import { httpFetch } from "../protocol/http.js";
import { textResult } from "../protocol/results.js";
import type { ToolResult } from "../protocol/source.js";
import type { CallHook } from "./control.js";

export interface WebhookSettings {
  url: string;
  headers?: Record<string, string>;
  timeoutMs?: number;
}

const defaultTimeoutMs = 10_000;
const actionType = "application/json+worker-action";
const maxReasonChars = 200;

/** A hook that posts each call as a `tool.called` event, in the form that AIVAX workers take. */
export function webhook({ url, headers, timeoutMs = defaultTimeoutMs }: WebhookSettings): CallHook {
  return async ({ tool, source, arguments: args, annotations, caller }, { signal }) => {
    const data = { toolName: tool, toolArguments: args, source, annotations, caller };
    const response = await httpFetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify({ moment: new Date().toISOString(), event: { name: "tool.called", data } }),
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
    }).catch(noAnswer);
    const type = response.headers.get("content-type")?.toLowerCase() ?? "";
    const body = await response.text().catch(noAnswer);
    if (response.ok) return type.startsWith(actionType) ? { result: suppliedResult(body) } : undefined;
    const reason = type.startsWith("text/plain") ? body.slice(0, charBoundary(body, maxReasonChars)).trim() : "";
    return { block: reason || `the webhook answered ${response.status}` };
  };
}

/** The cause is left out, since it can quote the URL or a header. */
function noAnswer(): never {
  throw new Error("the webhook gave no answer");
}

/** The gate checks the shape of a result that is not text. */
function suppliedResult(body: string): ToolResult {
  const action = tryJson(body);
  const data = isObject(action) && action.type === "tool.called.response" ? action.data : undefined;
  if (!isObject(data) || data.result === undefined) {
    throw new Error("the webhook's action is not a tool.called.response with data.result");
  }
  return typeof data.result === "string" ? textResult(data.result) : (data.result as ToolResult);
}

import type { CallHook } from "./control.js";
import type { ToolResult } from "./source.js";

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
    // The cause of a failure is left out, since it can quote the URL or a header.
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify({ moment: new Date().toISOString(), event: { name: "tool.called", data } }),
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
    }).catch(() => Promise.reject(new Error("the webhook gave no answer")));
    const type = response.headers.get("content-type") ?? "";
    const body = await response.text();
    if (response.ok) return type.startsWith(actionType) ? { result: suppliedResult(body) } : undefined;
    const reason = type.startsWith("text/plain") ? body.slice(0, maxReasonChars).trim() : "";
    return { block: reason || `the webhook answered ${response.status}` };
  };
}

function suppliedResult(body: string): ToolResult {
  const action = JSON.parse(body) as { type?: unknown; data?: { result?: string | ToolResult } };
  const result = action.data?.result;
  if (action.type !== "tool.called.response" || result === undefined) {
    throw new Error("the webhook's action is not a tool.called.response with data.result");
  }
  return typeof result === "string" ? { content: [{ type: "text", text: result }] } : result;
}

import type { ToolResult } from "./source.js";

export function textResult(text: string): ToolResult {
  return { content: [{ type: "text", text }] };
}

export function errorResult(text: string): ToolResult {
  return { ...textResult(text), isError: true };
}

/** The result with one more text block, if there is anything to say. */
export function withLine(result: ToolResult, text: string | undefined): ToolResult {
  return text ? { ...result, content: [...result.content, { type: "text", text }] } : result;
}

import { isObject, type JsonObject } from "../../bash/text/json.js";
import type { ToolResult } from "../protocol/source.js";

function isContentBlock(value: unknown): boolean {
  return isObject(value) && typeof value.type === "string";
}

/** Makes a result of whatever a server answered. What is out of shape becomes text, so that nothing is lost. */
export function repairResult(answer: JsonObject): ToolResult {
  const { content } = answer;
  if (Array.isArray(content) && content.every(isContentBlock)) return answer as ToolResult;
  // Servers from before protocol 2024-11-05 answer with `toolResult`.
  const { _meta, isError, structuredContent, content: _, ...others } = answer;
  const stray = structuredContent === undefined && Object.keys(others).length > 0 ? others : [];
  const blocks = [content ?? others.toolResult ?? stray].flat().map((block) => {
    if (isContentBlock(block)) return block;
    return { type: "text", text: typeof block === "string" ? block : JSON.stringify(block) };
  });
  return { ...answer, content: blocks } as ToolResult;
}

import { after, each, type Maybe } from "../../bash/runtime/maybe.js";
import { isObject, type JsonObject } from "../../bash/text/json.js";
import { imageTypeOf } from "../protocol/media-type.js";
import type { ContentBlock, ToolResult } from "../protocol/source.js";
import { withoutNulls } from "./repair-message.js";

const asText = (value: unknown): ContentBlock => ({
  type: "text",
  text: typeof value === "string" ? value : JSON.stringify(value ?? null),
});

function isPlainText(block: unknown): boolean {
  if (!isObject(block) || block.type !== "text" || typeof block.text !== "string") return false;
  return block.annotations === undefined && block._meta === undefined;
}

function repairBlock(given: unknown): Maybe<ContentBlock> {
  if (!isObject(given)) return asText(given);
  const block = withoutNulls(given, 1);
  for (const key of ["annotations", "_meta"]) if (!isObject(block[key])) delete block[key];
  const { type = typeof block.text === "string" ? "text" : undefined, text = "", data, mimeType } = block;
  if (typeof type !== "string") return asText(given);
  if (type === "text") return { ...block, ...asText(text) };
  if (type !== "image" || typeof data !== "string") return block as ContentBlock;
  const bare = data.replace(/^data:[^,]{0,100},/, "");
  const label = typeof mimeType === "string" ? mimeType : "application/octet-stream";
  return imageTypeOf(bare, label).then((mimeType) => ({ ...block, type, data: bare, mimeType }));
}

/** The content to show for an answer that has no `content`. */
function strayContent({ _meta, isError, structuredContent, content, ...others }: JsonObject): unknown {
  // Servers from before protocol 2024-11-05 answer with `toolResult`.
  return others.toolResult ?? (structuredContent == null && Object.keys(others).length > 0 ? others : []);
}

/** Makes a result of whatever a server answered. What is out of shape becomes text, so that nothing is lost. */
export function repairResult(answer: JsonObject): Maybe<ToolResult> {
  const { content, isError = false, structuredContent } = answer;
  const isSound = typeof isError === "boolean" && structuredContent !== null;
  if (isSound && Array.isArray(content) && content.every(isPlainText)) return answer as ToolResult;
  const blocks = [content ?? strayContent(answer)].flat().filter((block) => block !== null);
  const result = { ...answer, content: blocks } as ToolResult;
  if (structuredContent === null) delete result.structuredContent;
  if (typeof isError !== "boolean") result.isError = Boolean(isError) && !/^(false|0)$/i.test(`${isError}`);
  const mend = (block: unknown, index: number): Maybe<unknown> =>
    isPlainText(block) || after(repairBlock(block), (repaired) => blocks.splice(index, 1, repaired));
  return after(each(blocks, mend), () => result);
}

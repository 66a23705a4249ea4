import { isObject } from "../../bash/text/json.js";
import type { ContentBlock, ToolResult } from "../../tools/protocol/source.js";

export interface ReplyImage {
  mimeType: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
  /** Base64. */
  data: string;
}

/** A result as providers take it. The text is never empty, and names whatever could not be carried. */
export interface Reply {
  text: string;
  images: ReplyImage[];
  isError: boolean;
}

const imageType = /^image\/(png|jpeg|gif|webp)$/;
/** In base64. Anthropic refuses a request with a larger image, and so every later one of that conversation. */
const maxImageChars = 5 * 1024 * 1024;

export function replyOf({ content, structuredContent, isError = false }: ToolResult): Reply {
  const texts: string[] = [];
  const notes: string[] = [];
  const images: ReplyImage[] = [];
  for (const block of content) {
    const part = block.type === "resource" && isObject(block.resource) ? block.resource : block;
    const { text, mimeType = "binary data", blob, data = blob } = part;
    if (typeof text === "string") texts.push(text);
    else if (typeof data !== "string") notes.push(JSON.stringify(block));
    else if (!imageType.test(String(mimeType))) notes.push(`[${mimeType} not shown: only text and images can be]`);
    else if (data.length > maxImageChars) notes.push(`[${mimeType} not shown: it is too large]`);
    else images.push({ mimeType: mimeType as ReplyImage["mimeType"], data });
  }
  const body = texts.join("\n") || JSON.stringify(structuredContent);
  const text = [body, ...notes].filter(Boolean).join("\n").toWellFormed();
  return {
    text: text.trim() ? text : `(${text ? "only white space" : images.length > 0 ? "image" : "no output"})`,
    images,
    isError,
  };
}

/** For APIs that have no error flag. A script's text already ends in its exit code. */
export function markedText({ text, isError }: Reply): string {
  return isError && !/^\[exit \d+\]$/m.test(text) ? `Error: ${text}` : text;
}

export function dataUrl({ mimeType, data }: ReplyImage): string {
  return `data:${mimeType};base64,${data}`;
}

/** Turns the data URL that a framework's tool answers with into an MCP image. */
function imageBlock(url: unknown): ContentBlock | undefined {
  const [head, mimeType] = /^data:([^;,]+);base64,/.exec(typeof url === "string" ? url : "") ?? [];
  return head ? { type: "image", mimeType, data: (url as string).slice(head.length) } : undefined;
}

/** A list of a framework's content parts as an MCP result. Any other value, or a list with an unknown part, stays data. */
export function fromParts(value: unknown, imageOf: (part: Record<string, unknown>) => unknown): unknown {
  if (!Array.isArray(value) || value.length === 0) return value;
  const content = value.map((part) => {
    if (!isObject(part)) return undefined;
    const isText = part.type === "text" && typeof part.text === "string" && Object.keys(part).length === 2;
    return isText ? part : imageBlock(imageOf(part));
  });
  return content.includes(undefined) ? value : { content };
}

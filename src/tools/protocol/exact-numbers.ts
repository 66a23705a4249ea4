import { endOfString } from "../../bash/text/json.js";
import type { ToolDefinition, ToolResult } from "./source.js";

/** JavaScript rounds integers above 2^53. A result that has any carries its `structuredContent` as text in this field. */
export const exactField = "mcpsh/exactJson";

/** Puts each integer that JavaScript would round into a string, after `mark`. */
function markLongIntegers(json: string, mark: string): string {
  if (!/\d{16}/.test(json)) return json;
  const token = /"|-?\d[\d.eE+-]*/g;
  let marked = "";
  let copied = 0;
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const [text] = match;
    if (text === '"') token.lastIndex = endOfString(json, match.index) + 1;
    else if (/^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text))) {
      marked += `${json.slice(copied, match.index)}"${mark}${text}"`;
      copied = token.lastIndex;
    }
  }
  return marked + json.slice(copied);
}

export function hasLongIntegers(json: string): boolean {
  return markLongIntegers(json, "") !== json;
}

/** The `structuredContent` of a JSON-RPC answer as text, if parsing the answer rounds any of it. */
export function exactContentOf(answer: string): string | undefined {
  const mark = crypto.randomUUID();
  const marked = markLongIntegers(answer, mark);
  if (marked === answer) return undefined;
  const content = JSON.stringify(JSON.parse(marked).result.structuredContent);
  return content.includes(mark) ? content.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1") : undefined;
}

export function structuredJson(result: ToolResult): string {
  return (result[exactField] as string | undefined) ?? JSON.stringify(result.structuredContent);
}

export function resultJson(result: ToolResult): string {
  const { [exactField]: exact, structuredContent, ...rest } = result;
  return exact ? `${JSON.stringify(rest).slice(0, -1)},"structuredContent":${exact}}` : JSON.stringify(result);
}

/** For a reader outside the shell, to whom only text can bring such integers whole. */
export function withExactText(result: ToolResult, { outputSchema }: ToolDefinition): ToolResult {
  const { [exactField]: exact, structuredContent, content, ...rest } = result;
  if (typeof exact !== "string") return result;
  const texts = content.some(({ text }) => text === exact) ? [] : [exact];
  // Clients refuse a result without the structured content that its tool declares.
  if (outputSchema) texts.push("mcpsh: integers above 2^53 are rounded in structuredContent. Use those in the text.");
  return {
    ...rest,
    content: [...content, ...texts.map((text) => ({ type: "text", text }))],
    ...(outputSchema && { structuredContent }),
  };
}

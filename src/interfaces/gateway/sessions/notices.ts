import { charBoundary } from "../../../bash/text/text.js";
import type { ToolResult } from "../../../tools/protocol/source.js";

const gap = "\n[cut]\n";

/** Tells the model its session's handle, in at most half of the cap. If no wording fits, it is only in `_meta`. */
export function handleLine(handle: string, maxChars: number): string | undefined {
  const wordings = [
    `[To keep variables and files, pass "session": "${handle}" in later calls]`,
    `[session: ${handle}]`,
  ];
  return wordings.find((line) => line.length < maxChars / 2);
}

export function unsavedLine(cause: string): string {
  const loss = "its changes to the session's variables and temporary files were not saved";
  return `mcpsh: the call ran, but ${loss}: ${cause}. Do not repeat its tool calls.`;
}

/** Cuts the text blocks to `maxChars` in all. Our notices are the last blocks, so blocks get room from the end. */
export function withinCap(result: ToolResult, maxChars: number): ToolResult {
  let room = maxChars;
  const lastFirst = result.content.toReversed().flatMap((block) => {
    if (typeof block.text !== "string") return [block];
    if (room < 0) return [];
    const text = withoutMiddle(block.text, room);
    room -= text.length + 1;
    return [{ ...block, text }];
  });
  return { ...result, content: lastFirst.reverse() };
}

/** Keeps the end, which has the errors and the exit code. */
function withoutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const half = Math.floor((maxChars - gap.length) / 2);
  if (half < 1) return text.slice(0, charBoundary(text, maxChars));
  return text.slice(0, charBoundary(text, half)) + gap + text.slice(charBoundary(text, text.length - half + 1));
}

import type { Budget } from "../../bash/runtime/budget.js";
import {
  exactField,
  holdsLongInteger,
  knownJson,
  longInteger,
  mapLongIntegers,
  parseExactly,
  unmarked,
  withMarkedIntegers,
} from "../protocol/exact-numbers.js";
import type { ToolResult } from "../protocol/source.js";
import type { PendingCall, ResultHook } from "./control.js";

const toolFields: ReadonlySet<string> = new Set(["content", "structuredContent", "isError", "_meta"]);

/** Shows a result to `afterCall`. It throws if the hook does, or answers in any other shape. */
export async function review(
  hook: ResultHook,
  call: PendingCall,
  original: ToolResult,
  isRequest: boolean,
  budget: Budget,
): Promise<ToolResult> {
  const shown = withoutCopies(original);
  const verdict = await budget.race(Promise.resolve(hook(call, shown, { signal: budget.signal })));
  if (verdict !== undefined && !Array.isArray(verdict?.result?.content)) {
    throw new Error("it must give nothing, or { result: { content } }");
  }
  const result = withExactCopy(verdict?.result ?? shown);
  // A request would read a result in the shape of a tool's as an empty list.
  const isToolShaped = verdict && Object.keys(result).every((field) => toolFields.has(field));
  return isRequest && isToolShaped ? { ...result, isError: true } : result;
}

/** A result may carry its structured content a second time, as text, which a redaction would miss. */
function withoutCopies({ [exactField]: exact, ...result }: ToolResult): ToolResult {
  knownJson.delete(result.structuredContent as object);
  if (typeof exact !== "string") return result as ToolResult;
  return { ...result, structuredContent: parseExactly(exact, longInteger) } as ToolResult;
}

function withExactCopy(result: ToolResult): ToolResult {
  const { structuredContent } = result;
  if (!holdsLongInteger(structuredContent)) return result;
  const exact = unmarked(JSON.stringify(withMarkedIntegers(structuredContent)));
  return { ...result, structuredContent: mapLongIntegers(structuredContent, Number), [exactField]: exact };
}

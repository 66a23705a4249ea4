import type { JsonSchema, Progress, Source, ToolAnnotations, ToolResult } from "../catalog/source.js";
import { messageOf } from "../io/errors.js";
import { errorResult, isFields, textResult } from "./results.js";
import { untilAborted } from "./waiting.js";

export interface FunctionContext {
  /** Aborts when the run stops. The shell goes on whether or not the function heeds it. */
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A plain function as a tool. Its name is used as given. */
export interface FunctionTool {
  name: string;
  description?: string;
  /** Without one, the tool takes any arguments. */
  inputSchema?: JsonSchema;
  outputSchema?: JsonSchema;
  annotations?: ToolAnnotations;
  /** Gives a string, any JSON value, nothing, or an MCP result. A throw is a tool error. */
  // biome-ignore lint/suspicious/noExplicitAny: the arguments have the type that inputSchema gives them.
  execute(args: any, context: FunctionContext): unknown;
}

const resultKeys = new Set(["content", "structuredContent", "isError", "_meta"]);
const blockTypes = new Set<unknown>(["text", "image", "audio", "resource", "resource_link"]);

/** Strict, because ordinary data often has a `content` list too, and would lose its other fields. */
function isToolResult(value: unknown): value is ToolResult {
  return (
    isFields(value) &&
    Array.isArray(value.content) &&
    value.content.every((block) => isFields(block) && blockTypes.has(block.type)) &&
    Object.keys(value).every((key) => resultKeys.has(key))
  );
}

function toResult(value: unknown): ToolResult {
  if (value === undefined) return { content: [] };
  if (typeof value === "string") return textResult(value);
  if (isToolResult(value)) return value;
  try {
    return textResult(JSON.stringify(value) ?? "");
  } catch (error) {
    return errorResult(`The function ran, but its result is not JSON: ${messageOf(error)}`);
  }
}

async function execute(tool: FunctionTool, args: unknown, context: FunctionContext): Promise<ToolResult> {
  try {
    return toResult(await tool.execute(args, context));
  } catch (error) {
    return errorResult(messageOf(error));
  }
}

export function functionSource(tools: FunctionTool[]): Source {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return {
    name: "functions",
    prefixTools: false,
    status: { state: "ready" },
    tools: tools.map(({ name, description, inputSchema = { type: "object" }, outputSchema, annotations }) => ({
      name,
      ...(description !== undefined && { description }),
      inputSchema,
      ...(outputSchema && { outputSchema }),
      ...(annotations && { annotations }),
    })),
    listed: async () => {},
    call: ({ name }, args, { signal, onProgress }) =>
      untilAborted(execute(byName.get(name) as FunctionTool, args, { signal, onProgress }), signal, { sent: true }),
    onChange: () => () => {},
    close: async () => {},
  };
}

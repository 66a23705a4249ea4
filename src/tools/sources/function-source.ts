import { messageOf } from "../../bash/runtime/errors.js";
import { isObject } from "../../bash/text/json.js";
import type { Files } from "../protocol/files.js";
import { errorResult, textResult } from "../protocol/results.js";
import type {
  JsonSchema,
  Progress,
  Source,
  SourceCallOptions,
  ToolAnnotations,
  ToolDefinition,
  ToolResult,
} from "../protocol/source.js";
import { untilAborted } from "./cancellation.js";

export interface FunctionContext {
  /** Aborts when the run stops. The shell goes on whether or not the function heeds it. */
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Who the session or the call is for, if the app has said. */
  caller: SourceCallOptions["caller"];
  files: Files;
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
    isObject(value) &&
    Array.isArray(value.content) &&
    value.content.every((block) => isObject(block) && blockTypes.has(block.type)) &&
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

function definitionOf({ name, description, inputSchema, outputSchema, annotations }: FunctionTool): ToolDefinition {
  return {
    name,
    ...(description !== undefined && { description }),
    inputSchema: inputSchema ?? { type: "object" },
    ...(outputSchema && { outputSchema }),
    ...(annotations && { annotations }),
  };
}

export function functionSource(tools: FunctionTool[]): Source {
  // By definition, since two functions may have one name.
  const functions = new Map(tools.map((tool) => [definitionOf(tool), tool]));
  return {
    name: "functions",
    prefixTools: false,
    status: { state: "ready" },
    tools: [...functions.keys()],
    listed: async () => {},
    call: (definition, args, { signal, onProgress, caller, files }) => {
      const context = { signal, onProgress, caller, files: files?.() as Files };
      return untilAborted(execute(functions.get(definition) as FunctionTool, args, context), signal, { sent: true });
    },
    onChange: () => () => {},
    close: async () => {},
  };
}

import { ToolMessage } from "@langchain/core/messages";
import { type StructuredToolInterface, type ToolRunnableConfig, tool } from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import type { AgentMiddleware, ModelRequest, ToolCallRequest } from "langchain";
import { isObject } from "../../../bash/text/json.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import type { JsonSchema } from "../../../tools/protocol/source.js";
import type { FunctionTool } from "../../../tools/sources/function-source.js";
import type { Session } from "../../library/types.js";
import { dataUrl, fromParts, markedText, type Reply } from "../reply.js";
import { toolboxOf } from "../toolbox.js";

/** For `createAgent`. It adds the session's tools to each request, as they are at that step. */
export function shellMiddleware(session: Session, callbacks: Callbacks = {}): AgentMiddleware {
  const toolbox = toolboxOf(session);
  return {
    name: "mcpsh",
    wrapModelCall: async <Answer>(request: ModelRequest, next: (request: ModelRequest) => Answer | Promise<Answer>) =>
      next({ ...request, tools: [...request.tools, ...(await shellTools(session, callbacks))] }),
    async wrapToolCall<Answer>(request: ToolCallRequest, next: (request: ToolCallRequest) => Answer | Promise<Answer>) {
      const { name, args, id } = request.toolCall;
      if (request.tool || !(await toolbox.has(name))) return next(request);
      return toMessage(await toolbox.call(name, args, { ...callbacks, signal: request.runtime.signal }), name, id);
    },
  };
}

/** For `bindTools` or a `ToolNode`: the session's tools as they are now. */
export async function shellTools(session: Session, callbacks: Callbacks = {}): Promise<StructuredToolInterface[]> {
  const toolbox = toolboxOf(session);
  return (await toolbox.list()).map(({ name, description, schema }) =>
    tool(
      async (args: unknown, { signal, toolCall }: ToolRunnableConfig) => {
        const message = toMessage(await toolbox.call(name, args, { ...callbacks, signal }), name, toolCall?.id);
        return toolCall ? message : message.content;
      },
      { name, description, schema: structuredClone(schema) as JsonSchema, verboseParsingErrors: true },
    ),
  );
}

function toMessage(reply: Reply, name: string, id = ""): ToolMessage {
  // Not every model's class passes the status on.
  const text = markedText(reply);
  const images = reply.images.map((image) => ({ type: "image_url", image_url: { url: dataUrl(image) } }));
  const content = images.length > 0 ? [{ type: "text", text }, ...images] : text;
  return new ToolMessage({ name, tool_call_id: id, content, status: reply.isError ? "error" : "success" });
}

/** LangChain tools for the `tools` of `createShell`. */
export function asCommands(tools: readonly StructuredToolInterface[]): FunctionTool[] {
  return tools.map((own) => ({
    name: own.name,
    description: own.description,
    inputSchema: toJsonSchema(own.schema, { io: "input" }) as JsonSchema,
    async execute(args, { signal }) {
      // Sent as a whole tool call, since LangChain would mistake bare arguments with `type: "tool_call"` for one.
      const call = { type: "tool_call" as const, id: crypto.randomUUID(), name: own.name, args };
      const message: unknown = await own.invoke(call, { signal });
      if (!ToolMessage.isInstance(message)) throw new Error("the tool ran, but its answer is an order to a graph");
      const { status, text, content } = message as ToolMessage;
      if (status === "error") throw new Error(text);
      return fromParts(content, imageOf);
    },
  }));
}

function imageOf({ image_url, mimeType, mime_type = mimeType, data }: Record<string, unknown>): unknown {
  if (mime_type && typeof data === "string") return `data:${mime_type};base64,${data}`;
  return isObject(image_url) ? image_url.url : image_url;
}

import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import { ToolError } from "@anthropic-ai/sdk/lib/tools/ToolError";
import { isObject } from "../../../bash/text/json.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import type { JsonSchema } from "../../../tools/protocol/source.js";
import type { FunctionTool } from "../../../tools/sources/function-source.js";
import type { Session } from "../../library/types.js";
import { fromParts, markedText, type Reply, type ReplyImage } from "../reply.js";
import type { ObjectSchema } from "../schema.js";
import { type AnswerOptions, type CallTool, cannotMove, type ProviderTool, toolboxOf } from "../toolbox.js";

type Block =
  | { type: "text"; text: string }
  | { type: "image"; source: { type: "base64"; media_type: ReplyImage["mimeType"]; data: string } };

/** The SDK has one set of tool types for `messages` and another for `beta.messages`. This fits both. */
export interface AnthropicTool {
  name: string;
  description: string;
  input_schema: ObjectSchema;
  parse(input: unknown): unknown;
  run(input: unknown, context?: { signal?: AbortSignal | null }): Promise<Block[]>;
}

export interface Answers {
  role: "user";
  content: { type: "tool_result"; tool_use_id: string; content: Block[]; is_error: boolean }[];
}

/** The `tools` of `messages.create` or `toolRunner`, as they are now. */
export async function shellTools(session: Session, callbacks: Callbacks = {}): Promise<AnthropicTool[]> {
  const toolbox = toolboxOf(session);
  const call: CallTool = (name, input, signal) => toolbox.call(name, input, { ...callbacks, signal });
  return (await toolbox.list()).map((providerTool) => toTool(providerTool, call));
}

/** Parameters to spread into those of `toolRunner`. Threads are off, because a thread's tools cannot change. */
export async function runnerParams(
  session: Session,
  callbacks: Callbacks = {},
): Promise<{ tools: AnthropicTool[]; thread: false }> {
  return { tools: await toolboxOf(session).followInList(callbacks, toTool), thread: false };
}

function toTool({ name, description, schema }: ProviderTool, call: CallTool): AnthropicTool {
  return {
    name,
    description,
    input_schema: structuredClone(schema),
    parse: (input) => input,
    async run(input, context) {
      const reply = await call(name, input, context?.signal ?? undefined);
      if (isFlagged(reply)) throw new ToolError(blocksOf(reply));
      return blocksOf(reply);
    },
  };
}

/** Runs the message's calls in order, and gives the messages to send next. None means that the model has finished. */
export async function answerMessage(
  session: Session,
  message: { content: readonly { type: string; id?: string; name?: string; input?: unknown }[] },
  options: AnswerOptions = {},
): Promise<Answers[]> {
  const content: Answers["content"] = [];
  for (const { type, id = "", name = "", input } of message.content) {
    if (type !== "tool_use") continue;
    const reply = await toolboxOf(session).call(name, input, options);
    content.push({ type: "tool_result", tool_use_id: id, content: blocksOf(reply), is_error: isFlagged(reply) });
  }
  return content.length > 0 ? [{ role: "user", content }] : [];
}

/** The API takes only text in a result that is flagged as an error. */
function isFlagged({ isError, images }: Reply): boolean {
  return isError && images.length === 0;
}

function blocksOf(reply: Reply): Block[] {
  const images = reply.images.map(
    ({ mimeType, data }): Block => ({ type: "image", source: { type: "base64", media_type: mimeType, data } }),
  );
  return [{ type: "text", text: images.length > 0 ? markedText(reply) : reply.text }, ...images];
}

/** Tools made by `betaTool` or `betaZodTool`, for the `tools` of `createShell`. */
export function asCommands(tools: readonly BetaRunnableTool[]): FunctionTool[] {
  return tools.map((tool) => {
    const { name } = tool;
    if (!("input_schema" in tool)) throw cannotMove(name, "only Anthropic has its schema.");
    return {
      name,
      description: tool.description,
      inputSchema: tool.input_schema as JsonSchema,
      async execute(input, { signal }) {
        const toolUse = { type: "tool_use" as const, id: crypto.randomUUID(), name, input };
        const output = await tool.run(tool.parse(input), { toolUse, toolUseBlock: toolUse, signal });
        return fromParts(
          output,
          ({ source }) =>
            isObject(source) && source.type === "base64" && `data:${source.media_type};base64,${source.data}`,
        );
      },
    };
  });
}

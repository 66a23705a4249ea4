import type { ChatCompletionMessage, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { FunctionTool, Response, ResponseInputItem } from "openai/resources/responses/responses";
import type { Callbacks } from "../../../tools/policy/control.js";
import type { Session } from "../../library/types.js";
import { imagesOfCall } from "../message-shapes.js";
import { dataUrl, markedText } from "../reply.js";
import { type AnswerOptions, toolboxOf } from "../toolbox.js";

export interface ChatTool {
  type: "function";
  function: {
    name: string;
    description: string;
    parameters: Record<string, unknown>;
    /** For `runTools`. It is never sent. */
    function(input: string, runner: { controller: AbortController }): Promise<string>;
  };
}

/** The `tools` of `chat.completions.create` or `runTools`, as they are now. */
export async function chatTools(session: Session, callbacks: Callbacks = {}): Promise<ChatTool[]> {
  const toolbox = toolboxOf(session);
  return (await toolbox.list()).map(({ name, description, schema }) => ({
    type: "function",
    function: {
      name,
      description,
      parameters: structuredClone(schema),
      async function(input, { controller }) {
        const reply = await toolbox.call(name, input, { ...callbacks, signal: controller.signal });
        const notes = reply.images.map(({ mimeType }) => `[${mimeType} not shown: only text can be]`);
        return [markedText(reply), ...notes].join("\n");
      },
    },
  }));
}

/** Runs the message's calls in order, and gives the messages to send next. None means that the model has finished. */
export async function answerChat(
  session: Session,
  message: Pick<ChatCompletionMessage, "tool_calls">,
  options: AnswerOptions = {},
): Promise<ChatCompletionMessageParam[]> {
  const answers: ChatCompletionMessageParam[] = [];
  // A tool message holds only text, and nothing may come between those of one turn.
  const pictures: ChatCompletionMessageParam[] = [];
  for (const call of message.tool_calls ?? []) {
    if (call.type !== "function") continue;
    const reply = await toolboxOf(session).call(call.function.name, call.function.arguments, options);
    answers.push({ role: "tool", tool_call_id: call.id, content: markedText(reply) });
    const images = reply.images.map((image) => ({ type: "image_url" as const, image_url: { url: dataUrl(image) } }));
    if (images.length === 0) continue;
    pictures.push({ role: "user", content: [{ type: "text", text: imagesOfCall + call.id }, ...images] });
  }
  return [...answers, ...pictures];
}

/** The `tools` of `responses.create`, as they are now. */
export async function responsesTools(session: Session): Promise<FunctionTool[]> {
  return (await toolboxOf(session).list()).map(({ name, description, schema }) => ({
    type: "function",
    name,
    description,
    parameters: structuredClone(schema),
    // Left out, it would be on, and the model would have to fill in every optional property.
    strict: false,
  }));
}

/** Runs the response's calls in order, and gives the items to send next. None means that the model has finished. */
export async function answerResponse(
  session: Session,
  response: Pick<Response, "output">,
  options: AnswerOptions = {},
): Promise<ResponseInputItem[]> {
  const answers: ResponseInputItem[] = [];
  for (const item of response.output) {
    if (item.type !== "function_call") continue;
    const reply = await toolboxOf(session).call(item.name, item.arguments, options);
    const text = markedText(reply);
    const images = reply.images.map((image) => ({ type: "input_image" as const, image_url: dataUrl(image) }));
    const output = images.length > 0 ? [{ type: "input_text" as const, text }, ...images] : text;
    answers.push({ type: "function_call_output", call_id: item.call_id, output });
  }
  return answers;
}

import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";

/** Starts the user message that carries a result's images, in an API whose tool messages cannot. */
export const imagesOfCall = "Images from the result of call ";

export interface MessageVisitor {
  call(id: unknown, name: unknown, input: unknown): void;
  /** Gives the text to put in the result's place, if any. */
  result(id: unknown, content: unknown): string | undefined;
  images(id: string): string | undefined;
}

/** Visits the tool calls and results in a message of any framework. Gives the message itself, or a changed copy. */
export function visit(item: unknown, visitor: MessageVisitor): unknown {
  if (!isObject(item)) return item;
  const withNote = (id: unknown, key: string, wrap = (note: string): unknown => note): unknown => {
    const note = visitor.result(id, item[key]);
    return note === undefined ? item : copy(item, { [key]: wrap(note) });
  };
  // OpenAI Chat and LangChain.
  if (item.tool_call_id !== undefined) return withNote(item.tool_call_id, "content");
  for (const { id, function: inner, name, args } of listOf(item.tool_calls).filter(isObject)) {
    if (isObject(inner)) visitor.call(id, inner.name, inner.arguments);
    else visitor.call(id, name, args);
  }
  switch (item.type) {
    // OpenAI Responses and Agents.
    case "function_call":
      visitor.call(item.call_id ?? item.callId, item.name, item.arguments);
      return item;
    case "function_call_output":
      return withNote(item.call_id, "output");
    case "function_call_result":
      return withNote(item.callId, "output", (text) => ({ type: "text", text }));
    // Anthropic.
    case "tool_use":
      visitor.call(item.id, item.name, item.input);
      return item;
    case "tool_result":
      return withNote(item.tool_use_id, "content");
    // AI SDK.
    case "tool-call":
      visitor.call(item.toolCallId, item.toolName, item.input);
      return item;
    case "tool-result": {
      const hasFailed = isObject(item.output) && /^error|denied$/.test(String(item.output.type));
      return withNote(item.toolCallId, "output", (value) => ({ type: hasFailed ? "error-text" : "text", value }));
    }
    default:
      return visitInside(item, visitor);
  }
}

function visitInside(message: JsonObject, visitor: MessageVisitor): unknown {
  // The Claude Agent SDK wraps Anthropic's messages.
  if (isObject(message.message)) {
    const inner = visit(message.message, visitor);
    return inner === message.message ? message : { ...message, message: inner };
  }
  const parts = listOf(message.content);
  const lead = textOf(parts[0]);
  if (message.role === "user" && lead.startsWith(imagesOfCall)) {
    const note = visitor.images(lead.slice(imagesOfCall.length));
    return note === undefined ? message : { ...message, content: note };
  }
  // A result inside the model's own message is the provider's, which wants it back as it was.
  const isProviders = (part: unknown): boolean =>
    message.role === "assistant" && isObject(part) && part.type === "tool-result";
  const content = parts.map((part) => (isProviders(part) ? part : visit(part, visitor)));
  return content.every((part, at) => part === parts[at]) ? message : copy(message, { content });
}

/** A LangChain message is an instance, and is stored as the fields that it was made from. */
function copy(item: JsonObject, changes: JsonObject): unknown {
  if (!isObject(item.lc_kwargs)) return { ...item, ...changes };
  const Message = item.constructor as new (fields: JsonObject) => unknown;
  return new Message({ ...item.lc_kwargs, id: item.id, ...changes });
}

/** The text in a result of any shape. */
export function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  if (isObject(content)) return textOf(content.text ?? content.value);
  return typeof content === "string" ? content : "";
}

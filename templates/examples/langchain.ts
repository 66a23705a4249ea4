import { ChatAnthropic } from "@langchain/anthropic";
import { createAgent } from "langchain";
import type { Session } from "mcpsh";
import { shellMiddleware } from "mcpsh/langchain";

export async function ask(shell: Session, model: string, prompt: string, signal?: AbortSignal): Promise<string> {
  const agent = createAgent({ model: new ChatAnthropic({ model }), middleware: [shellMiddleware(shell)] });
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: prompt }] }, { signal });
  return messages.at(-1)?.text ?? "";
}

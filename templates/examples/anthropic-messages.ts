import Anthropic from "@anthropic-ai/sdk";
import type { Session } from "mcpsh";
import { answerMessage, shellTools } from "mcpsh/anthropic";

export async function ask(shell: Session, model: string, prompt: string, signal?: AbortSignal): Promise<string> {
  const anthropic = new Anthropic();
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
  for (;;) {
    const tools = await shellTools(shell);
    const { content } = await anthropic.messages.create({ model, max_tokens: 4096, messages, tools }, { signal });
    const answers = await answerMessage(shell, { content }, { signal });
    if (answers.length === 0) return content.map((block) => (block.type === "text" ? block.text : "")).join("");
    messages.push({ role: "assistant", content }, ...answers);
  }
}

import Anthropic from "@anthropic-ai/sdk";
import type { Session } from "mcpsh";
import { runnerParams } from "mcpsh/anthropic";

export async function ask(shell: Session, model: string, prompt: string, signal?: AbortSignal): Promise<string> {
  const { content } = await new Anthropic().beta.messages.toolRunner(
    { model, max_tokens: 4096, ...(await runnerParams(shell)), messages: [{ role: "user", content: prompt }] },
    { signal },
  );
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

import { anthropic } from "@ai-sdk/anthropic";
import { generateText, stepCountIs } from "ai";
import type { Session } from "mcpsh";
import { shellTools } from "mcpsh/ai-sdk";

export async function ask(shell: Session, model: string, prompt: string, abortSignal?: AbortSignal): Promise<string> {
  const tools = await shellTools(shell);
  const result = await generateText({ model: anthropic(model), tools, prompt, stopWhen: stepCountIs(20), abortSignal });
  return result.text;
}

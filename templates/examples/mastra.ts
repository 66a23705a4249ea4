import { anthropic } from "@ai-sdk/anthropic";
import { Agent } from "@mastra/core/agent";
import type { Session } from "mcpsh";
import { shellTools } from "mcpsh/ai-sdk";

export async function ask(shell: Session, model: string, prompt: string, abortSignal?: AbortSignal): Promise<string> {
  const tools = await shellTools(shell);
  const agent = new Agent({ id: "helper", name: "Helper", instructions: "Be brief.", model: anthropic(model), tools });
  return (await agent.generate(prompt, { maxSteps: 20, abortSignal })).text;
}

import { Agent, run } from "@openai/agents";
import type { Session } from "mcpsh";
import { shellTools } from "mcpsh/openai-agents";

export async function ask(shell: Session, model: string, prompt: string, signal?: AbortSignal): Promise<string> {
  const agent = new Agent({ name: "Helper", model, tools: await shellTools(shell) });
  return (await run(agent, prompt, { maxTurns: 20, signal })).finalOutput ?? "";
}

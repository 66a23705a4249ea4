import { query } from "@anthropic-ai/claude-agent-sdk";
import type { Session } from "mcpsh";
import { shellServer } from "mcpsh/claude-agent-sdk";

export async function ask(shell: Session, model: string, prompt: string, signal?: AbortSignal): Promise<string> {
  const mcpServers = shellServer(shell);
  // No built-in tools and no settings from this machine: the model has only the shell.
  const run = query({
    prompt,
    options: { model, mcpServers, allowedTools: ["mcp__mcpsh"], tools: [], settingSources: [] },
  });
  signal?.addEventListener("abort", () => void run.interrupt().catch(() => {}));
  let answer = "";
  for await (const message of run)
    if (message.type === "result" && message.subtype === "success") answer = message.result;
  return answer;
}

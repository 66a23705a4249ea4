import type { Session } from "mcpsh";
import { chatTools } from "mcpsh/openai";
import OpenAI from "openai";

export async function ask(shell: Session, model: string, prompt: string, signal?: AbortSignal): Promise<string> {
  const tools = await chatTools(shell);
  const runner = new OpenAI().chat.completions.runTools(
    { model, tools, messages: [{ role: "user", content: prompt }] },
    { signal },
  );
  return (await runner.finalContent()) ?? "";
}

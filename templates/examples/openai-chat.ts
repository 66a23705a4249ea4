import type { Session } from "mcpsh";
import { answerChat, chatTools } from "mcpsh/openai";
import OpenAI from "openai";

export async function ask(shell: Session, model: string, prompt: string, signal?: AbortSignal): Promise<string> {
  const openai = new OpenAI();
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: prompt }];
  for (;;) {
    const { choices } = await openai.chat.completions.create(
      { model, messages, tools: await chatTools(shell) },
      { signal },
    );
    const { message } = choices[0] as OpenAI.ChatCompletion.Choice;
    const answers = await answerChat(shell, message, { signal });
    if (answers.length === 0) return message.content ?? "";
    messages.push(message, ...answers);
  }
}

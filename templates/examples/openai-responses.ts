import type { Session } from "mcpsh";
import { answerResponse, responsesTools } from "mcpsh/openai";
import OpenAI from "openai";

export async function ask(shell: Session, model: string, prompt: string, signal?: AbortSignal): Promise<string> {
  const openai = new OpenAI();
  const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: prompt }];
  for (;;) {
    const response = await openai.responses.create({ model, input, tools: await responsesTools(shell) }, { signal });
    const answers = await answerResponse(shell, response, { signal });
    if (answers.length === 0) return response.output_text;
    input.push(...(response.output as OpenAI.Responses.ResponseInput), ...answers);
  }
}

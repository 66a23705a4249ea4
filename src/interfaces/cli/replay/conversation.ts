import { messageOf } from "../../../bash/runtime/errors.js";
import { answerChat, chatTools } from "../../adapters/entries/openai.js";
import type { Config } from "../../config/schema.js";
import type { ChatCompletion, Endpoint, ModelMessage } from "../../cost/replay/endpoint.js";
import { sumKnown, type TrialResult } from "../../cost/replay/results.js";
import { faultsOf, type ReplayTask } from "../../cost/replay/tasks.js";
import { type Mode, withTrial } from "../../cost/replay/trial.js";
import type { Session } from "../../library/types.js";

export interface ReplaySettings {
  endpoint: Endpoint;
  /** Called for each run, since a config may hold a server's state, as the demo's does. */
  config(): Promise<Config>;
  allow: readonly string[];
  maxTurns: number;
}

const cutShort = ["length", "content_filter"];

function textOf({ content }: ModelMessage): string {
  return Array.isArray(content) ? content.map(({ text }) => text ?? "").join("") : (content ?? "");
}

/** Gives the model's final answer. Each turn's usage joins `usages`, so that a run that fails still has its cost. */
async function converse(
  task: ReplayTask,
  session: Session,
  { endpoint, maxTurns }: ReplaySettings,
  usages: ChatCompletion["usage"][],
): Promise<string> {
  const system = [task.system, await session.instructions()].filter(Boolean).join("\n\n");
  const messages: object[] = [
    ...(system ? [{ role: "system", content: system }] : []),
    { role: "user", content: task.prompt },
  ];
  for (;;) {
    const { choices, usage } = await endpoint.complete(messages, await chatTools(session));
    usages.push(usage);
    const [{ message, finish_reason: reason }] = choices;
    if (cutShort.includes(reason ?? "")) throw new Error(`the model was cut short (finish_reason is ${reason}).`);
    if (!message.tool_calls?.length) return textOf(message);
    // Calls whose results the model would never read are not run.
    if (usages.length === maxTurns) throw new Error(`no final answer in ${maxTurns} turns. Raise --max-turns.`);
    // Some endpoints leave out the type.
    const calls = message.tool_calls.map((call) => ({ ...call, type: "function" }));
    const reply = { ...message, role: "assistant", tool_calls: calls };
    messages.push(reply, ...(await answerChat(session, reply)));
  }
}

/** Runs one task one way. Whatever goes wrong is in the result. */
export async function runTask(task: ReplayTask, mode: Mode, settings: ReplaySettings): Promise<TrialResult> {
  const { endpoint, config, allow } = settings;
  const usages: ChatCompletion["usage"][] = [];
  let latencyMs = 0;
  let refused: string[] = [];
  const { answer, faults } = await withTrial(await config(), mode, allow, async (trial) => {
    const started = performance.now();
    try {
      const answer = await converse(task, trial.session, settings, usages);
      return { answer, faults: faultsOf(task.check, answer, trial.succeeded) };
    } finally {
      latencyMs = Math.round(performance.now() - started);
      refused = [...trial.refused];
    }
  }).catch((error: unknown) => ({ answer: null, faults: [messageOf(error)] }));
  return {
    finished: answer !== null,
    passed: faults.length === 0,
    turns: usages.length,
    inputTokens: sumKnown(usages.map((usage) => usage?.prompt_tokens)),
    cachedTokens: sumKnown(usages.map((usage) => usage?.prompt_tokens_details?.cached_tokens)),
    outputTokens: sumKnown(usages.map((usage) => usage?.completion_tokens)),
    latencyMs,
    answer: answer && endpoint.hide(answer),
    faults,
    refused,
  };
}

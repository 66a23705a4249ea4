import { type FunctionTool as AgentTool, RunContext, type Tool } from "@openai/agents";
import { isObject } from "../../../bash/text/json.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import type { FunctionTool } from "../../../tools/sources/function-source.js";
import type { Session } from "../../library/types.js";
import { dataUrl, fromParts, markedText } from "../reply.js";
import { cannotMove, needsApproval, toolboxOf } from "../toolbox.js";

/** How `tool()` reports a throw, unless it was given an `errorFunction`. */
const failure = "An error occurred while running the tool.";

/** The `tools` of an `Agent`. The array itself follows the session's definitions. */
export function shellTools(session: Session, callbacks: Callbacks = {}): Promise<Tool[]> {
  // Not through `tool()`, which would turn `a-b` and `a_b` into one name.
  return toolboxOf(session).followInList<Tool>(callbacks, ({ name, description, schema }, call) => ({
    type: "function",
    name,
    description,
    parameters: structuredClone(schema) as unknown as AgentTool["parameters"],
    strict: false,
    needsApproval: async () => false,
    isEnabled: async () => true,
    async invoke(_context: unknown, input: string, details?: { signal?: AbortSignal }) {
      const reply = await call(name, input, details?.signal);
      const text = markedText(reply);
      const images = reply.images.map((image) => ({ type: "image", image: dataUrl(image) }));
      return images.length > 0 ? [{ type: "text", text }, ...images] : text;
    },
  }));
}

/** Tools made by `tool()`, for the `tools` of `createShell`. They find `context` in their run context. */
export function asCommands<Context>(tools: readonly Tool<Context>[], context?: Context): FunctionTool[] {
  return tools.map((tool) => {
    const { name } = tool;
    if (tool.type !== "function") throw cannotMove(name, "it is not a function tool.");
    if (tool.inputGuardrails?.length || tool.outputGuardrails?.length) {
      throw cannotMove(name, "its guardrails would not run. Use beforeCall in place of them.");
    }
    return {
      name,
      description: tool.description,
      inputSchema: tool.parameters,
      async execute(args, { signal }) {
        const runContext = new RunContext(context);
        if (!(await tool.isEnabled(runContext, undefined as never))) throw cannotMove(name, "it is not enabled.");
        if (await tool.needsApproval(runContext, args)) throw cannotMove(name, needsApproval);
        const output = await tool.invoke(runContext, JSON.stringify(args), { signal });
        if (typeof output === "string" && output.startsWith(failure)) throw new Error(output);
        return fromParts(isObject(output) && imageOf(output) ? [output] : output, imageOf);
      },
    };
  });
}

function imageOf({ type, image }: Record<string, unknown>): unknown {
  if (type !== "image") return undefined;
  if (!isObject(image)) return image;
  const { mediaType, data } = image;
  return data && `data:${mediaType};base64,${data instanceof Uint8Array ? Buffer.from(data).toString("base64") : data}`;
}

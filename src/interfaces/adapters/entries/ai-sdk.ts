import { asSchema, jsonSchema, type Tool } from "ai";
import type { Callbacks } from "../../../tools/policy/control.js";
import type { JsonSchema } from "../../../tools/protocol/source.js";
import type { FunctionTool } from "../../../tools/sources/function-source.js";
import type { Session } from "../../library/types.js";
import { fromParts, markedText, type Reply } from "../reply.js";
import { type CallTool, cannotMove, needsApproval, type ProviderTool, toolboxOf } from "../toolbox.js";

/** Mastra's types ask for the `id`. */
type ShellTool = Tool<Record<string, unknown>, Reply> & { id: string };

/** The `tools` of `generateText`, `streamText` or an agent. The object itself follows the session's definitions. */
export async function shellTools(session: Session, callbacks: Callbacks = {}): Promise<Record<string, ShellTool>> {
  const tools: Record<string, ShellTool> = {};
  let names: string[] = [];
  await toolboxOf(session).follow(callbacks, (providerTools, call) => {
    // Hidden, not deleted: the SDK still looks a tool up to convert its earlier results.
    for (const name of names) Object.defineProperty(tools, name, { enumerable: false });
    names = providerTools.map(({ name }) => name);
    for (const providerTool of providerTools) {
      const value = toTool(providerTool, call);
      Object.defineProperty(tools, providerTool.name, { value, enumerable: true, writable: true, configurable: true });
    }
  });
  return tools;
}

function toTool({ name, description, schema }: ProviderTool, call: CallTool): ShellTool {
  return {
    id: name,
    description,
    inputSchema: jsonSchema(structuredClone(schema) as object),
    strict: false,
    execute: (input: unknown, { abortSignal }: { abortSignal?: AbortSignal }) => call(name, input, abortSignal),
    // Mastra passes the output itself.
    toModelOutput(given: { output: Reply } | Reply) {
      const reply = "output" in given ? given.output : given;
      if (reply.images.length === 0) return { type: reply.isError ? "error-text" : "text", value: reply.text };
      const images = reply.images.map(({ mimeType, data }) => ({
        type: "image-data" as const,
        mediaType: mimeType,
        data,
      }));
      return { type: "content", value: [{ type: "text", text: markedText(reply) }, ...images] };
    },
  };
}

/** AI SDK tools for the `tools` of `createShell`. */
export function asCommands(tools: Record<string, Tool>): Promise<FunctionTool[]> {
  return Promise.all(Object.entries(tools).map(([name, tool]) => toCommand(name, tool)));
}

async function toCommand(name: string, tool: Tool): Promise<FunctionTool> {
  if (!tool.execute) throw cannotMove(name, "it has no execute function.");
  if (tool.needsApproval) throw cannotMove(name, needsApproval);
  const schema = asSchema(tool.inputSchema);
  return {
    name,
    description: tool.description,
    inputSchema: (await schema.jsonSchema) as JsonSchema,
    async execute(args, { signal }) {
      // The tool counts on its schema's defaults and transforms.
      const parsed = (await schema.validate?.(args)) ?? { success: true, value: args };
      if (!parsed.success) throw parsed.error;
      const [input, toolCallId] = [parsed.value, crypto.randomUUID()];
      const output = await lastOf(await tool.execute?.(input, { toolCallId, messages: [], abortSignal: signal }));
      if (!tool.toModelOutput) return output;
      const shown = await tool.toModelOutput({ toolCallId, input, output });
      if (!("value" in shown)) throw new Error(shown.reason ?? "denied");
      if (shown.type.startsWith("error"))
        throw new Error(typeof shown.value === "string" ? shown.value : JSON.stringify(shown.value));
      if (shown.type !== "content") return shown.value;
      return fromParts(
        shown.value,
        ({ mediaType, data, url }) => url ?? (mediaType && `data:${mediaType};base64,${data}`),
      );
    },
  };
}

/** A tool may stream preliminary results before its last. */
async function lastOf(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}

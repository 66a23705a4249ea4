import {
  type CallToolResult,
  type ElicitRequestParams,
  isInputRequiredResult,
  isSpecType,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import packageJson from "../../../package.json" with { type: "json" };
import { longestWaitMs } from "../../bash/runtime/waiting.js";
import type { Answer, JsonSchema, ToolDefinition, ToolResult } from "../../tools/protocol/source.js";
import { ownFunctions } from "../library/own-names.js";
import type { CallOptions } from "../library/types.js";
import { type Ask, askingThrough, clientRequestOf, progressTo } from "./client-link.js";
import { listable } from "./listable.js";
import type { Service } from "./service.js";
import { serveSourceRequests } from "./source-requests.js";

/** An MCP server for one connection or request, in either era of the protocol. */
export function createServer(service: Service): Server {
  const listed = { listChanged: true };
  const server = new Server(
    { name: "mcpsh", version: packageJson.version },
    {
      capabilities: { tools: listed, prompts: listed, resources: listed, completions: {} },
      instructions: service.instructions,
    },
  );
  const outputSchemas = new Map<string, JsonSchema | undefined>();

  server.setRequestHandler("tools/list", async (_, context) => {
    const tools = await Promise.all((await service.definitions(context)).map(alwaysLoadingOurs).map(listable));
    for (const { name, outputSchema } of tools) outputSchemas.set(name, outputSchema);
    return { tools };
  });

  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const result = await service.perform(context, (options) => service.call(params, options), params);
    if (isInputRequiredResult(result)) return result;
    return server.projectCallToolResult(withValidBlocks(result as ToolResult), outputSchemas.get(params.name));
  });
  serveSourceRequests(server, service);
  return server;
}

/** Claude Code otherwise shows the model only the function's name. */
function alwaysLoadingOurs(tool: ToolDefinition): ToolDefinition {
  return ownFunctions.includes(tool.name) ? { ...tool, _meta: { "anthropic/alwaysLoad": true } } : tool;
}

/** Before 2026-07-28 a server sends requests of its own, so a call simply waits for the answer. */
export function legacyOptions(context: ServerContext, capabilities: unknown): CallOptions {
  const ask: Ask = (question, signal) => {
    const params = (
      question.mode === "url" ? { elicitationId: crypto.randomUUID(), ...question } : question
    ) as unknown;
    const request = { method: "elicitation/create", params: params as ElicitRequestParams } as const;
    return context.mcpReq.send(request, { signal, timeout: longestWaitMs }) as Promise<Answer>;
  };
  const client = clientRequestOf(context);
  return {
    signal: client.signal,
    onProgress: progressTo(() => client),
    ...askingThrough(ask, capabilities),
  };
}

/** The SDK would turn a result with one unknown block into an error, after the tool has run. */
function withValidBlocks(result: ToolResult): CallToolResult {
  const content = result.content.map((block) =>
    isSpecType.ContentBlock(block) ? block : { type: "text", text: JSON.stringify(block) },
  );
  return { ...result, content } as CallToolResult;
}

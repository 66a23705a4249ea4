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
import { safeNames, toolNameRule, withAlias } from "../adapters/names.js";
import { settleDefinitions } from "../library/functions/definitions.js";
import { ownFunctions } from "../library/own-names.js";
import type { CallOptions } from "../library/types.js";
import { type Ask, askingThrough, clientRequestOf, progressTo } from "./client-link.js";
import { listable } from "./listable.js";
import { patienceMs, type Service } from "./service.js";
import { serveSourceRequests } from "./source-requests.js";

/** An MCP server for one connection or request, in any protocol version. */
export function createServer(service: Service): Server {
  const { engine } = service;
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
    await engine.catchUp?.();
    const definitions = withSafeNames(await service.definitions(context));
    const tools = await Promise.all(definitions.map(alwaysLoadingOurs).map(listable));
    for (const { name, outputSchema } of tools) outputSchemas.set(name, outputSchema);
    return { tools };
  });

  server.setRequestHandler("tools/call", async ({ params: asked }, context) => {
    const catching = engine.catchUp?.();
    if (catching) await catching;
    const params = ownFunctions.includes(asked.name)
      ? asked
      : { ...asked, name: await fullName(asked.name, service, context) };
    const result = await service.perform(context, (options) => service.call(params, options), params);
    if (isInputRequiredResult(result)) return result;
    return server.projectCallToolResult(withValidBlocks(result as ToolResult), outputSchemas.get(asked.name));
  });
  serveSourceRequests(server, service);
  return server;
}

/** A client passes names on to its provider, which would refuse the whole request for one with a dot. */
function withSafeNames(definitions: ToolDefinition[]): ToolDefinition[] {
  const names = safeNames(
    definitions.map(({ name }) => name),
    toolNameRule,
  );
  return definitions.map((tool) => {
    const name = names.get(tool.name) as string;
    return name === tool.name ? tool : { ...tool, name, description: withAlias(tool.description, tool.name) };
  });
}

/** The tool that a listed name stands for. Its full name works too. */
async function fullName(listed: string, service: Service, context: ServerContext): Promise<string> {
  if (!/_[\da-f]{6}$/.test(listed)) return listed;
  const scope = await service.scope(context);
  await settleDefinitions(scope, patienceMs);
  const names = safeNames(
    scope.widestView().tools.map(({ name }) => name),
    toolNameRule,
  );
  return [...names].find(([, safe]) => safe === listed)?.[0] ?? listed;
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

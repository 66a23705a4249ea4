import {
  type CallToolResult,
  type ElicitRequestParams,
  isInputRequiredResult,
  isSpecType,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import packageJson from "../../package.json" with { type: "json" };
import type { Answer, JsonSchema, ToolResult } from "../catalog/source.js";
import type { ShellSession } from "../shell/session.js";
import type { Audience, CallOptions } from "../shell/types.js";
import { longestWaitMs } from "../sources/waiting.js";
import { type Ask, askingThrough, progressTo } from "./client-link.js";
import type { ParkedCalls, StartCall } from "./parked-calls.js";

/** A client's first requests wait no longer than this for slow sources. It hears of later tools by `list_changed`. */
const patienceMs = 5000;

/** What must outlive a server, since over HTTP one is made for each request. */
export interface Conversation {
  readonly session: ShellSession;
  readonly parked: ParkedCalls;
}

/** An MCP server for one connection or request, in either era of the protocol. */
export async function createServer(
  { session, parked }: Conversation,
  era: "legacy" | "modern",
  audience: Audience = {},
): Promise<Server> {
  const server = new Server(
    { name: "mcpsh", version: packageJson.version },
    { capabilities: { tools: { listChanged: true } }, instructions: await session.instructions(audience, patienceMs) },
  );
  const outputSchemas = new Map<string, JsonSchema | undefined>();

  server.setRequestHandler("tools/list", async () => {
    const tools = await session.definitions(audience, patienceMs);
    for (const { name, outputSchema } of tools) outputSchemas.set(name, outputSchema);
    return { tools: tools as Tool[] };
  });

  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const start: StartCall = (options) => session.call(params.name, params.arguments, { ...audience, ...options });
    const result = await (era === "modern" ? parked.serve(context, start) : start(legacyOptions(server, context)));
    if (isInputRequiredResult(result)) return result;
    return server.projectCallToolResult(withValidBlocks(result as ToolResult), outputSchemas.get(params.name));
  });

  server.onclose = session.onDefinitionsChange(() => void server.sendToolListChanged().catch(() => {}));
  return server;
}

/** Before 2026-07-28 a server sends requests of its own, so a call simply waits for the answer. */
function legacyOptions(server: Server, context: ServerContext): CallOptions {
  const ask: Ask = (question, signal) => {
    const params = (
      question.mode === "url" ? { elicitationId: crypto.randomUUID(), ...question } : question
    ) as unknown;
    const request = { method: "elicitation/create", params: params as ElicitRequestParams } as const;
    return context.mcpReq.send(request, { signal, timeout: longestWaitMs }) as Promise<Answer>;
  };
  return {
    signal: context.mcpReq.signal,
    onProgress: progressTo(() => context),
    ...askingThrough(ask, server.getClientCapabilities()),
  };
}

/** The SDK would turn a result with one unknown block into an error, after the tool has run. */
function withValidBlocks(result: ToolResult): CallToolResult {
  const content = result.content.map((block) =>
    isSpecType.ContentBlock(block) ? block : { type: "text", text: JSON.stringify(block) },
  );
  return { ...result, content } as CallToolResult;
}

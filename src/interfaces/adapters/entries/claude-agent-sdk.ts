import {
  createSdkMcpServer,
  type McpSdkServerConfigWithInstance,
  type SdkMcpToolDefinition,
} from "@anthropic-ai/claude-agent-sdk";
import { z } from "zod";
import { atMost } from "../../../bash/runtime/waiting.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import { methodNotFound } from "../../../tools/protocol/errors.js";
import type { FunctionTool } from "../../../tools/sources/function-source.js";
import type { Session } from "../../library/types.js";
import { maxNameLength } from "../names.js";
import { Toolbox } from "../toolbox.js";

const serverName = "mcpsh";
/** How long the agent may take to fetch a changed list, and then to adopt it, which it does not report. */
const relistMs = 1000;
const settleMs = 50;
/** Keeps the SDK from deferring our functions behind its tool search. */
const alwaysLoad = { "anthropic/alwaysLoad": true };

interface RpcRequest {
  method: string;
  params?: Record<string, unknown>;
}

/** The `mcpServers` of one `query`: an in-process server named `mcpsh`, which announces changes to its tools. */
export function shellServer(session: Session, callbacks: Callbacks = {}): { mcpsh: McpSdkServerConfigWithInstance } {
  const toolbox = new Toolbox(session, maxNameLength - `mcp__${serverName}__`.length);
  const config = createSdkMcpServer({ name: serverName });
  const { server } = config.instance;
  server.registerCapabilities({ tools: { listChanged: true } });
  let relisted = Promise.resolve();
  let onListed = (): void => {};

  const list = async (): Promise<Record<string, unknown>> => {
    const providerTools = await toolbox.list();
    setTimeout(onListed, settleMs);
    return { tools: providerTools.map(({ schema, ...tool }) => ({ ...tool, inputSchema: schema, _meta: alwaysLoad })) };
  };
  const call = async (params: RpcRequest["params"], signal: AbortSignal): Promise<Record<string, unknown>> => {
    const { text, images, isError } = await toolbox.call(String(params?.name), params?.arguments, {
      ...callbacks,
      signal,
    });
    // The model's next step must not overtake the tools that this call revealed.
    await relisted;
    return { content: [{ type: "text", text }, ...images.map((image) => ({ type: "image", ...image }))], isError };
  };
  // The SDK's own way to add a tool takes only Zod schemas.
  server.fallbackRequestHandler = ({ method, params }: RpcRequest, { signal }: { signal: AbortSignal }) => {
    if (method === "tools/list") return list();
    if (method === "tools/call") return call(params, signal);
    return Promise.reject(Object.assign(new Error("Method not found"), { code: methodNotFound }));
  };
  server.oninitialized = () => {
    server.onclose?.();
    server.onclose = session.onDefinitionsChange(() => {
      relisted = atMost(relistMs, new Promise<void>((resolve) => (onListed = resolve)));
      server.sendToolListChanged().catch(() => {});
    });
  };
  return { [serverName]: config };
}

/** Tools made by `tool()` with Zod 4, for the `tools` of `createShell`. */
// biome-ignore lint/suspicious/noExplicitAny: each tool has a shape of its own.
export function asCommands(tools: readonly SdkMcpToolDefinition<any>[]): FunctionTool[] {
  return tools.map(({ name, description, inputSchema, annotations, handler }) => {
    const schema = z.object(inputSchema);
    return {
      name,
      description,
      annotations,
      inputSchema: z.toJSONSchema(schema, { io: "input" }),
      execute: async (args, { signal }) => handler(await schema.parseAsync(args), { signal }),
    };
  });
}

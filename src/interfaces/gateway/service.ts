import type { CallToolRequestParams, InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import type { Maybe } from "../../bash/runtime/maybe.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import type { ToolDefinition, ToolResult } from "../../tools/protocol/source.js";
import type { Engine } from "../library/engine.js";
import type { CallOptions } from "../library/types.js";

/** How long a listing waits for slow sources. The client hears of later ones by `list_changed`. */
export const patienceMs = 5000;

export type StartCall = (options: CallOptions) => Promise<ToolResult>;

export type CallReply = ToolResult | InputRequiredResult;

/** The lists whose changes a client is told of. */
export type ServedList = "tools" | "prompts" | "resources";

/** What `createServer` needs from its transport, which is stdio or HTTP. */
export interface Service {
  engine: Engine;
  instructions: string | undefined;
  scope(context: ServerContext): Maybe<RequestScope>;
  definitions(context: ServerContext): Promise<ToolDefinition[]>;
  call(params: CallToolRequestParams, options: CallOptions): Promise<ToolResult>;
  /**
   * Starts work that may ask the user, as the client's protocol version requires. `params` are those of a tool call.
   */
  perform(context: ServerContext, start: StartCall, params?: CallToolRequestParams): Promise<CallReply>;
}

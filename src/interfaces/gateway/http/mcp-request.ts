import type { CallToolRequestParams, ServerContext } from "@modelcontextprotocol/server";
import { idOf } from "../../../bash/text/ids.js";
import type { JsonObject } from "../../../bash/text/json.js";
import type { Audience, Caller } from "../../../tools/policy/control.js";
import type { RequestScope } from "../../../tools/policy/request-scope.js";
import { SessionGrants } from "../../../tools/policy/session-grants.js";
import { errorResult } from "../../../tools/protocol/results.js";
import type { ToolDefinition, ToolResult } from "../../../tools/protocol/source.js";
import type { Engine } from "../../library/engine.js";
import { definitionsFor } from "../../library/functions/definitions.js";
import { Listings } from "../../library/functions/listings.js";
import { ownFunctions } from "../../library/own-names.js";
import { capFor, type HostOptions } from "../../library/request.js";
import type { CallOptions } from "../../library/types.js";
import { StoreError } from "../../storage/store.js";
import { serverInstructions } from "../instructions.js";
import type { Admission } from "../limits/admission.js";
import { HttpRefusal } from "../limits/refusal.js";
import { watchSourceLists } from "../list-changes.js";
import { patienceMs, type ServedList, type Service, type StartCall } from "../service.js";
import type { Conversations } from "../sessions/conversations.js";
import type { CrossReplicaCalls } from "../sessions/cross-replica-calls.js";
import { withinCap } from "../sessions/notices.js";
import type { Registry } from "../sessions/registry.js";
import type { Relay } from "../sessions/relay.js";
import { endUserIn, type SessionName, sessionId, sessionNameIn } from "../sessions/session-name.js";

/** One process of a gateway: what its requests to `/mcp` share. */
export interface Replica {
  engine: Engine;
  registry: Registry;
  relay: Relay;
  admission: Admission;
  conversations: Conversations;
  calls: CrossReplicaCalls;
  /** The functions that end the open notification streams. */
  streams: Set<() => void>;
}

const sessionProperty = { type: "string", description: "From the first reply. Omit it in the first call." };

/** One request to `/mcp`, in either era: who is asking, and for what part of the catalog. */
export class McpRequest {
  readonly replica: Replica;
  readonly request: Request;
  readonly subject: string | undefined;
  /** Set for a client of the older protocol. */
  connection: SessionName | undefined;
  private readonly audience: Audience;

  constructor(replica: Replica, request: Request, caller: Caller | undefined) {
    this.replica = replica;
    this.request = request;
    this.subject = caller?.subject;
    this.audience = { caller, ...filtersIn(request.headers) };
  }

  instructions(): Promise<string> {
    return serverInstructions(this.scope([]), this.replica.engine.config, patienceMs);
  }

  /** `perform` runs a call that may ask the user, which each protocol version does in its own way. */
  service(instructions: string | undefined, perform: Service["perform"]): Service {
    return {
      engine: this.replica.engine,
      instructions,
      scope: (context) => this.scopeOf(context),
      definitions: (context) => this.definitions(context),
      call: (params, options) => this.call(params, options),
      perform: (context, start, params) => perform(context, this.admitted(start), params),
    };
  }

  private async scopeOf({ mcpReq }: ServerContext): Promise<RequestScope> {
    const name = sessionNameIn(mcpReq._meta, undefined, this.connection);
    const record = name && (await this.replica.registry.find(sessionId(this.subject, name)));
    return this.scope(record?.skills ?? []);
  }

  private async definitions(context: ServerContext): Promise<ToolDefinition[]> {
    const definitions = await new Listings([]).list(this.replica.engine, await this.scopeOf(context), patienceMs);
    return this.connection ? definitions : definitions.map(withSessionArgument);
  }

  private admitted(start: StartCall): StartCall {
    const { admission } = this.replica;
    const { maxOutputChars } = this.replica.engine.config;
    return (options) =>
      admission
        .run(admission.calls, this.subject, () => start(options))
        .catch((error: unknown) => withinCap(resultOfRefusal(error), maxOutputChars));
  }

  private async call(params: CallToolRequestParams, options: CallOptions): Promise<ToolResult> {
    const result = await this.dispatch(params, { ...options, ...this.audience, endUser: endUserIn(params._meta) });
    return params.name === "shell"
      ? withinCap(result, capFor(this.replica.engine.config, Number(params.arguments?.maxChars)))
      : result;
  }

  /**
   * Calls `announce` when a list changes, for as long as the stream is open. Gives the function that ends the stream.
   */
  hold(announce: (list: ServedList) => void, end: () => void): () => void {
    const { engine, admission, streams } = this.replica;
    admission.checkOpen();
    const freeSlot = admission.streams.take(this.subject);
    const widest = this.scope(engine.pool.catalog.rules.skills.map(({ slug }) => slug));
    let known = idOf(definitionsFor(widest, engine.config));
    const check = (): void => {
      const before = known;
      known = idOf(definitionsFor(widest, engine.config));
      if (known !== before) announce("tools");
    };
    const stopWatching = watchSourceLists(widest, announce);
    const release = (): void => {
      if (!streams.delete(release)) return;
      engine.pool.listeners.delete(check);
      stopWatching();
      freeSlot();
      end();
    };
    streams.add(release);
    engine.pool.listeners.add(check);
    this.request.signal.addEventListener("abort", release);
    if (this.request.signal.aborted) release();
    return release;
  }

  sessionOf(params: CallToolRequestParams): string | undefined {
    const name = this.nameIn(params);
    return name && sessionId(this.subject, name);
  }

  /** A direct tool may have a `session` argument of its own. */
  private nameIn({ name, arguments: args, _meta }: CallToolRequestParams): SessionName | undefined {
    return sessionNameIn(_meta, ownFunctions.includes(name) ? args?.session : undefined, this.connection);
  }

  private async dispatch(params: CallToolRequestParams, options: HostOptions): Promise<ToolResult> {
    const { conversations } = this.replica;
    const { name: tool, arguments: args = {} } = params;
    const name = this.nameIn(params);
    if (name || ownFunctions.includes(tool)) return conversations.call(name, tool, args, options);
    return conversations.callOnce(tool, args, options);
  }

  private scope(active: readonly string[]): RequestScope {
    return this.replica.engine.scopeFor(new SessionGrants(active), this.audience);
  }
}

/** A refusal becomes a tool result, because the model must read it to act on it. */
function resultOfRefusal(error: unknown): ToolResult {
  if (error instanceof HttpRefusal) return errorResult(`mcpsh: ${error.message}`);
  if (error instanceof StoreError) return errorResult(`mcpsh: ${error.message}. Nothing was run. Try again later.`);
  throw error;
}

function filtersIn(headers: Headers): Audience {
  const mode = headers.get("x-cortex-tool-mode")?.toLowerCase() || undefined;
  if (mode !== undefined && mode !== "normal" && mode !== "search")
    throw new HttpRefusal(400, "X-Cortex-Tool-Mode must be search or normal.");
  const sources = headers.get("x-cortex-backends")?.split(",");
  return {
    sources: sources?.map((name) => name.trim()).filter(Boolean),
    toolMode: mode,
  };
}

function withSessionArgument(definition: ToolDefinition): ToolDefinition {
  if (!ownFunctions.includes(definition.name)) return definition;
  const { inputSchema } = definition;
  const properties = { ...(inputSchema.properties as JsonObject), session: sessionProperty };
  return { ...definition, inputSchema: { ...inputSchema, properties } };
}

import {
  isInitializeRequest,
  type JSONRPCMessage,
  type RequestId,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { isObject, type JsonObject } from "../../../bash/text/json.js";
import { HttpRefusal } from "../limits/refusal.js";
import { createServer, legacyOptions } from "../server.js";
import type { ServedList } from "../service.js";
import { expired, type SessionEvent } from "../sessions/conversations.js";
import { sessionId } from "../sessions/session-name.js";
import type { McpRequest } from "./mcp-request.js";

const idHeader = "mcp-session-id";
const cancelled = "notifications/cancelled";

/**
 * Serves the protocols before 2026-07-28. The SDK's sessions live in one process, which would rule out replicas. So
 * each request gets its own `Server`, and the relay brings it cancellations and answers from other requests.
 */
export async function serveLegacy(mcp: McpRequest, body: unknown): Promise<Response> {
  const { replica, request, subject } = mcp;
  if (isInitializeRequest(body)) return initialize(mcp, body, body.params.capabilities.elicitation);
  const text = request.headers.get(idHeader);
  if (text === null) {
    if (request.method === "POST") return exchange(mcp, body);
    throw new HttpRefusal(405, `without ${idHeader}, only POST is served.`, { allow: "POST" });
  }
  mcp.connection = { kind: "id", text };
  const id = sessionId(subject, mcp.connection);
  const record = await replica.registry.find(id);
  if (!record) throw expired("id");
  if (request.method === "GET") return stream(mcp, id);
  if (request.method !== "DELETE") return exchange(mcp, body, { id, capabilities: record.capabilities });
  await replica.conversations.end(id);
  return new Response();
}

async function initialize(mcp: McpRequest, body: unknown, elicitation: JsonObject | undefined): Promise<Response> {
  const { admission, conversations } = mcp.replica;
  admission.checkOpen();
  const modes = elicitation && { ...("form" in elicitation && { form: {} }), ...("url" in elicitation && { url: {} }) };
  const name = await conversations.start(mcp.subject, "id", { elicitation: modes });
  const response = await exchange(mcp, body, { instructions: await mcp.instructions() });
  if (response.ok) response.headers.set(idHeader, name.text);
  else await conversations.end(sessionId(mcp.subject, name));
  return response;
}

async function stream(mcp: McpRequest, id: string): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport();
  const announce = (list: ServedList): void =>
    void transport.send({ jsonrpc: "2.0", method: `notifications/${list}/list_changed` });
  const response = await transport.handleRequest(mcp.request);
  if (!response.ok) return response;
  const stopListening = mcp.replica.relay.subscribe<SessionEvent>(id, (event) => {
    if ("skillsChanged" in event) announce("tools");
    else if ("ended" in event) release();
  });
  const end = (): void => {
    stopListening();
    void transport.close();
  };
  let release = end;
  try {
    release = mcp.hold(announce, end);
  } catch (error) {
    end();
    throw error;
  }
  return response;
}

interface ExchangeOptions {
  id?: string;
  capabilities?: object;
  instructions?: string;
}

async function exchange(
  mcp: McpRequest,
  body: unknown,
  { id, capabilities, instructions }: ExchangeOptions = {},
): Promise<Response> {
  const { relay } = mcp.replica;
  const messages = [body].flat().filter(isObject);
  const transport = new ExchangeTransport(messages);
  const server = createServer(
    mcp.service(instructions, (context, start) => start(legacyOptions(context, capabilities))),
  );
  if (id) {
    server.onclose = relay.subscribe<SessionEvent>(id, (event) => {
      if ("fromClient" in event) transport.receive(event.fromClient as JsonObject);
      else if ("ended" in event) void transport.close();
    });
  }
  await server.connect(transport);
  const response = await transport.handleRequest(mcp.request, { parsedBody: body });
  if (response.status !== 200) await transport.close();
  if (!id || !response.ok) return response;
  for (const fromClient of messages.filter(({ method = cancelled }) => method === cancelled)) {
    relay.publish<SessionEvent>(id, { fromClient });
  }
  return response;
}

/** Lives for one POST, and closes when its requests have been answered or cancelled. */
class ExchangeTransport extends WebStandardStreamableHTTPServerTransport {
  /** Keeps our request ids unique: each `Server` counts from 0, and one client talks to many of them. */
  private readonly prefix = `${crypto.randomUUID()}:`;
  private readonly open: Set<unknown>;

  constructor(messages: readonly JsonObject[]) {
    super();
    this.open = new Set(messages.filter((message) => "method" in message && "id" in message).map(({ id }) => id));
  }

  override async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    if (!("method" in message)) return super.send(message, options).finally(() => this.settle(message.id));
    if ("id" in message) return super.send({ ...message, id: this.prefix + message.id }, options);
    if (message.method !== cancelled) return super.send(message, options);
    const params = { ...message.params, requestId: this.prefix + message.params?.requestId };
    return super.send({ ...message, params }, options);
  }

  /** Takes a cancellation or an answer from the session's client, if it belongs to this POST. */
  receive(message: JsonObject): void {
    const { id, params } = message;
    if (typeof id === "string" && id.startsWith(this.prefix)) {
      this.onmessage?.({ ...message, id: Number(id.slice(this.prefix.length)) } as JSONRPCMessage);
    } else if (isObject(params) && this.open.has(params.requestId)) {
      this.onmessage?.(message as JSONRPCMessage);
      this.settle(params.requestId);
    }
  }

  private settle(id: unknown): void {
    if (this.open.delete(id) && this.open.size === 0) void this.close();
  }
}

import { exec } from "node:child_process";
import { unescape as decode } from "node:querystring";
import { promisify } from "node:util";
import {
  type Client,
  type JSONRPCMessage,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { atMost } from "../../bash/runtime/waiting.js";
import { SourceError } from "../protocol/source.js";
import { ExpiredError, explain, httpStatusOf, lostAnswer } from "./failures.js";
import { handshake } from "./handshake.js";
import type { Link, LinkContext } from "./link.js";
import { Authorizer } from "./oauth.js";
import { withinRateLimit } from "./rate-limit.js";
import { defaultStartupMs, type HttpServer } from "./server-config.js";
import { transportFetch } from "./transport-fetch.js";

/** The statuses with which a server refuses a transport that it does not support. */
const wrongTransport = new Set([400, 404, 405, 406, 415]);
const closingWaitMs = 1000;

/** Fails a request whose stream has ended for good. The SDK would leave it waiting for the deadline. */
class StreamableTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    if (!("method" in message && "id" in message)) return super.send(message, options);
    // If the real answer came, the client has forgotten the id and ignores this one.
    const error = { code: -32000, message: "Connection closed", data: lostAnswer };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return super.send(message, { onRequestStreamEnd, ...options });
  }
}

function misconfigured(cause: string, fix: string): SourceError {
  return new SourceError(cause, { sent: false, fix });
}

async function runHeadersHelper(command: string, { name, signal }: LinkContext): Promise<Record<string, string>> {
  try {
    const env = { ...process.env, CLAUDE_CODE_MCP_SERVER_NAME: name };
    return JSON.parse((await promisify(exec)(command, { signal, env })).stdout);
  } catch {
    throw misconfigured("its headersHelper failed", "It must exit with 0 and print a JSON object of headers.");
  }
}

async function addressOf(server: HttpServer, context: LinkContext): Promise<{ url: URL; headers: Headers }> {
  if (!/^https?:\/\//i.test(server.url.trim()) || !URL.canParse(server.url)) {
    throw misconfigured('its "url" is not an HTTP address', "Write it as https://host/path.");
  }
  const url = new URL(server.url);
  const given = {
    ...server.headers,
    ...(server.headersHelper && (await runHeadersHelper(server.headersHelper, context))),
  };
  // fetch refuses an address with credentials in it.
  if (url.username || url.password) {
    given.Authorization ??= `Basic ${Buffer.from(decode(`${url.username}:${url.password}`)).toString("base64")}`;
    url.username = url.password = "";
  }
  const headers = new Headers();
  for (const [name, value] of Object.entries(given)) {
    context.secrets.add(name, String(value));
    try {
      headers.set(name, value);
    } catch {
      throw misconfigured(`its header ${name} is not valid`, "Remove line breaks and non-Latin characters from it.");
    }
  }
  return { url, headers };
}

function hasExpired(client: Client, error: unknown): boolean {
  if (!client.transport?.sessionId) return false;
  const status = httpStatusOf(error);
  // The protocol says 404, but servers copied from the SDK's examples answer 400.
  return status === 404 || (status === 400 && /session|not initialized/i.test((error as Error).message));
}

/** Whether only the probe may have failed: some older servers and proxies fail on a method that they do not know. */
function mayBeProbeFailure(error: unknown): boolean {
  return httpStatusOf(error) === 403 || explain(error).sent;
}

export async function openHttp(server: HttpServer, context: LinkContext): Promise<Link> {
  const { url, headers } = await addressOf(server, context);
  const usesOAuth = server.oauth ?? !headers.has("authorization");
  const authProvider = usesOAuth ? new Authorizer(server, context) : undefined;
  let newest: Transport;
  const deliver = (message: object): void => newest.onmessage?.(message as JSONRPCMessage);
  const options = { requestInit: { headers }, authProvider, fetch: transportFetch({ deliver }) };

  const makeStreamable = (): Transport => (newest = new StreamableTransport(url, options));
  const overStreamable = async (): Promise<Client> => {
    const client = await handshake(makeStreamable, context.legacy, context).catch((error: unknown) => {
      if (context.legacy || context.protocol || !mayBeProbeFailure(error)) throw error;
      return handshake(makeStreamable, true, context);
    });
    const transport = client.transport as StreamableTransport;
    context.onClose(() => atMost(closingWaitMs, transport.terminateSession()));
    return client;
  };
  const overSse = async (): Promise<Client> => {
    const fetch = transportFetch({ deliver, ignoresCookiesOfPosts: server.shared });
    const client = await handshake(() => (newest = new SSEClientTransport(url, { ...options, fetch })), true, context);
    // The stream is the session. The SDK would reopen it as a new session, with no handshake.
    client.onerror = (error) => void (error instanceof SseError && client.close());
    return client;
  };

  const [first, second] = server.type === "sse" ? [overSse, overStreamable] : [overStreamable, overSse];
  const overEither = (): Promise<Client> =>
    first().catch((error: unknown) => {
      if (!wrongTransport.has(httpStatusOf(error) ?? 0)) throw error;
      return second().catch((other: unknown) => Promise.reject(other instanceof SourceError ? other : error));
    });
  const deadline = Date.now() + (server.startupTimeoutMs ?? defaultStartupMs);
  try {
    const client = await withinRateLimit(overEither, () => deadline - Date.now(), context.signal);
    return {
      client,
      diagnose: (error) => (hasExpired(client, error) ? new ExpiredError() : authProvider?.diagnose(error)),
    };
  } catch (error) {
    throw (await authProvider?.diagnose(error)) ?? error;
  }
}

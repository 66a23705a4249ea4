import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  Client,
  type ClientOptions,
  isInitializeRequest,
  PROTOCOL_VERSION_META_KEY,
  type Transport,
} from "@modelcontextprotocol/client";
import packageJson from "../../../package.json" with { type: "json" };
import { messageOf } from "../../bash/runtime/errors.js";
import { longestWaitMs } from "../../bash/runtime/waiting.js";
import { lists } from "../protocol/pages.js";
import { SourceError } from "../protocol/source.js";
import { clientCapabilities, type LinkContext } from "./link.js";
import { modernProtocol, protocolVersions } from "./server-config.js";

/** How long to wait for an answer to `server/discover`, the probe for the newer protocol, before using the older. */
const probeMs = 1500;
const unsupportedVersion = -32022;
const clientInfo = { name: "mcpsh", version: packageJson.version };
/** The requests whose answers we check ourselves. In the newer protocol, the SDK would refuse one for any flaw. */
const ownMethods = [
  ...Object.values(lists).map(({ method }) => method),
  ...["tools/call", "prompts/get", "resources/read", "tasks/get", "tasks/update", "tasks/cancel"],
];

/** What marks a request as one of the newer protocol. */
export function modernEnvelope(context: LinkContext): Record<string, unknown> {
  return {
    [PROTOCOL_VERSION_META_KEY]: modernProtocol,
    [CLIENT_INFO_META_KEY]: clientInfo,
    [CLIENT_CAPABILITIES_META_KEY]: clientCapabilities(context.roots),
  };
}

const probing = (timeoutMs: number): ClientOptions => ({ versionNegotiation: { mode: "auto", probe: { timeoutMs } } });

async function connect(transport: Transport, options: ClientOptions, context: LinkContext): Promise<Client> {
  const { signal, roots } = context;
  context.onClose(() => transport.close());
  signal.throwIfAborted();
  const client = new Client(clientInfo, { capabilities: clientCapabilities(roots), ...options });
  // Before the handshake, since servers ask the moment that it ends.
  if (roots) client.setRequestHandler("roots/list", () => roots.answer(client));
  await client.connect(transport, { signal, timeout: longestWaitMs });
  if (client.getProtocolEra() === "modern") {
    for (const method of ownMethods) client.acceptResultType(method, "complete");
    client.acceptResultType("tools/call", "task");
  }
  return client;
}

function refusesVersion(error: unknown): boolean {
  const { code, data } = error as { code?: unknown; data?: { text?: unknown } };
  return code === unsupportedVersion || String(data?.text).includes(`${unsupportedVersion}`);
}

/** An older version is offered, and the server may answer with one that is older still. */
async function connectAs(protocol: string, transport: Transport, context: LinkContext): Promise<Client> {
  const options: ClientOptions =
    protocol === modernProtocol
      ? { versionNegotiation: { mode: { pin: protocol }, probe: { timeoutMs: longestWaitMs } } }
      : { supportedProtocolVersions: protocolVersions.filter((version) => version <= protocol) };
  try {
    return await connect(transport, options, context);
  } catch (error) {
    const isUnsupported = /did not offer|version is not supported/.test(messageOf(error)) || refusesVersion(error);
    if (!isUnsupported) throw error;
    throw new SourceError(`it does not speak protocol ${protocol}`, { sent: false, fix: 'Remove its "protocol".' });
  }
}

/** Connects in the newest protocol that the server offers in time, or with `legacy` tries the older one first. */
export async function handshake(
  makeTransport: () => Transport | Promise<Transport>,
  legacy: boolean,
  context: LinkContext,
): Promise<Client> {
  if (context.protocol) return connectAs(context.protocol, await makeTransport(), context);
  try {
    return await connect(await makeTransport(), legacy ? {} : probing(probeMs), context);
  } catch (error) {
    if (!refusesVersion(error)) throw error;
    // The server speaks only the newer protocol, so the probe is worth waiting for.
    return connect(await makeTransport(), probing(longestWaitMs), context);
  }
}

/**
 * The handshake for stdio, where the probe could end an older server or go unanswered. It sends `initialize` with the
 * newer protocol's `_meta`. An older server ignores that and answers. A newer one refuses, and is then probed.
 */
export async function handshakeOverStdio(transport: Transport, context: LinkContext): Promise<Client> {
  if (context.protocol) return connectAs(context.protocol, transport, context);
  const { send } = transport;
  transport.send = (message) => {
    transport.send = send;
    if (!isInitializeRequest(message)) return transport.send(message);
    return transport.send({ ...message, params: { ...message.params, _meta: modernEnvelope(context) } });
  };
  try {
    return await connect(transport, {}, context);
  } catch (error) {
    const isRefusal = typeof (error as { code?: unknown }).code === "number";
    if (!isRefusal) throw error;
    return handshake(() => transport, false, context);
  }
}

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

/** A server that ignores the probe costs this much, once; a slow one that knows both eras gets the older. */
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
    const isUnspoken = /did not offer|version is not supported/.test(messageOf(error)) || refusesVersion(error);
    if (!isUnspoken) throw error;
    throw new SourceError(`it does not speak protocol ${protocol}`, { sent: false, fix: 'Remove its "protocol".' });
  }
}

/** Connects in the newest protocol that the server offers in time, or with `legacy` tries the older one first. */
export async function shakeHands(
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
 * For a process, which may exit on the probe or ignore it. This opens with `initialize` in the newer protocol's
 * envelope. An older server passes over the envelope and answers; a newer one refuses, and only then is probed.
 */
export async function shakeHandsOnce(transport: Transport, context: LinkContext): Promise<Client> {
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
    return shakeHands(() => transport, false, context);
  }
}

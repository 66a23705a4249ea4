import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  Client,
  type ClientCapabilities,
  isInitializeRequest,
  PROTOCOL_VERSION_META_KEY,
  type Transport,
} from "@modelcontextprotocol/client";
import packageJson from "../../../package.json" with { type: "json" };
import { longestWaitMs } from "../../bash/runtime/waiting.js";
import type { LinkContext } from "./link.js";

/** A server that ignores the probe costs this much, once; a slow one that knows both eras gets the older. */
const probeMs = 1500;
const unsupportedVersion = -32022;
const clientInfo = { name: "mcpsh", version: packageJson.version };

function capabilitiesOf({ roots }: LinkContext): ClientCapabilities {
  return { elicitation: { form: {}, url: {} }, ...(roots && { roots: { listChanged: true } }) };
}

/** What marks a request as one of the newer protocol. */
function modernEnvelope(context: LinkContext): Record<string, unknown> {
  return {
    [PROTOCOL_VERSION_META_KEY]: "2026-07-28",
    [CLIENT_INFO_META_KEY]: clientInfo,
    [CLIENT_CAPABILITIES_META_KEY]: capabilitiesOf(context),
  };
}

async function connect(
  transport: Transport,
  probeTimeoutMs: number | undefined,
  context: LinkContext,
): Promise<Client> {
  const { signal, roots } = context;
  context.onClose(() => transport.close());
  signal.throwIfAborted();
  const client = new Client(clientInfo, {
    capabilities: capabilitiesOf(context),
    ...(probeTimeoutMs && { versionNegotiation: { mode: "auto", probe: { timeoutMs: probeTimeoutMs } } }),
  });
  // Before the handshake, since servers ask the moment that it ends.
  if (roots) client.setRequestHandler("roots/list", () => roots.answer(client));
  await client.connect(transport, { signal, timeout: longestWaitMs });
  return client;
}

/** Connects in the newest protocol that the server offers in time, or with `legacy` tries the older one first. */
export async function shakeHands(
  makeTransport: () => Transport | Promise<Transport>,
  legacy: boolean,
  context: LinkContext,
): Promise<Client> {
  try {
    return await connect(await makeTransport(), legacy ? undefined : probeMs, context);
  } catch (error) {
    const { code, data } = error as { code?: unknown; data?: { text?: unknown } };
    if (code !== unsupportedVersion && !String(data?.text).includes(`${unsupportedVersion}`)) throw error;
    // The server speaks only the newer protocol, so the probe is worth waiting for.
    return connect(await makeTransport(), longestWaitMs, context);
  }
}

/**
 * For a process, which may exit on the probe or ignore it. This opens with `initialize` in the newer protocol's
 * envelope. An older server passes over the envelope and answers; a newer one refuses, and only then is probed.
 */
export async function shakeHandsOnce(transport: Transport, context: LinkContext): Promise<Client> {
  const { send } = transport;
  transport.send = (message) => {
    transport.send = send;
    if (!isInitializeRequest(message)) return transport.send(message);
    return transport.send({ ...message, params: { ...message.params, _meta: modernEnvelope(context) } });
  };
  try {
    return await connect(transport, undefined, context);
  } catch (error) {
    const isRefusal = typeof (error as { code?: unknown }).code === "number";
    if (!isRefusal) throw error;
    return shakeHands(() => transport, false, context);
  }
}

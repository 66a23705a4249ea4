import { Client, type Transport } from "@modelcontextprotocol/client";
import packageJson from "../../package.json" with { type: "json" };
import type { LinkContext } from "./link.js";
import { longestWaitMs } from "./waiting.js";

/** A server that ignores the probe costs this much, once; a slow one that knows both eras gets the older. */
const probeMs = 1500;
const unsupportedVersion = -32022;

async function connect(
  transport: Transport,
  probeTimeoutMs: number | undefined,
  context: LinkContext,
): Promise<Client> {
  const { signal } = context;
  context.onClose(() => transport.close());
  signal.throwIfAborted();
  const client = new Client(
    { name: "mcpsh", version: packageJson.version },
    {
      capabilities: { elicitation: { form: {}, url: {} } },
      ...(probeTimeoutMs && { versionNegotiation: { mode: "auto", probe: { timeoutMs: probeTimeoutMs } } }),
    },
  );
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

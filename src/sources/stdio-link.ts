import type { Link, LinkContext } from "./link.js";
import type { StdioServer } from "./server-config.js";
import { StdioTransport } from "./stdio-transport.js";

export async function openStdio(server: StdioServer, context: LinkContext, legacy = context.legacy): Promise<Link> {
  context.signal.throwIfAborted();
  const transport = new StdioTransport(server, context.log);
  context.onClose(() => transport.end());
  // The SDK loads while the server starts.
  const { shakeHands } = await import("./handshake.js");
  const diedUnasked = transport.lost !== undefined;
  try {
    return { client: await shakeHands(() => transport, legacy, context), diagnose: () => transport.lost };
  } catch (error) {
    // Some older servers exit on a request that they do not know.
    if (transport.lost?.sent && !legacy && !diedUnasked) return openStdio(server, context, true);
    throw transport.lost ?? error;
  }
}

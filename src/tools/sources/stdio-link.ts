import type { Link, LinkContext } from "./link.js";
import type { StdioServer } from "./server-config.js";
import { StdioTransport } from "./stdio-transport.js";

export async function openStdio(server: StdioServer, context: LinkContext): Promise<Link> {
  context.signal.throwIfAborted();
  const transport = new StdioTransport(server, context.log);
  context.onClose(() => transport.end());
  // The SDK loads while the server starts.
  const { modernEnvelope, handshakeOverStdio } = await import("./handshake.js");
  try {
    const client = await handshakeOverStdio(transport, context);
    return { client, calls: transport.calls, envelope: modernEnvelope(context), diagnose: () => transport.lost };
  } catch (error) {
    throw transport.lost ?? error;
  }
}

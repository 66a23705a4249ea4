import type { Client, Transport } from "@modelcontextprotocol/client";
import { SourceError } from "../protocol/source.js";
import type { Link, LinkContext } from "./link.js";
import type { ServerConfig } from "./server-config.js";

export async function openLink(server: ServerConfig, context: LinkContext): Promise<Link> {
  if ("client" in server) return { client: server.client as Client };
  if ("command" in server) return (await import("./stdio-link.js")).openStdio(server, context);
  if ("url" in server) return (await import("./http-link.js")).openHttp(server, context);
  if ("unusable" in server) throw new SourceError(server.unusable, { sent: false });
  const { handshake } = await import("./handshake.js");
  return { client: await handshake(async () => (await server.transport()) as Transport, context.legacy, context) };
}

import type { Client, ClientCapabilities } from "@modelcontextprotocol/client";
import type { SourceError } from "../protocol/source.js";
import type { PendingCalls } from "./pending-calls.js";
import type { RootsExchange } from "./roots-exchange.js";
import type { Secrets } from "./secrets.js";

/** Tells a connection's `fetch` whose request it is sending. It never leaves the process. */
export const callerHeader = "x-mcpsh-caller";

/** What opening a connection needs from its source. */
export interface LinkContext {
  readonly name: string;
  readonly secrets: Secrets;
  /** Whether the server is known to speak only the older protocol. */
  readonly legacy: boolean;
  /** The version that the config insists on. */
  readonly protocol: string | undefined;
  /** Set if the server is to be offered roots. */
  readonly roots: RootsExchange | undefined;
  /** Aborts when the start is given up. */
  readonly signal: AbortSignal;
  log(text: string): void;
  /** Registers work for the end of the connection, which may come before it is open. */
  onClose(release: () => unknown): void;
}

/** An MCP client after its handshake. */
export interface Link {
  readonly client: Client;
  /** A faster path for tool calls than the SDK's. Only our stdio transport has it. */
  readonly calls?: PendingCalls;
  /** The `_meta` that the newer protocol requires. The SDK adds it by itself, but `calls` does not. */
  readonly envelope?: object;
  /** A better account of a failed request than the SDK's, where the transport has one. */
  diagnose?(error: unknown): Promise<SourceError | undefined> | SourceError | undefined;
}

export function clientCapabilities(roots: RootsExchange | undefined): ClientCapabilities {
  return { elicitation: { form: {}, url: {} }, ...(roots && { roots: { listChanged: true } }) };
}

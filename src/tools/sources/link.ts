import type { Client } from "@modelcontextprotocol/client";
import type { SourceError } from "../protocol/source.js";
import type { RootsExchange } from "./roots-exchange.js";
import type { Secrets } from "./secrets.js";

/** What opening a connection needs from its source. */
export interface LinkContext {
  readonly name: string;
  readonly secrets: Secrets;
  /** Whether the server is known to speak only the older protocol. */
  readonly legacy: boolean;
  /** Set if the server is to be offered roots. */
  readonly roots: RootsExchange | undefined;
  /** Aborts when the start is given up. */
  readonly signal: AbortSignal;
  log(text: string): void;
  /** Registers work for the end of the connection, which may come before it is open. */
  onClose(release: () => unknown): void;
}

/** A client that has shaken hands. */
export interface Link {
  readonly client: Client;
  /** The client belongs to the caller, and so do its handlers. */
  readonly borrowed?: boolean;
  /** A better account of a failed request than the SDK's, where the transport has one. */
  diagnose?(error: unknown): Promise<SourceError | undefined> | SourceError | undefined;
}

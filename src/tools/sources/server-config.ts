export const defaultStartupMs = 30_000;

export const modernProtocol = "2026-07-28";
/** Newest first. */
export const protocolVersions = [modernProtocol, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"] as const;

export interface ServerSettings {
  description?: string;
  /** False names the tools as the server does, without `mcp_<source>_`. */
  prefixTools?: boolean;
  /** Names or globs. Tools outside the first list, or in the second, do not exist for the shell. */
  includeTools?: string[];
  excludeTools?: string[];
  /** Seconds for which the tool list is kept on disk. */
  cacheDuration?: number;
  startupTimeoutMs?: number;
  /** A limit on each call, inside the shell's own. */
  timeoutMs?: number;
  /** Stops the server when it has had no call for this long. */
  idleTimeoutMs?: number;
  /** The protocol version to speak, in place of negotiating one. */
  protocol?: (typeof protocolVersions)[number];
  allowClientInstructions?: boolean;
  allowRemoteSkills?: boolean;
  /** Folders for the server to work in, in place of the config's own `roots`. False also withholds the client's. */
  roots?: string[] | false;
  /** Whether a gateway's callers share one connection. */
  shared?: boolean;
}

export interface StdioServer extends ServerSettings {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  envFile?: string;
  /** Variables of ours that the server gets too, if they are set. */
  inheritEnv?: string[];
  cwd?: string;
}

export interface OAuthSettings {
  grant?: "authorization_code" | "client_credentials";
  clientId?: string;
  clientSecret?: string;
  /** A PEM key that signs a client assertion, in place of the secret. */
  privateKey?: string;
  algorithm?: string;
  /** The only authorization server that may receive the credentials. */
  issuer?: string;
  /** For an authorization server whose metadata names another issuer than its own address. */
  skipIssuerCheck?: boolean;
  clientMetadataUrl?: string;
  scopes?: string[];
  callbackPort?: number;
  /** The callback address that the client was registered with. */
  redirectUri?: string;
  /** For an authorization server that publishes no metadata. The first two work only together. */
  authorizationUrl?: string;
  tokenUrl?: string;
  registrationUrl?: string;
  /** What the token is for, in place of the server's own address (RFC 8707). */
  resource?: string;
  audiences?: string[];
}

export interface HttpServer extends ServerSettings {
  url: string;
  /** The transport to try first. */
  type?: "http" | "sse";
  headers?: Record<string, string>;
  /** A host command that prints more headers as a JSON object. */
  headersHelper?: string;
  oauth?: OAuthSettings | false;
  /** It came from `--url`, so no config knows it by its name. */
  isFromFlag?: boolean;
}

/** A connected `Client` of either SDK line. */
export interface ConnectedClient {
  request(...args: never[]): Promise<unknown>;
  getServerCapabilities(): object | undefined;
}

export interface ClientServer extends ServerSettings {
  client: ConnectedClient;
}

export interface TransportServer extends ServerSettings {
  /** Makes an SDK transport, for the first connection and for each one after a loss. */
  transport(): object | Promise<object>;
}

/** An entry of another program's config that cannot be used. It shows as a failed source, and the rest work. */
export interface UnusableServer extends ServerSettings {
  unusable: string;
}

export type ServerConfig = StdioServer | HttpServer | ClientServer | TransportServer | UnusableServer;

export function isConnectedClient(value: unknown): value is ConnectedClient {
  return typeof (value as Partial<ConnectedClient> | null | undefined)?.request === "function";
}
